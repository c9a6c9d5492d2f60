"""Find the smallest entries in each row of a matrix product, one block of rows at a time.

A squared distance is a dot product of augmented vectors, so one float32 product screens a block of
pairs at the speed of BLAS. The callers allow for its rounding and measure the survivors in float64.
"""

import numpy as np
from scipy import sparse

from jointgraph.arrays import Indices, Matrix, Vector

_CACHED_VALUES = 1 << 19
_MAX_BLOCK_VALUES = 1 << 23
_MAX_GROUP = 64


def rounding(width: int, dtype: type[np.floating]) -> float:
    """Return e such that a computed ‖x‖² + ‖y‖² − 2 x·y is off by at most e (‖x‖² + ‖y‖²)."""
    return (width + 8) * float(np.finfo(dtype).eps)


def row_blocks(n_rows: int, n_columns: int) -> list[slice]:
    """Return blocks that fit the cache, or else are tall enough to keep BLAS busy."""
    tall = min(max(_MAX_BLOCK_VALUES // n_columns, 32), 256)
    step = max(_CACHED_VALUES // n_columns, tall)
    return [slice(start, min(start + step, n_rows)) for start in range(0, n_rows, step)]


class Columns:
    """The right-hand side of the product, laid out to find about k entries in each row.

    The columns fall into groups. One pass takes each group's minimum, and only the groups whose
    minimum is small enough are looked at again.
    """

    def __init__(self, vectors: Matrix, k: int) -> None:
        """The last entry of each vector must meet a 1 in the rows: it keeps the padding out."""
        n, width = vectors.shape
        self.k = k
        self.group = int(np.clip(np.sqrt(n / (4 * k)), 1, _MAX_GROUP))
        self.n_groups = -(-n // self.group)
        self.vectors = np.zeros((self.group * self.n_groups, width), vectors.dtype)
        self.vectors[:n] = vectors
        self.leave_out(np.arange(n, len(self.vectors)))

    def leave_out(self, columns: Indices) -> None:
        self.vectors[columns, -1] = np.finfo(self.vectors.dtype).max / 4

    def times(self, rows: Matrix, plus: sparse.csr_array | None = None) -> "Block":
        values = rows @ self.vectors.T
        if plus is not None:
            values[:, : plus.shape[1]] += plus.toarray()
        return Block(values, self)


class Block:
    """Some rows of the product."""

    def __init__(self, values: Matrix, columns: Columns) -> None:
        self.values = values
        self.columns = columns
        grouped = values.reshape(len(values), columns.group, columns.n_groups)
        self.minima = grouped.min(axis=1) if columns.group > 1 else values

    def kth_bound(self, rows: Indices | slice = slice(None)) -> Vector:
        """Return for each row a value that at least k of its entries do not exceed."""
        k = min(self.columns.k, self.columns.n_groups)
        return np.partition(self.minima[rows], k - 1, axis=1)[:, k - 1]

    def crowded(self, bounds: Vector) -> tuple[Indices, Vector]:
        """Return the rows with over k groups within their bound, and their `kth_bound`."""
        within = self.minima <= bounds.astype(self.values.dtype)[:, None]
        rows = np.flatnonzero(within.sum(axis=1, dtype=np.int32) > self.columns.k)
        return rows, self.kth_bound(rows)

    def at_most(self, bounds: Vector) -> tuple[Indices, Indices]:
        """Return the rows, in order, and the columns of the entries within their row's bound."""
        group, n_groups = self.columns.group, self.columns.n_groups
        bounds = bounds.astype(self.values.dtype)
        hits = np.flatnonzero(self.minima <= bounds[:, None])
        if 8 * len(hits) > self.minima.size:
            return np.divmod(np.flatnonzero(self.values <= bounds[:, None]), group * n_groups)
        rows, groups = np.divmod(hits, n_groups)
        members = self.values.reshape(-1, group, n_groups)[rows, :, groups]
        hit, member = np.divmod(np.flatnonzero(members <= bounds[rows, None]), group)
        return rows[hit], groups[hit] + member * n_groups
