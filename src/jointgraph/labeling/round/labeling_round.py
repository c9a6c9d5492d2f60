"""One round of labeling, on features: the probabilities, the accuracy, the rows to label next."""

import logging
import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from sklearn.preprocessing import normalize

from jointgraph.arrays import UNLABELED, Graph, Indices, Labels, Mask, Matrix, Tags, Vector
from jointgraph.errors import UnreachedWarning, UnusedGraphWarning
from jointgraph.estimator.classifier import JointGraphClassifier
from jointgraph.graphs.ordering import content_order
from jointgraph.labeling.round.class_names import (
    NameModel,
    as_rows,
    can_be_rows,
    combined,
    with_name_rows,
)
from jointgraph.labeling.round.familiarity import Familiarity, LinkFamiliarity
from jointgraph.labeling.round.labeler import UNREACHED_TRUST, Labeler, discounted
from jointgraph.labeling.round.landmarks import (
    choose_landmarks,
    repeats,
)
from jointgraph.labeling.round.linked import differ_in_links, telling_positions
from jointgraph.labeling.round.ranking import (
    LandmarkGraph,
    doubt_of,
    labeling_order,
)
from jointgraph.methods.committee.blending import Blend, tested_classes
from jointgraph.methods.committee.held_out import HeldOut
from jointgraph.methods.hints.matrix import Hints, has_hints
from jointgraph.methods.hints.vote import fit_hints
from jointgraph.methods.inputs import Reweigh
from jointgraph.methods.tags.asking import ClassFit
from jointgraph.methods.tags.fitting import fit_tags
from jointgraph.methods.tags.regressions import BY_NAMES

log = logging.getLogger(__name__)

LEAST_DOUBT = 0.5
"""Of a row that is unfamiliar, or whose hints contradict the model: between sure and tied."""
BY_LABELS, BY_TUNED = "labels without the class names", "tuned encoder"
TUNED_TRUST = 0.7, 0.4
"""The starting weights of the fit and of a tuned encoder. Tuned."""


@dataclass(frozen=True)
class LabelingRound:
    y: Labels
    landmark_graph: LandmarkGraph
    order: Indices
    """The unlabeled rows, the most worth labeling first."""
    probabilities: Matrix
    """NaN if nothing can be predicted yet. A labeled row's are not held out."""
    unfamiliar: Mask
    unreached: Mask
    labeler: Labeler | None = None
    held_out: HeldOut | None = None
    """In the table's classes, and with any class names."""
    undiscounted: Matrix | None = None
    """The probabilities before unfamiliar rows' are flattened, which inflates a rare class."""
    tags: Tags | None = None
    """With them, `y` has one class a row, and all else is of the tags."""
    estimator: JointGraphClassifier | None = None

    @cached_property
    def is_held_out(self) -> Mask:
        return np.isin(np.arange(len(self.y)), self.held_out.rows if self.held_out else [])

    @cached_property
    def unseen_probabilities(self) -> Matrix:
        """With the held-out ones in place of their rows' own."""
        probabilities = self.probabilities.astype(float)
        if self.held_out:
            probabilities[self.held_out.rows] = self.held_out.probabilities
        return probabilities

    @property
    def predicted(self) -> Labels | Tags:
        """A labeled row keeps its label."""
        given = self.y if self.tags is None else self.tags
        if self.labeler is None:
            return given
        return np.where(given == UNLABELED, self.labeler.choose(self.probabilities), given)

    @property
    def confidence(self) -> Vector:
        if self.labeler is None:
            return np.full(len(self.y), np.nan)
        return self.labeler.confidence(self.probabilities, self.predicted)

    def link_scores(self, ends: Indices) -> Vector:
        """Return how far the fit believes links, or NaN for those that it did not see."""
        if self.estimator is None or self.estimator.edge_scores_ is None:
            return np.full(ends.shape[1], np.nan)
        shifted = self.estimator.edge_scores_.astype(float)
        shifted.data += 1  # which tells a score of 0 from none
        scores = shifted[ends[0], ends[1]] - 1
        return np.where(scores < 0, np.nan, scores)


