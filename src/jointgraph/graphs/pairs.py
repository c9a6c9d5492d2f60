"""A list of pairs of points with their distances."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from jointgraph.arrays import Graph, Indices, Vector


@dataclass(frozen=True)
class Pairs:
    """Pairs i < j, stored like the upper triangle of a CSR matrix."""

    starts: Indices
    j: Indices
    distance: Vector

    def __len__(self) -> int:
        return len(self.j)

    @property
    def n_points(self) -> int:
        return len(self.starts) - 1

    @cached_property
    def _counts(self) -> Indices:
        return np.diff(self.starts)

    def sums(self, values: Vector) -> Vector:
        """Return values[i] + values[j] for each pair."""
        sums = np.repeat(values, self._counts)
        sums += values.take(self.j)
        return sums

    def slack(self, multipliers: Vector) -> Vector:
        """Return λi + λj − 2 zij, which is positive for the pairs that are edges."""
        slack = self.sums(multipliers)
        slack -= 2 * self.distance
        return slack

    def take(self, positions: Indices) -> "Pairs":
        """Return the pairs at these positions, which are in order."""
        starts = np.searchsorted(positions, self.starts).astype(np.int32)
        return Pairs(starts, self.j.take(positions), self.distance.take(positions))

    def upper(self, values: Vector) -> Graph:
        """Return the upper-triangular matrix with these values at the pairs."""
        return sparse.csr_array((values, self.j, self.starts), shape=(self.n_points,) * 2)

    def degrees(self, weights: Vector) -> Vector:
        """Return for each point the sum of the weights of its pairs."""
        upper, ones = self.upper(weights), np.ones(self.n_points)
        return upper @ ones + upper.T @ ones
