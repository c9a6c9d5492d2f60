"""Exact neighbours: rule out most points in float32, with an allowance for its rounding."""

import numpy as np

from jointgraph.arrays import Indices, Matrix
from jointgraph.graphs.distances import squared_norms, surplus_copies
from jointgraph.graphs.search.scan import at_most, kth_bound, rounding, row_blocks
from jointgraph.graphs.search.ties import TIE


class ExactSearch:
    """Compares every query with every point."""

    def __init__(self, points: Matrix, queries: Matrix, k: int) -> None:
        self.points = points
        self.queries = queries
        self.k = k
        self.blocks = [np.r_[block] for block in row_blocks(len(queries), len(points))]
        self.centre = np.median(points[:: len(points) // 64 + 1], axis=0).astype(np.float64)
        low, high = min(points.min(), queries.min()), max(points.max(), queries.max())
        self.unit = float(high) - float(low) or 1.0
        self.columns: dict[type[np.floating], Matrix] = {np.float32: self._columns(np.float32)}

    def shortlist(self, block: Indices) -> tuple[Indices, Indices]:
        """Return pairs of a row of the block, in order, and a point that may be near enough."""
        moved = (self.queries[block] - self.centre) / self.unit
        rows, columns = self._screen(moved, np.float32)
        if len(rows) > (4 * self.k + 64) * len(moved):  # too close for float32 to tell apart
            if np.float64 not in self.columns:
                self.columns[np.float64] = self._columns(np.float64)
            return self._screen(moved, np.float64)
        return rows, columns

    def _columns(self, dtype: type[np.floating]) -> Matrix:
        n, width = self.points.shape
        moved = self.points - self.centre
        moved /= self.unit
        vectors = np.empty((n, width + 1), dtype)
        np.multiply(moved, -2, out=vectors[:, :-1])
        vectors[:, -1] = (1 - rounding(width, dtype)) * squared_norms(moved)
        if dtype is np.float64:
            vectors[surplus_copies(self.points, self.k), -1] = np.finfo(dtype).max / 4
        return vectors

    def _screen(self, moved: Matrix, dtype: type[np.floating]) -> tuple[Indices, Indices]:
        rows = np.ones((len(moved), moved.shape[1] + 1), dtype)
        rows[:, :-1] = moved
        values = rows @ self.columns[dtype].T
        # An entry plus `offset` is a lower bound on z, and short of it by at most
        # 2e (‖x‖² + ‖y‖²) ≤ e (6 ‖x‖² + 4 z).
        error, norms = rounding(moved.shape[1], dtype), squared_norms(moved)
        offset = (1 - error) * norms
        reach = (kth_bound(values, self.k) + offset + 6 * error * norms) / (1 - 4 * error)
        underflow = np.finfo(dtype).tiny / np.finfo(dtype).eps
        return at_most(values, (1 + TIE) * reach - offset + underflow)
