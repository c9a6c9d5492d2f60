"""One round of labeling, on features: the probabilities, the accuracy, the rows to label next."""

import warnings
from dataclasses import dataclass, replace

import numpy as np

from jointgraph.arrays import UNLABELED, Indices, Labels, Mask, Matrix, Vector
from jointgraph.errors import UnreachedWarning
from jointgraph.estimator.classifier import JointGraphClassifier
from jointgraph.graphs.ordering import content_order
from jointgraph.labeling.class_names import NameModel, combined, labels_weight
from jointgraph.labeling.familiarity import Familiarity
from jointgraph.labeling.landmarks import Landmarks, Surroundings, choose_landmarks, repeats
from jointgraph.labeling.review import Structure, doubt_of, labeling_order
from jointgraph.methods.committee.held_out import Estimate, HeldOut

UNREACHED_TRUST = 1e-6
"""Just enough to keep the order of the classes."""
UNFAMILIAR_DOUBT = 0.5
"""The least doubt with which an unfamiliar row is ranked: halfway between sure and tied."""
BY_NAMES, BY_LABELS = "class names", "labels without the class names"


@dataclass(frozen=True)
class Labeler:
    """It has an estimator, class names, or both."""

    counts: list[int]
    """Each class's labels."""
    estimator: JointGraphClassifier | None
    names: NameModel | None
    landmarks: Landmarks
    familiarity: Familiarity

    def __call__(self, X: Matrix, unfamiliar: Mask) -> tuple[Matrix, Mask]:
        """Return any rows' probabilities, and which are unfamiliar: at least those given."""
        around = self.landmarks.around(X)
        by_labels = None if self.estimator is None else self.estimator.predict_proba(X)
        trust = self.familiarity.trust(around, unfamiliar)
        return _discounted(self.probabilities(X, around, by_labels), trust), trust < 1

    def probabilities(self, X: Matrix, around: Surroundings, by_labels: Matrix | None) -> Matrix:
        if self.names is None:
            assert by_labels is not None
            return by_labels
        if by_labels is None:
            return self.names(X, around)
        taught = np.array(self.counts) > 0
        return combined(self.names(X, around), self.widened(by_labels), taught, self.weight)

    def widened(self, by_labels: Matrix) -> Matrix:
        """Give the estimator's probabilities a column for the classes that have only a name."""
        wide = np.zeros((len(by_labels), len(self.counts)))
        wide[:, np.flatnonzero(self.counts)] = by_labels
        return wide

    @property
    def weight(self) -> float:
        return labels_weight(sum(self.counts), len(self.counts))


@dataclass(frozen=True)
class LabelingRound:
    y: Labels
    structure: Structure
    order: Indices
    """The unlabeled rows, the most worth labeling first."""
    probabilities: Matrix
    """NaN if nothing can be predicted yet. A labeled row's are not held out."""
    unfamiliar: Mask
    unreached: Mask
    labeler: Labeler | None = None
    held_out: HeldOut | None = None
    """In the table's classes, and with any class names."""

    @property
    def estimate(self) -> Estimate | None:
        unlabeled = self.probabilities[self.y == UNLABELED]
        return self.held_out.estimate(unlabeled) if self.held_out else None

    @property
    def is_useless(self) -> bool:
        unlabeled = self.probabilities[self.y == UNLABELED]
        return self.held_out is not None and not self.held_out.beats_guessing(unlabeled)


