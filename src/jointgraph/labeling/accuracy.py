"""How the held-out labels were predicted, and what follows for the unlabeled rows."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import stats

from jointgraph.arrays import Indices, Labels, Matrix

LEVEL = 0.95
SHIFT_DOUBT = 0.5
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
    """How many rows repeat another, exactly or nearly."""
    experts: dict[str, Labels]
    """What each part of the model predicted alone."""
    weights: dict[str, float]
    is_calibrated: bool = True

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

        Rows that were labeled for being hard are no fair sample of the others, so this starts
        from the others' mean confidence. The interval is Jeffreys's, widened by how far that
        confidence lies from the held-out rows', on which it was calibrated.
        """
        top, right = self.probabilities.max(axis=1), self.predicted == self.labels
        n, shift = float(len(self.rows) - self.copies), 0.0
        accuracy = right.mean()
        if len(unlabeled):
            confidence = unlabeled.max(axis=1).mean()
            n, shift = 1 / (1 / n + 1 / len(unlabeled)), confidence - top.mean()
            # Calibration skips a class's only label. After Good and Turing, those labels stand
            # for the rows of classes that have none.
            skipped = (np.bincount(self.labels)[self.labels] == 1) | (not self.is_calibrated)
            accuracy = np.clip(confidence - np.mean((top - right) * skipped), 0, 1)
        ends = stats.beta.interval(LEVEL, accuracy * n + 0.5, (1 - accuracy) * n + 0.5)
        below, above = np.hypot(np.subtract(ends, accuracy), SHIFT_DOUBT * shift)
        return Estimate(*np.clip([accuracy, accuracy - below, accuracy + above], 0, 1).tolist())

    def beats_guessing(self, unlabeled: Matrix) -> bool:
        """Tell whether the model is shown to do better than always naming the commonest class."""
        if len(unlabeled) and self.estimate(unlabeled).low > unlabeled.mean(axis=0).max():
            return True
        right, guessed = self.predicted == self.labels, self.commonest == self.labels
        wins, differing = np.count_nonzero(right & ~guessed), np.count_nonzero(right != guessed)
        return bool(stats.binom.sf(wins - 1, differing, 0.5) < LUCK)
