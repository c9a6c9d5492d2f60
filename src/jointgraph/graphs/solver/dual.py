"""Minimise the dual of the log-degree problem over a given list of pairs.

    g(λ) = Σ max(0, λi + λj − 2 zij)² / 8β − Σ log λi        ∇g = d − 1/λ

The weights are w = max(0, λi + λj − 2 zij) / 4β, and they are optimal when every λi di is 1.
"""

import numpy as np

from jointgraph.arrays import Indices, Mask, Vector
from jointgraph.compiled import compiled
from jointgraph.errors import NotConvergedError
from jointgraph.graphs.solver.hessian import solve_hessian
from jointgraph.graphs.solver.pairs import Pairs

MAX_NEWTON_STEPS = 500
_MAX_PATH_STEPS = 60


def newton(pairs: Pairs, beta: float, start: Vector, tolerance: float) -> tuple[Vector, Vector]:
    """Return multipliers and the pairs' weights with every |λi di − 1| within the tolerance."""
    multipliers = start
    # The slack is updated and not recomputed: beside an outlier's large λ it would round away.
    slack = pairs.slack(multipliers)
    positive = np.maximum(slack, 0)
    for _ in range(MAX_NEWTON_STEPS):
        degrees = pairs.degrees(positive) / (4 * beta)
        error = np.abs(multipliers * degrees - 1).max()
        if error <= tolerance:
            positive /= 4 * beta
            return multipliers, positive
        if not degrees.all():
            rise = _room(*pairs.rows, slack, degrees == 0)
            multipliers = multipliers + rise
            slack += pairs.sums(rise)
        descent = 4 * beta * (1 / multipliers - degrees)
        # d/λ is the curvature 1/λ² at the optimum; above it, it keeps λ from being driven negative.
        curvature = 4 * beta * np.maximum(degrees, 1 / multipliers) / multipliers
        accuracy = min(0.03, max(error, 0.1 * tolerance / error))
        edges = np.greater_equal(slack, 0, out=positive)
        step = solve_hessian(pairs, edges, curvature, descent, accuracy)
        length = 1 / max(1, np.max(-step / multipliers) / 0.9)
        change = pairs.sums(length * step)
        for _ in range(50):
            gain = length * (descent @ step)
            ratio = length * step / multipliers
            loss = _bend(slack, change) + 4 * beta * np.sum(ratio - np.log1p(ratio))
            if loss <= 0.9 * gain:
                break
            shrink = max(0.2, 0.6 * gain / loss)
            length *= shrink
            change *= shrink
        multipliers = multipliers + length * step
        slack += change
        np.maximum(slack, 0, out=positive)
    raise NotConvergedError(
        f"The log-degree graph did not converge in {MAX_NEWTON_STEPS} steps at beta={beta:g}: the "
        f"largest |λd − 1| is {error:.1e}, and {tolerance:g} is needed. Use a larger beta."
    )


@compiled
def _room(starts: Indices, others: Indices, slack: Vector, alone: Mask) -> Vector:
    """Return how far the λ of each point without an edge can rise before it gets one.

    Rising that far can only lower g, and shows the Hessian the kink that would cut its step short.
    """
    room = np.empty(len(alone))
    for i in range(len(alone)):
        room[i] = np.inf if alone[i] else 0
    for i in range(len(alone)):
        for pair in range(starts[i], starts[i + 1]):
            j = others[pair]
            share = -slack[pair] / (2 if alone[i] and alone[j] else 1)
            if alone[i]:
                room[i] = min(room[i], share)
            if alone[j]:
                room[j] = min(room[j], share)
    return room


@compiled
def _bend(slack: Vector, change: Vector) -> float:
    """Return how far Σ max(0, slack)² / 2 rises above its tangent over this change.

    Near the optimum, a difference of two values of g would be all rounding error. This is not.
    """
    bend = 0.0
    for pair in range(len(slack)):
        positive, moved = max(slack[pair], 0), slack[pair] + change[pair]
        bend += positive * max(-moved, 0) + (max(moved, 0) - positive) ** 2 / 2
    return bend


def follow_barrier(pairs: Pairs, beta: float, start: Vector, final: float) -> Vector:
    """Return multipliers close to the optimum, by primal-dual steps down to the barrier `final`.

    For small β the kinks of g are sharp and Newton's method crosses them a few at a time. Here
    w ≥ 0 has a multiplier s, and w s = barrier rounds the kinks off. Each variable is kept positive
    on its own, so that one bad edge does not shorten the whole step. This carries no guarantee:
    `newton` finishes the work.
    """
    multipliers, barrier = start, 0.01
    s = np.maximum(np.abs(pairs.slack(multipliers)), 0.05 * pairs.sums(multipliers))
    w = barrier / s
    for count in range(_MAX_PATH_STEPS):
        degrees = pairs.degrees(w)
        if count and np.abs(multipliers * degrees - 1).mean() < 0.05:
            if barrier <= final:
                break
            barrier /= 10
        give = 1 / (4 * beta + s / w)
        drift = give * (pairs.slack(multipliers) - 4 * beta * w + barrier / w)
        curvature = np.maximum(degrees, 1 / multipliers) / multipliers
        descent = 1 / multipliers - degrees - pairs.degrees(drift)
        step = solve_hessian(pairs, give, curvature, descent, 0.02)
        change = drift + give * pairs.sums(step)
        multipliers = np.maximum(multipliers + step, 0.2 * multipliers)
        s = np.maximum((barrier - s * change) / w, 0.2 * s)
        w = np.maximum(w + change, 0.2 * w)
    return multipliers
