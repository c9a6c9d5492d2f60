"""Conjugate gradients for (I − aS) F = Y, for several a at the price of one."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy import sparse

from jointgraph.arrays import Graph, Matrix, Vector
from jointgraph.compiled import compiled
from jointgraph.errors import NotConvergedError
from jointgraph.graphs.product import multiplier, panels, product
from jointgraph.threads import in_parallel

MAX_ITERATIONS = 20_000
_SINGLE_ROUNDING = 1e-7
_LARGE = 500
_FOLD = 16
"""This many rows are read as one, which is long enough for vector instructions."""
_WORTH_THREADS = 100_000

Product = Callable[[Matrix, Matrix, float], None]
"""Sets its second argument to S times the first. The third is the relative residual."""


def solve_shifted(
    S: Graph, Y: Matrix, trade_offs: Sequence[float], tolerance: float
) -> tuple[Matrix, Vector]:
    """Return F (trade-offs × n × columns) and a bound on the error of each trade-off's entries.

    S is symmetric with eigenvalues in [-1, 1]. The matrices I/a − S differ by multiples of I, so
    their residuals stay parallel, and one product with S a step serves them all. The work is done
    in float32 if S and Y both are, and the tolerance is at least 1e-5.
    """
    n, inverses = len(Y), 1 / np.asarray(trade_offs, dtype=float)
    if S.shape != (n, n):
        raise ValueError(f"A graph of the shape {S.shape} does not fit {n} points.")
    order = np.argsort(inverses)
    dtype = np.result_type(S.dtype, Y.dtype, np.float32 if tolerance >= 1e-5 else np.float64)
    S, dropped = _thinned(S, 1e-4 * tolerance)
    if sparse.issparse(S):
        multiply = multiplier(sparse.csr_array(S), dtype)
        times_S: Product = lambda panel, out, _: multiply(panel, out)  # noqa: E731
        parts = list(panels(Y, dtype, n + -n % _FOLD))
    else:
        times_S = _dense_product(S, tolerance)
        padded = np.pad(Y, [(0, -n % _FOLD), (0, 0)])
        parts = [(slice(0, Y.shape[1]), np.ascontiguousarray(padded, dtype))]
    F = np.empty((len(order), *Y.shape), dtype)

    def solve(part: tuple[slice, Matrix]) -> Vector:
        columns, panel = part
        _, exponent = np.frexp(np.abs(panel).max(initial=0))  # or faint columns' squares underflow
        solutions, misfits = _solve(times_S, np.ldexp(panel, -exponent), inverses[order], tolerance)
        F[order, :, columns] = np.ldexp(solutions[:, :n, : columns.stop - columns.start], exponent)
        return np.ldexp(misfits[np.argsort(order)], exponent)

    found = in_parallel(solve, parts, "Spreading") if n > _WORTH_THREADS else map(solve, parts)
    misfits = np.linalg.norm(list(found), axis=0)
    if dropped:
        misfits += dropped * np.linalg.norm(F, axis=(1, 2))
    F *= inverses[:, None, None].astype(dtype)
    return F, inverses * (misfits / (inverses - 1))


def _solve(
    times_S: Product, residual: Matrix, inverses: Vector, tolerance: float
) -> tuple[Matrix, Vector]:
    """Return the solutions for I/a − S, and their residuals' norms. The inverses 1/a ascend."""
    F, image = np.zeros((len(inverses), *residual.shape), residual.dtype), np.zeros_like(residual)
    directions = np.stack([residual] * len(inverses))
    square = np.einsum("nc,nc->c", residual, residual, dtype=float)
    start, carried = square.sum(), np.zeros_like(square)
    sizes, shrinks = np.ones((2, len(inverses), len(square)))
    misfits = np.full(len(inverses), start)  # squared
    folded = tuple(
        each.reshape(*each.shape[:-2], -1, _FOLD * len(square))
        for each in (F, directions, residual, image)
    )
    for _ in range(MAX_ITERATIONS):
        if misfits[0] <= tolerance**2 * start:
            return F, np.sqrt(misfits)
        times_S(directions[0], image, (misfits[0] / start) ** 0.5)
        # Small trade-offs go on far past the goal, since their scores fade fast with distance.
        _step(folded, inverses, square, carried, sizes, shrinks, misfits, tolerance**4 * start)
    raise NotConvergedError(
        f"Label Spreading did not converge in {MAX_ITERATIONS:,} iterations with the trade-off "
        f"{1 / inverses[0]:.15g}. Choose one further from 1."
    )


