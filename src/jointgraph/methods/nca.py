"""A two-stage rival: Neighbourhood Components Analysis on the labels, then a knn graph."""

import logging

import numpy as np
from sklearn.neighbors import NeighborhoodComponentsAnalysis

from jointgraph.arrays import UNLABELED, Labels, Matrix
from jointgraph.graphs.knn import knn_graph
from jointgraph.joint.representations import Linear
from jointgraph.methods.candidate import Candidate
from jointgraph.methods.memo import Memo

logger = logging.getLogger(__name__)


def nca_knn(
    X: Matrix, y: Labels, memo: Memo, *, k: int, spread: float, iterations: int, neighbors: int
) -> Candidate:
    """Learn k dimensions from the start that `joint` has: all points' principal directions.

    `spread` is the mean squared distance at that start, and so NCA's inverse temperature.
    """
    linear = memo.once("linear", lambda: Linear(X))
    start = memo.once(("start", k), lambda: linear.principal_directions(k))
    embedding = memo.latest(
        "nca", (k, spread, iterations), lambda: _embed(linear, y, start, spread, iterations)
    )
    return Candidate(knn_graph(embedding, neighbors), embedding)


def _embed(linear: Linear, y: Labels, start: Matrix, spread: float, iterations: int) -> Matrix:
    labeled = y != UNLABELED
    if np.bincount(y[labeled]).max() < 2:
        logger.warning("No class has two labels, so NCA keeps the input representation.")
        return linear.features
    X = linear.features * np.sqrt(spread / (2 * np.vdot(start @ linear.covariance, start)))
    nca = NeighborhoodComponentsAnalysis(init=start, max_iter=iterations)
    return nca.fit(X[labeled], y[labeled]).transform(X)
