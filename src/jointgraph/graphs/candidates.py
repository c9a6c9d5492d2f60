"""The pairs that may be edges, and the certificate that no other pair is one."""

import numpy as np
from scipy import sparse

from jointgraph.arrays import Graph, Indices, Matrix, Vector
from jointgraph.errors import LimitError
from jointgraph.graphs.distances import paired_distances, squared_norms
from jointgraph.graphs.pairs import Pairs
from jointgraph.graphs.scan import Columns, rounding, row_blocks

_HEADROOM = 1.02
_TINY = 1e-100  # stands for a distance of 0, which a sparse sum would drop


class Candidates:
    """A growing list of pairs, with a level for each point below which it misses no edge.

    A pair that is not listed has level[i] + level[j] ≤ 2 zij. So multipliers that are optimal on
    the list and nowhere above their level are optimal over all pairs.
    """

    def __init__(self, points: Matrix, indices: Indices, distances: Matrix) -> None:
        n, k = indices.shape
        self.points = points
        self.quota = 2 * k
        self.levels = distances[:, -1].copy()
        starts = np.arange(n + 1, dtype=np.int32) * k
        directed = sparse.csr_array(
            (np.maximum(distances.ravel(), _TINY), indices.ravel(), starts), shape=(n, n), copy=True
        )
        directed.sort_indices()
        upper = sparse.triu(directed.maximum(directed.T), 1, format="csr")
        self.pairs = Pairs(upper.indptr, upper.indices, upper.data)

    def widen(self, multipliers: Vector) -> bool:
        """List the pairs that these multipliers might join. Return whether any was missing."""
        n, d = self.points.shape
        suspects = np.flatnonzero(multipliers > self.levels)
        if len(suspects) == 0:
            return False
        levels = np.minimum(self.levels, _HEADROOM * multipliers)
        suspects = np.flatnonzero(multipliers > levels)
        levels[suspects] = _HEADROOM * multipliers[suspects]
        error = rounding(d, np.float32)
        offset = (1 - error) * squared_norms(self.points) - (1 + error) * levels / 2
        columns = Columns(
            np.column_stack([-2 * self.points, offset]).astype(np.float32), self.quota
        )
        keys = []
        for part in row_blocks(len(suspects), n):
            own = suspects[part]
            rows = np.ones((len(own), d + 1), np.float32)
            rows[:, :-1] = self.points[own]
            block = columns.times(rows)
            bounds = -offset[own]
            if self.quota < n:
                cut = block.kth_bound()
                levels[own[cut < bounds]] = 0
                bounds = np.minimum(bounds, cut)
            i, j = block.at_most(bounds)
            i = own[i]
            keys.append((np.minimum(i, j) * n + np.maximum(i, j))[i != j])
        self.levels = levels
        self.quota *= 4
        merged = np.concatenate(keys)
        merged.sort()
        merged = merged[np.diff(merged, prepend=-1) > 0]
        starts = np.searchsorted(merged, np.arange(n + 1) * n).astype(np.int32)
        found = sparse.csr_array(
            (np.ones(len(merged), bool), (merged % n).astype(np.int32), starts), shape=(n, n)
        )
        new = found > self.pairs.upper(np.ones(len(self.pairs), bool))
        i = np.repeat(np.arange(n), np.diff(new.indptr))
        added = Pairs(
            new.indptr,
            new.indices,
            np.maximum(paired_distances(self.points, i, self.points, new.indices), _TINY),
        )
        upper = self.pairs.upper(self.pairs.distance) + added.upper(added.distance)
        self.pairs = Pairs(upper.indptr, upper.indices, upper.data)
        return bool((levels == 0).any() or (added.slack(multipliers) > 0).any())
