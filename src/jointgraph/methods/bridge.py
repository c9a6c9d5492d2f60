"""Joint learning with the term that bridges from a source domain to a target."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from jointgraph.arrays import UNLABELED, Indices, Labels, Matrix
from jointgraph.classifiers.adjacency import normalised
from jointgraph.classifiers.inputs import one_hot, target_rows
from jointgraph.classifiers.spreading import spread
from jointgraph.graphs.log_degree import solve
from jointgraph.joint.bridge import gap_form, penalised_loss
from jointgraph.joint.descent import descend
from jointgraph.joint.objective import ThetaObjective
from jointgraph.joint.projection import Projection
from jointgraph.joint.representations import Linear
from jointgraph.joint.triplets import Triplets, nearest_triplets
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
    target, linear = target_rows(domains), Linear(X.astype(np.float32))
    X, start = linear.features, linear.principal_directions(k)
    loss = ThetaObjective(linear, Triplets.from_rows(nearest_triplets(X, y)), margin=margin)
    input_graph = solve(X, degree=degree).weights
    roughness = linear.roughness(input_graph) / float(input_graph.sum())
    classes = np.zeros(len(X), dtype=np.int64)
    for _ in range(rounds):
        gaps = gap_form(X, classes, target)
        # From the start each time, so that the step budget still limits overfitting.
        form = smoothness * roughness + strength * gaps
        theta = descend(partial(penalised_loss, loss, form), start, steps)
        embedding = linear.embed(theta, X)
        graph = solve(embedding, degree=degree).weights
        crossing = graph[target][:, ~target].sum() * 2 / graph.sum()
        trace = {"f4": loss.relative(theta, gaps)[0], "crossing_weight": crossing}
        projection = Projection.about(linear.mean, theta)
        yield Candidate(graph, embedding, trace=trace, projection=projection)
        (predicted,) = spread(normalised(graph), one_hot(y), [trade_off])
        classes = np.where(target & (y == UNLABELED), predicted.probabilities.argmax(axis=1), y)
