"""Minimise the dual of the log-degree problem over a given list of pairs.

g(λ) = Σ max(0, λi + λj − 2 zij)² / 8β − Σ log λi        ∇g = d − 1/λ
"""

import numpy as np

from jointgraph.arrays import Matrix, Vector
from jointgraph.errors import NotConvergedError
from jointgraph.graphs.pairs import Pairs

MAX_STEPS = 2000


def one_node_multipliers(distances: Matrix, beta: float) -> Vector:
    """Return each point's λ if its neighbours, at these sorted distances, had the same λ."""
    count = np.arange(1, distances.shape[1] + 1)
    total = np.cumsum(distances, axis=1)
    return np.min((total + np.sqrt(total**2 + 8 * beta * count)) / (2 * count), axis=1)


def minimise(
    pairs: Pairs, beta: float, multipliers: Vector, tolerance: float
) -> tuple[Vector, Vector]:
    """Return the optimal multipliers and the weights of the pairs."""
    slack = pairs.slack(multipliers)
    for _ in range(MAX_STEPS):
        positions = np.flatnonzero(slack > 0)
        edges = pairs.take(positions)
        degrees = edges.degrees(slack[positions]) / (4 * beta)
        error = np.abs(multipliers * degrees - 1).max()
        if error <= tolerance:
            return multipliers, np.maximum(slack, 0) / (4 * beta)
        curvature = 4 * beta * np.maximum(degrees, 1 / multipliers) / multipliers
        step = _solve(
            edges,
            np.ones(len(edges)),
            curvature,
            4 * beta * (1 / multipliers - degrees),
            min(0.03, max(error, 0.1 * tolerance / error)),
        )
        change = pairs.sums(step)
        length = _step_length(slack, change, multipliers, step, beta)
        multipliers = multipliers + length * step
        slack += length * change
    raise NotConvergedError(f"The graph solver stopped at an error of {error:.1e}.")


def _solve(
    pairs: Pairs, weights: Vector, diagonal: Vector, target: Vector, tolerance: float
) -> Vector:
    upper = pairs.upper(weights)
    lower = upper.T
    diagonal = diagonal + pairs.degrees(weights)
    solution, residual = np.zeros_like(target), target.copy()
    direction = residual / diagonal
    size = residual @ direction
    goal = tolerance**2 * size
    for _ in range(5000):
        image = upper @ direction + lower @ direction + diagonal * direction
        length = size / (direction @ image)
        solution += length * direction
        residual -= length * image
        scaled = residual / diagonal
        size, previous = residual @ scaled, size
        if size <= goal:
            break
        direction = scaled + size / previous * direction
    return solution


def _step_length(
    slack: Vector, change: Vector, multipliers: Vector, step: Vector, beta: float
) -> float:
    def slope(t: float) -> float:
        return np.maximum(slack + t * change, 0) @ change / (4 * beta) - np.sum(
            step / (multipliers + t * step)
        )

    length = 1 / max(1, np.max(-step / multipliers) / 0.9)
    initial = slope(0)
    for _ in range(60):
        if slope(length) <= -0.3 * initial:
            break
        length *= 0.5
    return length
