"""Conjugate gradients for (I − aS) F = Y, for several a at the price of one."""

from collections.abc import Sequence

import numpy as np

from jointgraph.arrays import Graph, Matrix, Vector
from jointgraph.errors import NotConvergedError

MAX_ITERATIONS = 20_000


def solve_shifted(
    S: Graph, Y: Matrix, trade_offs: Sequence[float], tolerance: float
) -> tuple[Matrix, Vector]:
    """Return F (trade-offs × n × columns) and a bound on the error of each trade-off's entries.

    S is symmetric with eigenvalues in [-1, 1]. The matrices I/a − S differ by multiples of I, so
    their residuals stay parallel, and one product with S a step serves them all.
    """
    order = np.argsort(trade_offs)[::-1]
    inverses = 1 / np.asarray(trade_offs, dtype=float)[order]
    shifts = (inverses - inverses[0])[:, None]

    # Columns come first, so that the inner loops of the updates run over the n points.
    residual = np.array(Y.T, dtype=float, order="C")
    solutions = np.zeros((len(order), *residual.shape))
    directions = np.repeat(residual[None], len(order), axis=0)
    square = np.einsum("cn,cn->c", residual, residual)
    goal = tolerance**2 * square.sum()
    size = np.ones((len(order), len(residual)))  # each system's residual, as a multiple of ours
    shrink, carried = np.ones_like(size), np.zeros_like(square)
    bounds, active = np.zeros(len(order)), len(order)

    for _ in range(MAX_ITERATIONS):
        squares = size**2 @ square
        bounds[:active] = np.sqrt(squares) / (inverses[:active] - 1)
        if squares[0] <= goal:
            restore = np.argsort(order)
            F = inverses[:, None, None] * solutions.transpose(0, 2, 1)
            return F[restore], (inverses * bounds)[restore]
        # Small trade-offs go on far past the goal, since their scores fade fast with distance.
        active = int(np.sum(squares > goal * tolerance**2))
        size, shrink = size[:active], shrink[:active]

        product = inverses[0] * directions[0] - _times(directions[0], S)
        step = _ratio(square, np.einsum("cn,cn->c", directions[0], product))
        shrink = 1 / (1 + step * (shifts[:active] + carried * (1 - shrink)))
        size = size * shrink
        solutions[:active] += (step * shrink)[..., None] * directions[:active]
        residual -= step[:, None] * product
        previous, square = square, np.einsum("cn,cn->c", residual, residual)
        momentum = _ratio(square, previous)
        directions[:active] *= (momentum * shrink**2)[..., None]
        directions[:active] += size[..., None] * residual
        carried = _ratio(momentum, step)
    raise NotConvergedError(
        f"Label Spreading did not converge in {MAX_ITERATIONS:,} iterations with the trade-off "
        f"{max(trade_offs)}. Choose one further from 1."
    )


def _times(rows: Matrix, S: Graph) -> Matrix:
    """Return rows @ S for a symmetric S, in the order that is faster for its storage."""
    return rows @ S if isinstance(S, np.ndarray) else (S @ rows.T).T


def _ratio(numerator: Vector, denominator: Vector) -> Vector:
    """Divide, giving 0 for a column that is already solved."""
    return np.divide(numerator, denominator, out=np.zeros_like(numerator), where=denominator > 0)
