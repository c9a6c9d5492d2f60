"""The learned map from rows to their representation."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from jointgraph.arrays import Matrix, Vector, blocks, unit_rows
from jointgraph.stored_keys import stored_as


@stored_as("theta", "offset", "unit_length")
@dataclass(frozen=True)
class Projection:
    """x → Θx − offset, scaled to length 1 if `unit_length`.

    Examples
    --------
    >>> import numpy as np
    >>> total = Projection.linear(np.array([[1.0, 1.0]]))
    >>> total(np.array([[2, 3], [4, 5]])).tolist()
    [[5.0], [9.0]]
    """

    theta: Matrix
    """k × d."""
    offset: Vector
    """k numbers."""
    unit_length: bool
    """Whether each result is divided by its length."""

    @classmethod
    def linear(cls, theta: Matrix) -> Self:
        """Return x → Θx."""
        return cls(theta, np.zeros(len(theta)), unit_length=False)

    @classmethod
    def about(cls, mean: Vector, theta: Matrix, unit_length: bool = False) -> Self:
        """Return x → Θ(x − mean)."""
        return cls(theta, theta @ mean, unit_length)

    def __call__(self, points: Matrix) -> Matrix:
        """Map n × d to n × k float32. Sums in float64 keep a row independent of its batch."""
        embedding = np.empty((len(points), len(self.theta)), dtype=np.float32)
        for block in blocks(*points.shape):
            rows = points[block].astype(np.float64) @ self.theta.T - self.offset
            embedding[block] = unit_rows(rows) if self.unit_length else rows
        return embedding

    def after(self, first: Self) -> Self:
        """Return the map that applies another, which is not scaled to length 1, first."""
        offset = self.offset + self.theta @ first.offset
        return replace(self, theta=self.theta @ first.theta, offset=offset)
