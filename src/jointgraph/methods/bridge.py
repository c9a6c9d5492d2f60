"""Joint learning with the term that bridges from a source domain to a target."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from jointgraph.arrays import Graph, Indices, Labels, Matrix
from jointgraph.classifiers.adjacency import normalised
from jointgraph.classifiers.inputs import one_hot, target_rows
from jointgraph.classifiers.spreading import spread
from jointgraph.joint.bridge import bridge_rounds
from jointgraph.joint.graph_terms import LogDegree
from jointgraph.joint.projection import Projection
from jointgraph.joint.representations import Linear
from jointgraph.methods.candidate import Candidate


def bridge(
    X: Matrix,
    y: Labels,
    domains: Indices | None,
    *,
    k: int,
    degree: float,
    smoothness: float,
    strength: float,
    margin: float,
    steps: int,
    rounds: int,
    trade_off: float,
) -> Iterator[Candidate]:
    """Yield each round. Label Spreading with `trade_off` predicts the target for the next one."""

    def classify(graph: Graph) -> Labels:
        return spread(normalised(graph), one_hot(y), [trade_off])[0].probabilities.argmax(axis=1)

    target, linear = target_rows(domains), Linear(X.astype(np.float32))
    found = bridge_rounds(
        linear,
        y,
        target,
        LogDegree(degree=degree),
        classify,
        k=k,
        smoothness=smoothness,
        strength=strength,
        margin=margin,
        steps=steps,
    )
    for current in islice(found, rounds):
        crossing = current.graph[target][:, ~target].sum() * 2 / current.graph.sum()
        trace = {"f4": current.f4, "crossing_weight": crossing}
        projection = Projection.about(linear.mean, current.theta)
        yield Candidate(current.graph, current.embedding, trace=trace, projection=projection)