def label_rows(
    X: Matrix,
    y: Labels,
    seed: int = 0,
    *,
    names: Matrix | None = None,
    empty: Mask | None = None,
    unfamiliar: Mask | None = None,
    ranks: Indices | None = None,
    links: Graph | None = None,
    groups: Indices | None = None,
    find: int | None = None,
    balanced: bool = False,
    audited: Mask | None = None,
    reweigh: Reweigh | None = None,
    tuned: Callable[[HeldOut], Matrix | None] | None = None,
    hints: Hints | None = None,
    n_classes: int = 0,
    tags: Tags | None = None,
) -> LabelingRound:
    """`names` are the classes' names as features. The masks mark rows by their cells.

    `links` are symmetric weights. With them, X may have no columns. `groups` are held out whole.
    The rows are ranked by their chance of the class `find`, if one is given.
    `audited` and `reweigh` are those of `Inputs`.
    `tuned` may give every row more evidence. For a held-out row, that has not seen its fold.
    `hints` are in `n_classes`, which may be more than have a label.
    With `tags`, y is their `rarest_tags`.
    The order of the rows changes nothing. Among equal rows, `ranks` say which is the original.
    """
    labeled, nothing = y != UNLABELED, np.zeros(len(y), dtype=bool)
    empty, unfamiliar = (nothing if rows is None else rows for rows in (empty, unfamiliar))
    counts = np.bincount(y[labeled], minlength=n_classes if names is None else len(names))
    n_classes, tag_names = len(counts), None
    if tags is not None:
        n_classes, tag_names, names = tags.shape[1], names, None
    by_content = content_order(X, y, *([] if ranks is None else [ranks]))
    skipped = _not_worth_labeling(X, labeled, empty, by_content)
    landmarks, around, familiarity, linked = None, None, None, None
    if has_features := X.shape[1] > 0:
        usable = by_content[~skipped[by_content]]
        landmarks, rows = choose_landmarks(X, labeled, usable, len(counts), seed)
    estimator = None
    if names is not None and links is None and groups is None and can_be_rows(counts):
        log.info("There are labels enough, so each class's name counts as one more labeled row")
        estimator = _fitted(*with_name_rows(X, y, names), seed, audited, reweigh=reweigh)
        _forget_rows_from(len(y), estimator)
        names = None
    elif np.count_nonzero(counts) > 1:
        estimator = _fitted(X, y, seed, audited, graph=links, groups=groups, reweigh=reweigh)
    held_out = None if estimator is None else estimator.held_out_

    positions = None
    if links is not None:
        positions = telling_positions(X, links, held_out, by_content, seed)
        skipped &= ~differ_in_links(X, links, labeled, by_content)
    if positions is not None:
        usable = by_content[~skipped[by_content]]
        placed, placed_rows = choose_landmarks(positions, labeled, usable, len(counts), seed)
        landmark_graph = LandmarkGraph.of(placed.points, placed_rows)
    else:
        assert landmarks
        landmark_graph = LandmarkGraph.of(landmarks.points, rows)

    def order(doubt: Vector) -> Indices:
        return labeling_order(landmark_graph, doubt, labeled, skipped, by_content, seed)

    if n_classes < 2:
        unknown, ranked = np.full((len(y), n_classes), np.nan), order(np.ones(len(y)))
        return LabelingRound(y, landmark_graph, ranked, unknown, nothing, nothing, tags=tags)

    named = None
    if landmarks:
        around = landmarks.around(X)
        named = None if names is None else NameModel.fit(names, landmarks, y[rows])
        # A class that has a name needs no label, so then neither mass nor a path is missed.
        has_names = names is not None or tag_names is not None
        familiarity = Familiarity.fit(landmarks, rows, around, y, None if has_names else held_out)
    if positions is not None and estimator is not None:
        linked = LinkFamiliarity.fit(links, by_content[labeled[by_content]], has_features)
    predictor = estimator._predictor if estimator else None
    labeler = Labeler(counts.tolist(), predictor, named, landmarks, familiarity, linked)
    unreached = estimator.unreached_ if estimator is not None and names is None else nothing
    if links is not None:
        unreached = unreached | (labeler.unreached(links) & ~labeled)
    unreached = unreached & ~has_hints(hints)
    trust = np.where(unreached, UNREACHED_TRUST, labeler.trust(around, unfamiliar, links))
    unfamiliar = (trust < 1) & ~(labeled | unreached | empty)
    by_labels = None if estimator is None else estimator.label_distributions_
    if tags is None:
        undiscounted = labeler.probabilities(X, around, by_labels)
        held_out = held_out and _with_names(held_out, labeler, X, names)
    else:
        classes = ClassFit(X[:, :0] if by_labels is None else by_labels, held_out)
        tag_names = None if tag_names is None else as_rows(X, tag_names)
        fit = fit_tags(X, tags, classes, seed, links, groups, tag_names)
        labeler = replace(labeler, tag_vote=fit.vote)
        undiscounted, held_out = fit.probabilities, fit.held_out
    disputed: Vector = np.zeros(len(y))
    if hints is not None:
        vote, undiscounted, held_out, disputed = fit_hints(
            X, y, hints, undiscounted, held_out, seed
        )
        labeler = replace(labeler, hint_vote=vote)
    if tuned and held_out and (evidence := tuned(held_out)) is not None:
        start = Blend.start(tested_classes(held_out), TUNED_TRUST)
        blend, held_out = start.weighed(held_out, {BY_TUNED: evidence[held_out.rows]})
        labeler, undiscounted = replace(labeler, blend=blend), blend(undiscounted, evidence)
    leaning = probabilities = discounted(undiscounted, trust) if tags is None else undiscounted
    if balanced:
        weights = balancing_weights(probabilities[by_content])
        labeler = replace(labeler, class_weights=weights.tolist())
        held_out = held_out and replace(held_out, class_weights=weights)
        leaning = normalize(labeler.weighted(probabilities), "l1")
    if find is None:
        doubt = (
            doubt_of(leaning)
            if tags is None
            else 1 - labeler.confidence(leaning, labeler.choose(leaning))
        )
        ranked = order(np.maximum(doubt, LEAST_DOUBT * np.maximum(unfamiliar, disputed)))
    else:
        chance = np.where(unreached, 0, undiscounted[:, find]).astype(np.float32)
        rest = by_content[~labeled[by_content]]
        ranked = rest[np.lexsort((-chance[rest], skipped[rest]))]
    return LabelingRound(
        y,
        landmark_graph,
        ranked,
        probabilities,
        unfamiliar,
        unreached,
        labeler,
        held_out,
        undiscounted,
        tags,
        estimator,
    )


