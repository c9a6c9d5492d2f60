"""Find the smallest entries in each row of a matrix product, one block of rows at a time.

A squared distance is a dot product of augmented vectors, so one float32 product screens a block of
pairs at the speed of BLAS. The callers allow for its rounding and measure the survivors in float64.
"""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from jointgraph.arrays import Indices, Matrix, Vector
from jointgraph.compiled import compiled

_CACHED_VALUES = 1 << 19
_MAX_BLOCK_VALUES = 1 << 23


def rounding(width: int, dtype: type[np.floating]) -> float:
    """Return e such that a computed ‖x‖² + ‖y‖² − 2 x·y is off by at most e (‖x‖² + ‖y‖²)."""
    return (width + 8) * float(np.finfo(dtype).eps)


def row_blocks(n_rows: int, n_columns: int) -> list[slice]:
    """Return blocks that fit the cache, or else are tall enough to keep BLAS busy."""
    tall = min(max(_MAX_BLOCK_VALUES // n_columns, 32), 256)
    step = max(_CACHED_VALUES // n_columns, tall)
    return [slice(start, min(start + step, n_rows)) for start in range(0, n_rows, step)]


def kth_bound(values: Matrix, k: int) -> Vector:
    """Return for each row a value that k of its entries do not exceed, and few more do."""
    minima = _minima(values, min(values.shape[1], 128 * (k // 32 + 1)))
    k = min(k, minima.shape[1])
    return np.partition(minima, k - 1, axis=1)[:, k - 1]


def at_most(values: Matrix, bounds: Vector) -> tuple[Indices, Indices]:
    """Return the rows and columns, in order, of the entries within their row's bound."""
    return _at_most(values, bounds.astype(values.dtype))


@compiled
def _minima(values: Matrix, n_groups: int) -> Matrix:
    """Deal each row's entries into groups like cards, and return each group's minimum."""
    minima = values[:, :n_groups].copy()
    for row in range(len(values)):
        least = minima[row]
        for first in range(n_groups, values.shape[1], n_groups):
            dealt = values[row][first : first + n_groups]
            for group in range(len(dealt)):
                least[group] = np.minimum(least[group], dealt[group])
    return minima


@compiled
def _at_most(values: Matrix, bounds: Vector) -> tuple[Indices, Indices]:
    """Hits are rare, so their marks are read eight at a time."""
    n_rows, n_columns = values.shape
    marks, count = np.zeros((n_rows, n_columns + -n_columns % 8), np.uint8), 0
    for row in range(n_rows):
        bound, hits = bounds[row], np.int32(0)
        for column in range(n_columns):
            marks[row, column] = hit = values[row, column] <= bound
            hits = np.int32(hits + np.int32(hit))
        count += int(hits)
    rows, columns = np.empty(count, np.int64), np.empty(count, np.int64)
    words, count = marks.view(np.int64), 0
    for row in range(n_rows):
        for place in range(words.shape[1]):
            word = words[row, place]
            while word:
                rows[count], columns[count] = row, 8 * place + trailing_zeros(word) // 8
                word, count = word & (word - 1), count + 1
    return rows, columns
