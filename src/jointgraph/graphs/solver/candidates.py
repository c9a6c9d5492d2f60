"""The pairs that may be edges, and the certificate that no other pair is one."""

import numpy as np
from scipy import sparse

from jointgraph.arrays import Graph, Indices, Vector
from jointgraph.errors import LimitError
from jointgraph.graphs.distances import Points, paired_distances, squared_norms
from jointgraph.graphs.search.scan import at_most, kth_bound, rounding, row_blocks
from jointgraph.graphs.solver.pairs import Pairs
from jointgraph.threads import in_parallel

MAX_PAIRS = 16_000_000
MAX_PAIRS_PER_POINT = 40
"""The edge budget is the larger of these two limits. A pair takes about 70 bytes at the peak."""

_HEADROOM = 1.02


def edge_budget(n: int) -> int:
    return max(MAX_PAIRS, MAX_PAIRS_PER_POINT * n)


class OverBudget(LimitError):
    """The graph needs more pairs than the edge budget. `solve` adds the cause."""


class Candidates:
    """A growing list of pairs, with a level for each point below which the list misses no edge.

    A pair that is not listed has level[i] + level[j] ≤ 2 zij, unless one of the levels is 0. So
    multipliers that are optimal on the list and nowhere above their level are optimal over all
    pairs. With `scales` σ, zij is the squared distance divided by σi σj.
    """

    def __init__(self, points: Points, scales: Vector, pairs: Pairs, levels: Vector, quota: int):
        self.points = points
        self.scales = scales
        self.pairs = pairs
        self.levels = levels
        self.quota = quota
        """About the most pairs that one scan adds to a point: early multipliers are too large."""
        self.norms = squared_norms(points)

    def widen(self, multipliers: Vector) -> float:
        """List the pairs that these multipliers join, and some that they nearly do.

        Return the share of the points that had an edge missing, or may still have. 0 is the
        certificate.
        """
        suspects = np.flatnonzero(multipliers > self.levels)
        if len(suspects) == 0:
            return 0
        self.levels = np.minimum(self.levels, _HEADROOM * multipliers)
        self.levels[suspects] = _HEADROOM * multipliers[suspects]
        new = self._scan(suspects) > self.pairs.upper(np.ones(len(self.pairs), bool))
        if len(self.pairs) + new.nnz > edge_budget(len(multipliers)):
            raise OverBudget
        added = Pairs(new.indptr, new.indices, self._measure(new))
        self.pairs = self.pairs.joined(added)
        unfinished = self.levels == 0
        if unfinished.any():
            self.quota *= 4
        return np.mean(unfinished | (added.degrees(np.maximum(added.slack(multipliers), 0)) > 0))

    def _scan(self, suspects: Indices) -> Graph:
        """Return the pattern of the suspects' pairs that have level[i] + level[j] > 2 zij."""
        n, width = self.points.shape
        blur = rounding(width, np.float32) * self.norms / self.scales**2
        is_sparse = sparse.issparse(self.points)
        blurred = is_sparse or np.mean(blur > 0.03 * self.levels) > 0.02
        dtype: type[np.floating] = np.float64 if blurred else np.float32
        # A row times a column is zij − level[j] / 2, less an allowance for rounding.
        error = rounding(width, dtype)
        halves = (1 + error) * self.levels / 2
        if is_sparse:  # its part of the product is taken apart, and added
            width, scaled = 0, sparse.diags_array(1 / self.scales) @ self.points
            transposed = sparse.csr_array(-2 * scaled.T)
        vectors = np.empty((n, width + 3), dtype)
        if not is_sparse:
            np.multiply(self.points, -2 / self.scales[:, None], out=vectors[:, :width])
        vectors[:, width] = 1 / self.scales
        vectors[:, width + 1] = (1 - error) * self.norms / self.scales
        vectors[:, width + 2] = -halves
        found = []
        trusted = np.ones(n, bool)
        trusted[suspects] = False

        def scan(part: slice) -> None:
            own = suspects[part]
            rows = np.ones((len(own), width + 3), dtype)
            rows[:, :width] = vectors[own, :width] / -2
            rows[:, width], rows[:, width + 1] = vectors[own, width + 1], vectors[own, width]
            values, bounds = rows @ vectors.T, halves[own]
            if is_sparse:
                values += (scaled[own] @ transposed).toarray()
            i, j = at_most(values, bounds)
            if len(crowded := np.flatnonzero(np.bincount(i) > 1.2 * self.quota)):
                bounds[crowded] = np.minimum(
                    bounds[crowded], kth_bound(values[crowded], self.quota)
                )
                self.levels[own[crowded]] = 0
                i, j = at_most(values, bounds)
            i = own[i]
            # A pair of two suspects is left to the lower one.
            found.append((np.minimum(i, j) * n + np.maximum(i, j))[(j > i) | trusted[j]])
            if sum(map(len, found)) > edge_budget(n):
                raise OverBudget

        in_parallel(scan, row_blocks(len(suspects), n), "Checking for missing edges")
        keys = np.concatenate(found)
        found.clear()
        keys.sort()
        starts = np.searchsorted(keys, np.arange(n + 1) * n).astype(np.int32)
        keys %= n
        return sparse.csr_array((np.ones(len(keys), bool), keys.astype(np.int32), starts), (n, n))

    def _measure(self, pattern: Graph) -> Vector:
        """Return z in float64 for the pairs of an upper-triangular pattern."""
        n = len(self.scales)
        distances = np.empty(pattern.nnz)

        def measure(rows: slice) -> None:
            starts = pattern.indptr[rows.start : rows.stop + 1]
            part = slice(starts[0], starts[-1])
            i = np.repeat(np.arange(rows.start, rows.stop), np.diff(starts))
            j = pattern.indices[part]
            z = paired_distances(self.points, i, self.points, j)
            distances[part] = z / (self.scales.take(i) * self.scales.take(j))

        in_parallel(measure, row_blocks(n, n), "Measuring edges")
        return distances
