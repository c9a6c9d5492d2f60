"""By how much the predictions for new nodes fall short of the fit, which they only imitate."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from jointgraph.arrays import Matrix, Vector


@dataclass(frozen=True)
class Shortfall:
    """The arrays have an entry for some fitted nodes. The fit's probabilities stand in for truth.

    Labels cannot judge the imitation, since a labeled node's neighbours repeat its label.
    """

    of_fit: Vector
    confidence: Vector
    """The imitation's, as `of_fit` is the fit's."""
    chance: Vector
    """That the imitation is right."""

    @classmethod
    def of(cls, fitted: Matrix, imitated: Matrix) -> Self:
        chance = fitted[np.arange(len(fitted)), imitated.argmax(axis=1)]
        return cls(fitted.max(axis=1), imitated.max(axis=1), chance)

    def accuracy(self, cut: float = 0) -> float:
        """Return what is lost, where each of the two predicts only from this confidence on."""
        fit, imitation = self.of_fit[self.of_fit >= cut], self.chance[self.confidence >= cut]
        if not len(imitation):
            return 1
        return max(0, float((fit.mean() if len(fit) else 1) - imitation.mean()))

    @property
    def mean_confidence(self) -> float:
        return float(np.mean(self.of_fit - self.confidence))
