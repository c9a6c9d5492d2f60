"""The graph terms f2. `minimise` returns the W that minimises f2 + f3, and f2(W)."""

from dataclasses import dataclass

import numpy as np

from jointgraph.arrays import Graph, Matrix
from jointgraph.graphs.distances import Scaling
from jointgraph.graphs.log_degree import solve
from jointgraph.graphs.radial import radial_graph
from jointgraph.joint.spreading_graph import spreading_graph


@dataclass(frozen=True)
class LogDegree:
    """f2 = β ‖W‖² − Σ log d_i, equation (4). Give β, or the mean degree to find it from."""

    beta: float | None = None
    degree: float | None = None

    def minimise(self, embedding: Matrix, scaling: Scaling) -> tuple[Graph, float]:
        solution = solve(embedding, beta=self.beta, degree=self.degree, scaling=scaling)
        W = solution.weights
        return W, float(solution.beta * np.sum(W.data**2) - np.log(W.sum(axis=1)).sum())


@dataclass(frozen=True)
class LocalLogDegree:
    """The log-degree term as `spreading_graph` applies it, which leaves f2 without a value."""

    degree: float

    def minimise(self, embedding: Matrix, scaling: Scaling) -> tuple[Graph, float]:
        return spreading_graph(embedding, self.degree), np.nan


@dataclass(frozen=True)
class Entropy:
    """f2 = (1/γ) Σ W_ij (log W_ij − 1), equation (5). Its minimiser is W = exp(−γZ)."""

    gamma: float

    def minimise(self, embedding: Matrix, scaling: Scaling) -> tuple[Graph, float]:
        W = radial_graph(embedding, self.gamma, scaling)
        positive = (row[row > 0] for row in W)
        return W, float(sum(w @ (np.log(w) - 1) for w in positive)) / self.gamma


GraphTerm = LogDegree | LocalLogDegree | Entropy
