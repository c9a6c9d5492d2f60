"""How well held-out labels were predicted."""

from dataclasses import dataclass

import numpy as np

from jointgraph.arrays import Indices, Labels

_Z_95 = 1.96


@dataclass(frozen=True)
class Accuracy:
    confusion: Indices
    """Counts of held-out rows: given class × predicted class."""

    @classmethod
    def of(cls, truth: Labels, predicted: Labels, classes: int) -> "Accuracy":
        counts = np.bincount(truth * classes + predicted, minlength=classes**2)
        return cls(counts.reshape(classes, classes))

    @property
    def plain(self) -> float:
        return float(self.confusion.trace() / self.confusion.sum())

    @property
    def balanced(self) -> float:
        """The mean recall of the classes that were held out."""
        sizes = self.confusion.sum(axis=1)
        return float(np.mean(self.confusion.diagonal()[sizes > 0] / sizes[sizes > 0]))

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval for `plain`."""
        n, p = int(self.confusion.sum()), self.plain
        centre = (p + _Z_95**2 / (2 * n)) / (1 + _Z_95**2 / n)
        half = _Z_95 * (p * (1 - p) / n + _Z_95**2 / (4 * n**2)) ** 0.5 / (1 + _Z_95**2 / n)
        return max(centre - half, 0.0), min(centre + half, 1.0)
