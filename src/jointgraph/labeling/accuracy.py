"""How the held-out labels were predicted, and what follows for the unlabeled rows."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import stats

from jointgraph.arrays import Indices, Labels, Matrix

LEVEL = 0.95
LUCK = 0.15
"""A model beats the commonest class if a sign test on the held-out rows has a p below this."""


class Estimate(NamedTuple):
    accuracy: float
    low: float
    high: float


@dataclass(frozen=True)
class Check:
    """The estimator's held-out predictions, in the table's classes."""

    rows: Indices
    labels: Labels
    probabilities: Matrix
    copies: int
    experts: dict[str, Labels]
    """What each part of the model predicted alone."""
    weights: dict[str, float]

    @property
    def predicted(self) -> Labels:
        return self.probabilities.argmax(axis=1)

    @property
    def commonest(self) -> Labels:
        return np.full_like(self.labels, np.bincount(self.labels).argmax())

    def scores(self, predicted: Labels) -> dict[str, float]:
        right = predicted == self.labels
        recalls = [right[self.labels == each].mean() for each in np.unique(self.labels)]
        return {"accuracy": float(right.mean()), "balanced_accuracy": float(np.mean(recalls))}

    def estimate(self, unlabeled: Matrix) -> Estimate:
        """Estimate the accuracy of the rows that have these probabilities, or else of new rows.

        Rows that were labeled for being hard are no fair sample of the others. So this is the
        others' mean confidence, less the amount by which confidence ran high on held-out rows.
        """
        accuracy = np.mean(self.predicted == self.labels)
        if len(unlabeled):
            accuracy += unlabeled.max(axis=1).mean() - self.probabilities.max(axis=1).mean()
        accuracy, n = float(np.clip(accuracy, 0, 1)), len(self.rows) - self.copies / 2
        low, high = stats.beta.interval(LEVEL, accuracy * n + 0.5, (1 - accuracy) * n + 0.5)
        return Estimate(accuracy, min(float(low), accuracy), max(float(high), accuracy))

    def beats_guessing(self, unlabeled: Matrix) -> bool:
        """Tell whether the model is shown to do better than always naming the commonest class."""
        if len(unlabeled) and self.estimate(unlabeled).low > unlabeled.mean(axis=0).max():
            return True
        right, guessed = self.predicted == self.labels, self.commonest == self.labels
        wins, differing = np.count_nonzero(right & ~guessed), np.count_nonzero(right != guessed)
        return bool(stats.binom.sf(wins - 1, differing, 0.5) < LUCK)
