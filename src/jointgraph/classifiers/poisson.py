"""Poisson learning (Calder, Cook, Thorpe and Slepčev, 2020): (D − W) U = Y − Ȳ.

A label is a source for its class and a sink for the others, and Σ_i d_i U_i = 0. The equation has
a solution only where sources and sinks cancel, so Ȳ is the mean label of each connected component.
"""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from jointgraph.arrays import Graph, Indices, Labels, Matrix, Vector, canonical_copy
from jointgraph.classifiers.adjacency import normalised
from jointgraph.classifiers.inputs import one_hot
from jointgraph.classifiers.shifted_cg import solve_shifted
from jointgraph.classifiers.spreading import Spread

LEAK = 1e-6
"""The share of each degree that is grounded, which bounds the condition number."""
TOLERANCE = 1e-8
NEGLIGIBLE = 1e-9
"""Edges below this share of the heaviest are cut: a label behind one would drown all others."""


def poisson_learning(graph: Graph, y: Labels) -> Matrix:
    """Return n × classes scores whose rows sum to 1: a softmax of U, at U's typical size.

    They rank the classes as U does, but are no calibrated probabilities. A point gets only classes
    that have a label in its component, and the classes' shares of the labels if there is none.
    """
    result = poisson_scores(graph, one_hot(y))
    result.log_unreached()
    return result.probabilities


def poisson_scores(graph: Graph, Y: Matrix) -> Spread:
    """Y is points × classes, counting labels."""
    if sparse.issparse(graph):
        graph = canonical_copy(graph)
    edges = graph > NEGLIGIBLE * graph.max()
    _, component = connected_components(sparse.csr_array(edges), directed=False)
    U = potentials(graph * edges, Y, component)
    size = _totals(np.abs(U), component).mean(axis=1) / np.bincount(component)[component]
    logits = U * _inverse(size)[:, None]
    present = _totals(Y, component) > 0
    scores = np.exp(logits - logits.max(axis=1, keepdims=True)) * present
    unreached = present.sum(axis=1) == 0
    scores[unreached] = Y.sum(axis=0)
    return Spread(scores / scores.sum(axis=1, keepdims=True), unreached)


def potentials(graph: Graph, Y: Matrix, component: Indices) -> Matrix:
    """Return U for the one-hot labels Y, given the number of each point's component."""
    counts = _totals(Y, component)
    mean_label = counts * _inverse(counts.sum(axis=1))[:, None]
    sources = Y - Y.sum(axis=1, keepdims=True) * mean_label
    scale = _inverse(np.sqrt(graph.sum(axis=1)))[:, None]
    (solution,), _ = solve_shifted(normalised(graph), scale * sources, [1 - LEAK], TOLERANCE)
    return scale * solution


def _totals(values: Matrix, component: Indices) -> Matrix:
    """Return, for each point, the column sums over its component."""
    sums = [np.bincount(component, column) for column in values.T]
    return np.array(sums, dtype=float).T[component]


def _inverse(values: Vector) -> Vector:
    return np.divide(1, values, out=np.zeros(len(values)), where=values > 0)