@compiled
def _step(
    folded: tuple[Matrix, ...],
    inverses: Vector,
    square: Vector,
    carried: Vector,
    sizes: Matrix,
    shrinks: Matrix,
    misfits: Vector,
    enough: float,
) -> None:
    """Take a step in place. `sizes` are each system's residuals, as multiples of the first's."""
    F, directions, residual, image = folded
    (rows, lanes), width = residual.shape, len(square)
    sums, least = np.zeros(lanes, F.dtype), F.dtype.type(inverses[0])
    stride, kept, size = np.empty_like(sums), np.empty_like(sums), np.empty_like(sums)
    step, momentum = np.empty(width), np.empty(width)
    for i in range(rows):
        for k in range(lanes):
            image[i, k] = least * directions[0, i, k] - image[i, k]
            sums[k] += directions[0, i, k] * image[i, k]
    for c in range(width):
        step[c] = _ratio(square[c], _total(sums, c, width))
    for k in range(lanes):
        stride[k], sums[k] = step[k % width], 0
    for i in range(rows):
        for k in range(lanes):
            residual[i, k] -= stride[k] * image[i, k]
            sums[k] += residual[i, k] * residual[i, k]
    for c in range(width):
        previous, square[c] = square[c], _total(sums, c, width)
        momentum[c] = _ratio(square[c], previous)

    for s in range(len(inverses)):
        if s and misfits[s] <= enough:
            continue
        misfits[s] = 0
        for c in range(width):
            shift = inverses[s] - inverses[0] + carried[c] * (1 - shrinks[s, c])
            shrink = shrinks[s, c] = 1 / (1 + step[c] * shift)
            sizes[s, c] *= shrink
            misfits[s] += sizes[s, c] ** 2 * square[c]
            for k in range(c, lanes, width):
                stride[k], kept[k], size[k] = step[c] * shrink, momentum[c] * shrink**2, sizes[s, c]
        for i in range(rows):
            for k in range(lanes):
                F[s, i, k] += stride[k] * directions[s, i, k]
                directions[s, i, k] = kept[k] * directions[s, i, k] + size[k] * residual[i, k]
    for c in range(width):
        carried[c] = _ratio(momentum[c], step[c])


@compiled
def _total(sums: Vector, column: int, width: int) -> float:
    total = 0.0
    for lane in range(column, len(sums), width):
        total += sums[lane]
    return total


@compiled
def _ratio(numerator: float, denominator: float) -> float:
    """Divide, giving 0 for a column that is already solved."""
    return numerator / denominator if denominator > 0 else 0.0


def _thinned(S: Graph, negligible: float) -> tuple[Graph, float]:
    """Return S, in sparse form if little is not negligible, and a bound on the rest's norm."""
    if sparse.issparse(S) or len(S) < _LARGE or np.mean(S[:: len(S) // 100] > negligible) >= 0.15:
        return S, 0.0
    kept = np.flatnonzero(negligible < S)
    starts = np.searchsorted(kept, len(S) * np.arange(len(S) + 1)).astype(np.int32)
    thin = sparse.csr_array((S.take(kept), (kept % len(S)).astype(np.int32), starts), S.shape)
    return thin, float(S.sum(axis=1, where=negligible >= S).max())


def _dense_product(S: Matrix, tolerance: float) -> Product:
    """A large S is slow to read, so it turns to float32 once the residual is small enough."""
    S = np.ascontiguousarray(S)

    def times_S(panel: Matrix, out: Matrix, progress: float) -> None:
        nonlocal S
        if len(S) >= _LARGE and progress * _SINGLE_ROUNDING <= tolerance and S.dtype != np.float32:
            S = S.astype(np.float32)
            S[_SINGLE_ROUNDING**2 * tolerance > S] = 0  # their products are subnormal, and slow
        dtype = S.dtype if len(S) >= _LARGE else panel.dtype
        out[: len(S)] = product(S, panel[: len(S)].astype(dtype, copy=False))

    return times_S