def label_rows(
    X: Matrix,
    y: Labels,
    seed: int = 0,
    *,
    names: Matrix | None = None,
    empty: Mask | None = None,
    unfamiliar: Mask | None = None,
    ranks: Indices | None = None,
) -> LabelingRound:
    """`names` are the classes' names as features. The masks mark rows by their cells.

    The order of the rows changes nothing. Among equal rows, `ranks` say which is the original.
    """
    labeled, nothing = y != UNLABELED, np.zeros(len(y), dtype=bool)
    empty, unfamiliar = (nothing if rows is None else rows for rows in (empty, unfamiliar))
    counts = np.bincount(y[labeled], minlength=0 if names is None else len(names))
    by_content = content_order(X, y, *([] if ranks is None else [ranks]))
    # An empty text is near every other, and labeling it teaches little.
    skipped = repeats(X, labeled, by_content)
    if np.count_nonzero(~skipped & ~empty) > np.count_nonzero(~skipped & empty) + 1:
        skipped |= empty
    landmarks, rows = choose_landmarks(
        X, labeled, by_content[~skipped[by_content]], len(counts), seed
    )
    structure = Structure.of(landmarks.points, rows)

    def order(doubt: Vector) -> Indices:
        return labeling_order(structure, doubt, labeled, skipped, by_content, seed)

    if len(counts) < 2:
        unknown = np.full((len(y), len(counts)), np.nan)
        return LabelingRound(y, structure, order(np.ones(len(y))), unknown, nothing, nothing)

    estimator = _fitted(X, y, seed) if np.count_nonzero(counts) > 1 else None
    held_out = None if estimator is None else estimator.held_out_
    around = landmarks.around(X)
    # A class that has a name needs no label, so then neither mass nor a path is missed.
    labeler = Labeler(
        counts.tolist(),
        estimator,
        None if names is None else NameModel.fit(names, landmarks, y[rows]),
        landmarks,
        Familiarity.fit(landmarks, rows, around, held_out if names is None else None),
    )
    unreached = estimator.unreached_ if estimator is not None and names is None else nothing
    trust = np.where(unreached, UNREACHED_TRUST, labeler.familiarity.trust(around, unfamiliar))
    unfamiliar = (trust < 1) & ~(labeled | unreached | empty)
    by_labels = None if estimator is None else estimator.label_distributions_
    probabilities = _discounted(labeler.probabilities(X, around, by_labels), trust)
    held_out = held_out and _with_names(held_out, labeler, X, names)
    ranked = order(np.maximum(doubt_of(probabilities), UNFAMILIAR_DOUBT * unfamiliar))
    return LabelingRound(
        y, structure, ranked, probabilities, unfamiliar, unreached, labeler, held_out
    )


def _fitted(X: Matrix, y: Labels, seed: int) -> JointGraphClassifier:
    # With class weights, the top probability would not be the chance of being right.
    estimator = JointGraphClassifier(class_weight=None, unlabeled=UNLABELED, random_state=seed)
    with warnings.catch_warnings(action="ignore", category=UnreachedWarning):
        return estimator.fit(X, y)


def _discounted(probabilities: Matrix, trust: Vector) -> Matrix:
    """Held-out labels say little of some rows. What is not trusted is spread over the classes."""
    return trust[:, None] * probabilities + (1 - trust[:, None]) / probabilities.shape[1]


def _with_names(held_out: HeldOut, labeler: Labeler, X: Matrix, names: Matrix | None) -> HeldOut:
    """Number the classes as the table does, and blend in any names as the predictions do."""
    classes = np.flatnonzero(labeler.counts)
    held_out = replace(
        held_out,
        labels=classes[held_out.labels],
        probabilities=labeler.widened(held_out.probabilities),
        experts={name: classes[each] for name, each in held_out.experts.items()},
    )
    if names is None:
        return held_out
    landmarks, points = labeler.landmarks, X[held_out.rows]
    unseen = NameModel.fit(names, landmarks, np.full(len(landmarks.points), UNLABELED))
    by_names = unseen(points, landmarks.around(points))
    hidden = np.zeros((held_out.folds.max() + 1, len(names)))
    np.add.at(hidden, (held_out.folds, held_out.labels), 1)
    taught = hidden[held_out.folds] < labeler.counts
    alone = {BY_NAMES: by_names.argmax(axis=1), BY_LABELS: held_out.predicted}
    return replace(
        held_out,
        probabilities=combined(by_names, held_out.probabilities, taught, labeler.weight),
        experts=held_out.experts | alone,
        weights={name: labeler.weight * share for name, share in held_out.weights.items()}
        | {BY_NAMES: 1 - labeler.weight},
        is_calibrated=False,
    )
