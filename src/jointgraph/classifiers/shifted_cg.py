"""Conjugate gradients for (I − aS) F = Y, for several a at the price of one."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from jointgraph.arrays import Graph, Matrix, Vector
from jointgraph.errors import NotConvergedError

MAX_ITERATIONS = 20_000
_SINGLE_ROUNDING = 1e-7
_LARGE = 500
_WIDE = 16


def solve_shifted(
    S: Graph, Y: Matrix, trade_offs: Sequence[float], tolerance: float
) -> tuple[Matrix, Vector]:
    """Return F (trade-offs × n × columns) and a bound on the error of each trade-off's entries.

    S is symmetric with eigenvalues in [-1, 1]. The matrices I/a − S differ by multiples of I, so
    their residuals stay parallel, and one product with S a step serves them all. The work is done
    in float32 if S and Y both are, and the tolerance is at least 1e-5.
    """
    inverses = 1 / np.asarray(trade_offs, dtype=float)
    order = np.argsort(inverses)
    least = float(inverses[order[0]])
    shifts = (inverses[order] - least)[:, None]
    dtype = np.result_type(S.dtype, Y.dtype, np.float32 if tolerance >= 1e-5 else np.float64)
    times_S = _Product(S, tolerance)

    # The inner loops of the updates run over the n points, unless a row is long enough for them.
    residual = np.array(Y.T, dtype=dtype, order="F" if Y.shape[1] >= _WIDE else "C")
    image, scratch = np.empty_like(residual), np.empty_like(residual)
    F = np.stack([np.zeros_like(residual)] * len(order))
    directions = [np.copy(residual) for _ in order]
    square = _dots(residual, residual)
    start = square.sum()
    size = np.ones((len(order), len(residual)))  # each system's residual, as a multiple of ours
    shrink, carried = np.ones_like(size), np.zeros_like(square)
    misfits = np.zeros(len(order))

    def scaled(factors: Vector, rows: Matrix, out: Matrix = scratch) -> Matrix:
        return np.multiply(factors[:, None], rows, out=out, dtype=dtype)

    for _ in range(MAX_ITERATIONS):
        squares = size**2 @ square
        misfits[order[: len(size)]] = np.sqrt(squares)
        if squares[0] <= tolerance**2 * start:
            if times_S.dropped:
                misfits += times_S.dropped * np.linalg.norm(F, axis=(1, 2))
            F *= inverses[:, None, None]
            return F.transpose(0, 2, 1), inverses * (misfits / (inverses - 1))
        # Small trade-offs go on far past the goal, since their scores fade fast with distance.
        active = np.count_nonzero(squares > tolerance**4 * start)

        np.multiply(least, directions[0], out=image)
        image -= times_S(directions[0], progress=np.sqrt(squares[0] / start))
        step = _ratio(square, _dots(directions[0], image))
        residual -= scaled(step, image)
        previous, square = square, _dots(residual, residual)
        momentum = _ratio(square, previous)
        shrink = 1 / (1 + step * (shifts[:active] + carried * (1 - shrink[:active])))
        size = size[:active] * shrink
        strides, kept = step * shrink, momentum * shrink**2
        for system, direction in enumerate(directions[:active]):
            F[order[system]] += scaled(strides[system], direction)
            scaled(kept[system], direction, out=direction)
            direction += scaled(size[system], residual) if system else residual
        carried = _ratio(momentum, step)
    raise NotConvergedError(
        f"Label Spreading did not converge in {MAX_ITERATIONS:,} iterations with the trade-off "
        f"{max(trade_offs)}. Choose one further from 1."
    )


class _Product:
    """rows @ S, no more precisely than the tolerance needs: a dense S is slow to read."""

    def __init__(self, S: Graph, tolerance: float) -> None:
        self.S = S
        self.tolerance = tolerance
        self.dropped = 0.0
        """A bound on the norm of the part of S that is left out."""
        self.is_large_and_dense = isinstance(S, np.ndarray) and len(S) >= _LARGE
        negligible = 1e-4 * tolerance
        if self.is_large_and_dense and np.mean(S[:: len(S) // 100] > negligible) < 0.08:
            kept = np.flatnonzero(negligible < S)
            starts = np.searchsorted(kept, len(S) * np.arange(len(S) + 1)).astype(np.int32)
            columns = (kept % len(S)).astype(np.int32)
            self.S = sparse.csr_array((S.take(kept), columns, starts), shape=S.shape)
            self.dropped = float(S.sum(axis=1, where=negligible >= S).max())
            self.is_large_and_dense = False

    def __call__(self, rows: Matrix, progress: float) -> Matrix:
        """`progress` is the relative residual, by which an error made here is multiplied."""
        if not self.is_large_and_dense:
            return (self.S @ rows.T).T
        if progress * _SINGLE_ROUNDING <= self.tolerance:
            self.S = self.S.astype(np.float32, copy=False)
        padded = np.pad(rows.astype(self.S.dtype), [(0, -len(rows) % 4), (0, 0)])  # BLAS's stride
        return (padded @ self.S)[: len(rows)]


def _dots(left: Matrix, right: Matrix) -> Vector:
    return np.einsum("cn,cn->c", left, right).astype(float)


def _ratio(numerator: Vector, denominator: Vector) -> Vector:
    """Divide, giving 0 for a column that is already solved."""
    return np.divide(numerator, denominator, out=np.zeros_like(numerator), where=denominator > 0)