def balancing_weights(probabilities: Matrix) -> Vector:
    """Return the inverse of each class's expected size: the best choice for balanced accuracy."""
    return len(probabilities) / probabilities.shape[1] / np.maximum(probabilities.sum(axis=0), 1)


def _not_worth_labeling(X: Matrix, labeled: Mask, empty: Mask, order: Indices) -> Mask:
    """Mark repeats and, unless they are most rows, empty texts: those are near every other."""
    skipped = repeats(X, labeled, order)
    if np.count_nonzero(~skipped & ~empty) > np.count_nonzero(~skipped & empty) + 1:
        skipped |= empty
    return skipped


def _fitted(
    X: Matrix, y: Labels, seed: int, audited: Mask | None, **more: Any
) -> JointGraphClassifier:
    audited = None if audited is None else np.pad(audited, (0, len(y) - len(audited)))
    # With class weights, the top probability would not be the chance of being right.
    estimator = JointGraphClassifier(class_weight=None, unlabeled=UNLABELED, random_state=seed)
    with warnings.catch_warnings():  # advice.py says both in the command's own words
        for category in UnreachedWarning, UnusedGraphWarning:
            warnings.simplefilter("ignore", category)
        return estimator._fit(X if X.shape[1] else None, y, audited=audited, **more)


def _forget_rows_from(end: int, estimator: JointGraphClassifier) -> None:
    """Cut the results down to the table's own rows. `predict` goes on using the others."""
    for name in ("label_distributions_", "transduction_", "embedding_", "unreached_"):
        setattr(estimator, name, getattr(estimator, name)[:end])
    estimator.graph_ = estimator.graph_[:end, :end]
    if held_out := estimator.held_out_:
        kept = held_out.rows < end
        fields = "rows", "folds", "labels", "probabilities"
        arrays = {name: getattr(held_out, name)[kept] for name in fields}
        experts = {name: each[kept] for name, each in held_out.experts.items()}
        estimator.held_out_ = replace(held_out, **arrays, experts=experts)


def _with_names(held_out: HeldOut, labeler: Labeler, X: Matrix, names: Matrix | None) -> HeldOut:
    """Number the classes as the table does, and blend in any names as the predictions do."""
    held_out = held_out.widened(np.flatnonzero(labeler.counts), len(labeler.counts))
    if names is None or labeler.landmarks is None:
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
    )
