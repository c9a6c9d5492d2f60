"""Nearest neighbours by Euclidean distance."""

import numpy as np

from jointgraph.arrays import Indices, Matrix
from jointgraph.graphs.distances import paired_distances, squared_norms
from jointgraph.graphs.scan import Columns, rounding, row_blocks


def nearest(points: Matrix, k: int, queries: Matrix | None = None) -> tuple[Indices, Matrix]:
    """Return the indices and squared distances of each query's k nearest points, nearest first.

    Ties go to the lower index. Without `queries`, the points are the queries and none is its own
    neighbour. k is clipped to the number of points there are to choose from.
    """
    own = queries is None
    queries = points if queries is None else queries
    k = max(0, min(k, len(points) - own))
    indices = np.empty((len(queries), k), np.int32)
    distances = np.empty((len(queries), k))
    if indices.size == 0:
        return indices, distances
    screens = [_Screen(points, queries, k + own, np.float32)]
    for block in row_blocks(len(queries), len(points)):
        rows, columns = screens[-1].survivors(queries[block])
        if len(screens) == 1 and len(rows) > (8 * k + 64) * (block.stop - block.start):
            screens.append(_Screen(points, queries, k + own, np.float64))
            rows, columns = screens[-1].survivors(queries[block])
        found = paired_distances(queries[block], rows, points, columns)
        if own:
            found[rows + block.start == columns] = np.inf
        indices[block], distances[block] = _smallest(rows, columns, found, k)
    return indices, distances


class _Screen:
    """Rules out, in low precision, the points that cannot be among a query's k nearest."""

    def __init__(self, points: Matrix, queries: Matrix, k: int, dtype: type[np.floating]) -> None:
        self.dtype = dtype
        self.error = rounding(points.shape[1], dtype)
        self.centre = np.median(points[:: len(points) // 64 + 1], axis=0).astype(np.float64)
        spans = [float(part.max()) - float(part.min()) for part in (points, queries)]
        self.unit = max(*spans, float(np.abs(queries[0] - self.centre).max())) or 1.0
        moved = (points - self.centre) / self.unit
        vectors = np.empty((len(points), points.shape[1] + 1), dtype)
        vectors[:, :-1] = -2 * moved
        vectors[:, -1] = (1 - self.error) * squared_norms(moved)
        self.columns = Columns(vectors, k)

    def survivors(self, queries: Matrix) -> tuple[Indices, Indices]:
        moved = (queries - self.centre) / self.unit
        rows = np.ones((len(moved), moved.shape[1] + 1), self.dtype)
        rows[:, :-1] = moved
        block = self.columns.times(rows)
        # An entry plus `offset` is a lower bound on z, and short of it by at most
        # 2e (‖x‖² + ‖y‖²) ≤ e (6 ‖x‖² + 4 z).
        norms = squared_norms(moved)
        offset = (1 - self.error) * norms
        reach = (block.kth_bound() + offset + 6 * self.error * norms) / (1 - 4 * self.error)
        underflow = np.finfo(self.dtype).tiny / np.finfo(self.dtype).eps
        return block.at_most(reach - offset + underflow)


def _smallest(rows: Indices, columns: Indices, values: Matrix, k: int) -> tuple[Indices, Matrix]:
    """Return each row's k smallest values and their columns. `rows` is in order."""
    order = np.argsort(rows << 32 | columns)
    counts = np.bincount(rows)
    starts = np.cumsum(counts) - counts
    table = np.full((len(counts), counts.max()), np.inf)
    table[rows, np.arange(len(rows)) - starts[rows]] = values[order]
    chosen = order[starts[:, None] + np.argsort(table, axis=1, kind="stable")[:, :k]]
    return columns[chosen], values[chosen]
