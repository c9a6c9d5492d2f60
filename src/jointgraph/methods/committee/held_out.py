"""How the held-out labels were predicted."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from scipy.special import softmax

from jointgraph.arrays import UNLABELED, Indices, Labels, Matrix, Vector
from jointgraph.methods.committee.asking import Votes
from jointgraph.methods.committee.shortfall import Shortfall
from jointgraph.methods.committee.weighing import Weighing, weigh_votes

MIN_LABELS = 10
"""In classes that have two or more: two for each fold. Fewer can weigh experts, but not grade."""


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
    n_groups: int | None = None
    """How many groups the rows are in, if groups were given."""
    class_weights: Vector | float = 1
    """What the probabilities are multiplied by to choose a class, if they do not hold it."""
    shortfall: Shortfall | None = None
    """Of `predict`, after a fit with a given graph."""

    @property
    def predicted(self) -> Labels:
        return (self.probabilities * self.class_weights).argmax(axis=1)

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

    def widened(self, classes: Indices, n_classes: int) -> Self:
        """Return it in more classes, among which its own are `classes`."""
        return replace(
            self,
            labels=classes[self.labels],
            probabilities=widened(self.probabilities, classes, n_classes),
            experts={name: classes[each] for name, each in self.experts.items()},
        )

    def __repr__(self) -> str:
        return (
            f"HeldOut({len(self.rows)} rows, accuracy={self.accuracy:.3f}, "
            f"balanced_accuracy={self.balanced_accuracy:.3f})"
        )


def widened(probabilities: Matrix, classes: Indices, n_classes: int) -> Matrix:
    """Put the columns in the places `classes`. The other classes get 0."""
    wide = np.zeros((len(probabilities), n_classes))
    wide[:, classes] = probabilities
    return wide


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
