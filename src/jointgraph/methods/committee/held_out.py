"""How the held-out labels were predicted, and what follows for the unlabeled rows."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from scipy.special import bdtrc, betaincinv, softmax

from jointgraph.arrays import UNLABELED, Indices, Labels, Matrix, Vector
from jointgraph.classifiers.labels import is_rare
from jointgraph.methods.committee.asking import Votes
from jointgraph.methods.committee.folds import in_several_folds
from jointgraph.methods.committee.weighing import Weighing, weigh_votes

MIN_LABELS = 10
"""In classes that have two or more: two for each fold. Fewer can weigh experts, but not grade."""
SHIFT_DOUBT = 0.5
"""The share of the shift in confidence that widens an interval. With it, the intervals held in the
labeling loop on seeds from 100."""
SIGN_TEST_LEVEL = 0.15
"""The p below which a model beats the commonest class. It is lenient, since labels are few."""
RANK_TEST_LEVEL = 0.05
"""The p below which the rows of a rare class rank above the others."""


class Estimate(NamedTuple):
    accuracy: float
    low: float
    high: float


@dataclass(frozen=True)
class HeldOut:
    """What was predicted for labeled rows by experts and weights that had not seen their labels."""

    rows: Indices
    """Positions in X, in order."""
    folds: Indices
    labels: Labels
    """The rows' own labels, as positions in `classes_`."""
    probabilities: Matrix
    """Rows × classes."""
    experts: dict[str, Labels]
    """Each expert's own predictions."""
    copies: int
    """How many rows repeat another, exactly or nearly, and so share its fold."""
    weights: dict[str, float] = field(default_factory=dict)
    is_calibrated: bool = True
    n_groups: int | None = None
    """How many groups the rows are in, if groups were given."""
    class_weights: Vector | float = 1
    """What the probabilities are multiplied by to choose a class, if they do not hold it."""

    @property
    def predicted(self) -> Labels:
        return (self.probabilities * self.class_weights).argmax(axis=1)

    @property
    def confidence(self) -> Vector:
        return self._confidence(self.probabilities)

    def _confidence(self, probabilities: Matrix) -> Vector:
        chosen = (probabilities * self.class_weights).argmax(axis=1)
        return probabilities[np.arange(len(chosen)), chosen]

    @property
    def n_independent(self) -> int:
        return self.n_groups or len(self.rows) - self.copies

    @property
    def commonest(self) -> Labels:
        return np.full_like(self.labels, np.bincount(self.labels).argmax())

    @property
    def accuracy(self) -> float:
        return self.scores(self.predicted)["accuracy"]

    @property
    def balanced_accuracy(self) -> float:
        """The mean of the classes' recalls."""
        return self.scores(self.predicted)["balanced_accuracy"]

    def scores(self, predicted: Labels) -> dict[str, float]:
        right = predicted == self.labels
        recalls = [right[self.labels == each].mean() for each in np.unique(self.labels)]
        return {"accuracy": float(right.mean()), "balanced_accuracy": float(np.mean(recalls))}

    def estimate(self, unlabeled: Matrix) -> Estimate:
        """Estimate the accuracy of the rows that have these probabilities, or else of new rows.

        Rows that were labeled for being hard are no fair sample of the others, so this starts
        from the others' mean confidence. The 95% interval is Jeffreys's, widened by how far that
        confidence lies from the held-out rows', on which it was calibrated.
        """
        top, right = self.confidence, self.predicted == self.labels
        n, shift = float(self.n_independent), 0.0
        accuracy = right.mean()
        if len(unlabeled):
            confidence = self._confidence(unlabeled).mean()
            n, shift = 1 / (1 / n + 1 / len(unlabeled)), confidence - top.mean()
            # Calibration skips a class's only label. After Good and Turing, those labels stand
            # for the rows of classes that have none.
            skipped = ~in_several_folds(self.labels, self.folds) | (not self.is_calibrated)
            accuracy = np.clip(confidence - np.mean((top - right) * skipped), 0, 1)
        ends = betaincinv(accuracy * n + 0.5, (1 - accuracy) * n + 0.5, [0.025, 0.975])
        below, above = np.hypot(ends - accuracy, SHIFT_DOUBT * shift)
        return Estimate(*np.clip([accuracy, accuracy - below, accuracy + above], 0, 1).tolist())

    def beats_guessing(self, unlabeled: Matrix) -> bool:
        """Tell whether the model is shown to do better than always naming the commonest class."""
        if len(unlabeled) and self.estimate(unlabeled).low > unlabeled.mean(axis=0).max():
            return True
        right, guessed = self.predicted == self.labels, self.commonest == self.labels
        wins, differing = np.count_nonzero(right & ~guessed), np.count_nonzero(right != guessed)
        return bool(bdtrc(wins - 1, differing, 0.5) < SIGN_TEST_LEVEL) or self._finds_rare_rows

    @property
    def _finds_rare_rows(self) -> bool:
        """A rare class may never be the likeliest, and yet be found by its probability."""
        from scipy.stats import mannwhitneyu  # slow to import

        counts = np.bincount(self.labels)
        rare = np.flatnonzero((counts > 1) & is_rare(counts))
        for each in rare:
            own, scores = self.labels == each, self.probabilities[:, each]
            test = mannwhitneyu(scores[own], scores[~own], alternative="greater")
            if test.pvalue < RANK_TEST_LEVEL / len(rare):
                return True
        return False

    def __repr__(self) -> str:
        return (
            f"HeldOut({len(self.rows)} rows, accuracy={self.accuracy:.3f}, "
            f"balanced_accuracy={self.balanced_accuracy:.3f})"
        )


def graded(
    votes: Votes, weighing: Weighing, class_weights: Vector, rows: Indices
) -> HeldOut | None:
    """Predict each fold under weights fitted to the others. `rows` are the sample's, in X."""
    sample, folds = votes.sample, votes.folds
    if not folds.count or folds.n_informative < MIN_LABELS:
        return None
    probabilities = np.empty(votes.held_out.shape[1:])
    for fold in range(folds.count):
        held = folds.fold == fold
        logits = weigh_votes(votes, fold).logits(votes.held_out[:, held], votes.n_labels)
        probabilities[held] = softmax(logits, axis=1) * class_weights
    labeled = np.flatnonzero(sample.labels != UNLABELED)
    labeled = labeled[np.argsort(rows[labeled])]
    point = np.searchsorted(folds.points, sample.merged.point[labeled])
    guesses = votes.held_out.argmax(axis=2)[:, point]
    return HeldOut(
        rows[labeled],
        folds.fold[point],
        sample.labels[labeled],
        probabilities[point] / probabilities[point].sum(axis=1, keepdims=True),
        {answer.expert.name: own for answer, own in zip(votes.answers, guesses, strict=True)},
        len(labeled) - folds.n_distinct,
        votes.shares(weighing.weights),
        n_groups=folds.n_groups,
    )
