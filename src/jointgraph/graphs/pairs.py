"""A list of pairs of points with their distances."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from jointgraph.arrays import Graph, Indices, Mask, Matrix, Vector

_CHUNK = 1 << 15
_NEARLY_ZERO = 1e-100  # stands for a distance of 0, which a sparse sum would drop


@dataclass(frozen=True)
class Pairs:
    """Pairs i < j, stored like the upper triangle of a CSR matrix."""

    starts: Indices
    j: Indices
    distance: Vector

    @classmethod
    def of_neighbors(cls, indices: Indices, distances: Matrix) -> "Pairs":
        """Return the pairs in which one point is a listed neighbour of the other."""
        n = len(indices)
        own = np.arange(n, dtype=np.int32)[:, None]
        values = np.maximum(distances, _NEARLY_ZERO)

        def rows_where(chosen: Mask) -> Graph:
            starts = np.append(0, chosen.sum(axis=1).cumsum()).astype(np.int32)
            return sparse.csr_array((values[chosen], indices[chosen], starts), shape=(n, n))

        forward = rows_where(indices > own)
        forward.sort_indices()
        upper = forward.maximum(rows_where(indices < own).T)
        return cls(upper.indptr, upper.indices, upper.data)

    def __len__(self) -> int:
        return len(self.j)

    @property
    def n_points(self) -> int:
        return len(self.starts) - 1

    @cached_property
    def _counts(self) -> Indices:
        return np.diff(self.starts)

    def chunks(self) -> list[slice]:
        """Return slices that cover the pairs, short enough for temporaries to stay in the cache."""
        return [slice(start, start + _CHUNK) for start in range(0, len(self), _CHUNK)]

    def sums(self, values: Vector) -> Vector:
        """Return values[i] + values[j] for each pair."""
        sums = np.repeat(values, self._counts)
        for part in self.chunks():
            sums[part] += values.take(self.j[part])
        return sums

    def slack(self, multipliers: Vector) -> Vector:
        """Return λi + λj − 2 zij, which is positive for the pairs that are edges."""
        slack = self.sums(multipliers / 2)
        slack -= self.distance
        slack *= 2
        return slack

    def take(self, positions: Indices) -> "Pairs":
        """Return the pairs at these positions, which are in order."""
        starts = np.searchsorted(positions, self.starts).astype(np.int32)
        return Pairs(starts, self.j.take(positions), self.distance.take(positions))

    def joined(self, other: "Pairs") -> "Pairs":
        """Return these pairs and the other's, which must be different ones."""
        upper = self.upper(self.distance) + other.upper(np.maximum(other.distance, _NEARLY_ZERO))
        return Pairs(upper.indptr, upper.indices, upper.data)

    def upper(self, values: Vector | Mask) -> Graph:
        """Return the upper-triangular matrix with these values at the pairs."""
        return sparse.csr_array((values, self.j, self.starts), shape=(self.n_points,) * 2)

    def degrees(self, weights: Vector) -> Vector:
        """Return for each point the sum of the weights of its pairs."""
        upper, ones = self.upper(weights), np.ones(self.n_points)
        return upper @ ones + upper.T @ ones
