"""Nearest neighbours by Euclidean distance."""

import numpy as np

from jointgraph.arrays import Indices, Matrix
from jointgraph.graphs.distances import paired_distances, squared_norms
from jointgraph.graphs.scan import Columns, rounding, row_blocks
from jointgraph.graphs.threads import in_parallel

MAX_EXACT_POINTS = 50_000
"""Unless told otherwise, a search is exact up to the work of this many points among themselves."""


def is_exact(n_points: int, n_queries: int | None = None, exact: bool | None = None) -> bool:
    """Return whether `nearest` makes an exact search at this size."""
    if exact is not None:
        return exact
    # An index repays its building only if both sides are large.
    n_queries = n_points if n_queries is None else n_queries
    return min(n_points, n_queries) <= 10_000 or n_points * n_queries <= MAX_EXACT_POINTS**2


def nearest(
    points: Matrix, k: int, queries: Matrix | None = None, *, exact: bool | None = None
) -> tuple[Indices, Matrix]:
    """Return the indices and squared distances of each query's k nearest points, nearest first.

    Ties go to the lower index. Without `queries`, the points are the queries and none is its own
    neighbour. k is clipped to the number of points there are to choose from. An approximate search
    (see `is_exact`) may miss a neighbour, but the distances that it gives are true.
    """
    own = queries is None
    asked = points if queries is None else queries
    k = max(0, min(k, len(points) - own))
    indices = np.empty((len(asked), k), np.int32)
    distances = np.empty((len(asked), k))
    if indices.size == 0:
        return indices, distances
    search = _ExactSearch(points, asked, k + own)

    def fill(block: slice) -> None:
        rows, columns = search.shortlist(asked[block])
        found = paired_distances(asked[block], rows, points, columns)
        if own:
            found[rows + block.start == columns] = np.inf
        indices[block], distances[block] = _smallest(rows, columns, found, k)

    in_parallel(fill, row_blocks(len(asked), len(points)), "Finding neighbours")
    return indices, distances


class _ExactSearch:
    """Rules out, in low precision, the points that cannot be among a query's k nearest."""

    def __init__(self, points: Matrix, queries: Matrix, k: int) -> None:
        self.points = points
        self.k = k
        self.centre = np.median(points[:: len(points) // 64 + 1], axis=0).astype(np.float64)
        low, high = min(points.min(), queries.min()), max(points.max(), queries.max())
        self.unit = float(high) - float(low) or 1.0
        self.columns: dict[type[np.floating], Columns] = {np.float32: self._columns(np.float32)}

    def shortlist(self, queries: Matrix) -> tuple[Indices, Indices]:
        """Return pairs of a query, in order, and a point, with each query's k nearest among them."""
        moved = (queries - self.centre) / self.unit
        rows, columns = self._screen(moved, np.float32)
        if len(rows) > (4 * self.k + 64) * len(queries):  # too close for float32 to tell apart
            if np.float64 not in self.columns:
                self.columns[np.float64] = self._columns(np.float64)
            return self._screen(moved, np.float64)
        return rows, columns

    def _columns(self, dtype: type[np.floating]) -> Columns:
        n, width = self.points.shape
        moved = self.points - self.centre
        moved /= self.unit
        vectors = np.empty((n, width + 1), dtype)
        np.multiply(moved, -2, out=vectors[:, :-1])
        vectors[:, -1] = (1 - rounding(width, dtype)) * squared_norms(moved)
        columns = Columns(vectors, self.k)
        if dtype is np.float64:
            columns.leave_out(_surplus_copies(self.points, self.k))
        return columns

    def _screen(self, moved: Matrix, dtype: type[np.floating]) -> tuple[Indices, Indices]:
        rows = np.ones((len(moved), moved.shape[1] + 1), dtype)
        rows[:, :-1] = moved
        block = self.columns[dtype].times(rows)
        # An entry plus `offset` is a lower bound on z, and short of it by at most
        # 2e (‖x‖² + ‖y‖²) ≤ e (6 ‖x‖² + 4 z).
        error, norms = rounding(moved.shape[1], dtype), squared_norms(moved)
        offset = (1 - error) * norms
        reach = (block.kth_bound() + offset + 6 * error * norms) / (1 - 4 * error)
        underflow = np.finfo(dtype).tiny / np.finfo(dtype).eps
        return block.at_most(reach - offset + underflow)


def _surplus_copies(points: Matrix, k: int) -> Indices:
    """Return the rows that have k equal rows before them, and so lose every tie."""
    rows = np.ascontiguousarray(points).view(f"V{points.shape[1] * points.itemsize}").ravel()
    order = np.argsort(rows, kind="stable")
    return order[k:][rows[order[k:]] == rows[order[:-k]]]


def _smallest(rows: Indices, columns: Indices, values: Matrix, k: int) -> tuple[Indices, Matrix]:
    """Return each row's k smallest values and their columns. `rows` is in order."""
    order = np.argsort(rows << 32 | columns)
    counts = np.bincount(rows)
    starts = np.cumsum(counts) - counts
    table = np.full((len(counts), counts.max()), np.inf)
    table[rows, np.arange(len(rows)) - starts[rows]] = values[order]
    chosen = order[starts[:, None] + np.argsort(table, axis=1, kind="stable")[:, :k]]
    return columns[chosen], values[chosen]
