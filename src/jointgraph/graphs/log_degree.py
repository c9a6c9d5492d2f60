"""The log-degree graph."""

from dataclasses import dataclass

import numpy as np

from jointgraph.arrays import Graph, Matrix, Vector
from jointgraph.graphs.candidates import Candidates
from jointgraph.graphs.distances import Scaling, as_points, unit_points
from jointgraph.graphs.dual import minimise, one_node_multipliers
from jointgraph.graphs.neighbors import nearest


@dataclass(frozen=True)
class LogDegreeGraph:
    weights: Graph
    multipliers: Vector
    beta: float
    exact: bool


def solve(
    X: Matrix,
    *,
    beta: float | None = None,
    degree: float | None = None,
    scaling: Scaling = "mean",
    start: Vector | None = None,
) -> LogDegreeGraph:
    points = unit_points(X, scaling)
    indices, distances = nearest(points, 16 if degree is None else int(2 * degree) + 2)
    if beta is None:
        k = max(1, min(int(degree or 10), distances.shape[1] - 1))
        r = distances[:, k - 1 : k + 1].mean(axis=1)
        beta = max(1e-6, float(np.median(r * (k * r - distances[:, :k].sum(axis=1))) / 2))
    candidates = Candidates(points, indices, distances)
    stage = max(beta, 0.01)
    multipliers = one_node_multipliers(distances, stage)
    while stage > beta:
        multipliers, _ = minimise(candidates.pairs, stage, multipliers, 0.1)
        stage /= 4
    while True:
        multipliers, weights = minimise(candidates.pairs, beta, multipliers, 1e-9)
        pairs = candidates.pairs
        if not candidates.widen(multipliers):
            break
    upper = pairs.upper(weights)
    return LogDegreeGraph(upper + upper.T, multipliers, beta, True)


def learn_graph(
    X: Matrix, *, beta: float | None = None, degree: float | None = None, n_jobs: int | None = None
) -> Graph:
    return solve(as_points(X), beta=beta, degree=degree).weights
