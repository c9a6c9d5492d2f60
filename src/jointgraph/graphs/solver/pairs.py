"""A list of pairs of points with their distances."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from jointgraph.arrays import Graph, Indices, Mask, Matrix, Vector
from jointgraph.compiled import compiled, unsigned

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

    @property
    def rows(self) -> tuple[Indices, Indices]:
        """`starts` and `j`, for compiled loops."""
        return unsigned(self.starts), unsigned(self.j)

    def sums(self, values: Vector) -> Vector:
        """Return values[i] + values[j] for each pair."""
        return _sums(*self.rows, values)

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
        return _degrees(*self.rows, weights)


@compiled
def _sums(starts: Indices, j: Indices, values: Vector) -> Vector:
    sums = np.empty(len(j))
    for i in range(len(starts) - 1):
        for pair in range(starts[i], starts[i + 1]):
            sums[pair] = values[i] + values[j[pair]]
    return sums


@compiled
def _degrees(starts: Indices, j: Indices, weights: Vector) -> Vector:
    degrees = np.zeros(len(starts) - 1)
    for i in range(len(degrees)):
        own = 0.0
        for pair in range(starts[i], starts[i + 1]):
            own += weights[pair]
            degrees[j[pair]] += weights[pair]
        degrees[i] += own
    return degrees
