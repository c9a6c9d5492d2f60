"""Tell the rows that are unlike every labeled one, and so may be of a class that has no label."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.feature_extraction.text import HashingVectorizer

from jointgraph.arrays import Indices, Mask, Matrix, Vector
from jointgraph.graphs.neighbors import nearest
from jointgraph.labeling.landmarks import Landmarks, Surroundings

REACH = 0.9
FALSE_ALARMS = 0.05
"""The share of held-out labeled rows that have too little mass."""
FAR_TRUST, THIN_TRUST = 0.5, 0.85
"""Most rows with little mass are of a labeled class, and predicted nearly as well as others."""
FOLDS = 5
LEAST_UNKNOWN_WORDS = 1 / 3


@dataclass(frozen=True)
class Familiarity:
    """A row is unfamiliar if it lies far from all rows, or if it is thinly labeled.

    Thinly labeled means that little label mass spreads to it, and that no label lies close by.
    """

    mass: Matrix
    """Landmarks × 1: the labels of all classes together, spread and not normalised."""
    least_mass: float
    close: float
    """The median squared distance between a labeled landmark and the next."""
    widest_gap: float

    @classmethod
    def fit(cls, landmarks: Landmarks, rows: Indices, around: Surroundings, held_out: Any) -> Self:
        """`rows` are the landmarks'. Without the estimator's `held_out`, no mass is too little."""
        fold = np.full(len(around.gap), FOLDS)
        if held_out is not None:
            fold[held_out.rows] = held_out.folds % FOLDS
        sources = np.eye(FOLDS + 1)[fold[rows]] * landmarks.labeled[:, None]
        by_fold = landmarks.spread(sources, REACH)
        least = close = 0.0
        if held_out is not None and sources.sum() > 1:
            received, own = around.mean(by_fold)[held_out.rows], fold[held_out.rows]
            from_others = received.sum(axis=1) - received[np.arange(len(own)), own]
            share_of_others = 1 - sources.sum(axis=0)[own] / sources.sum()
            scaled = from_others / np.maximum(share_of_others, 1 / FOLDS)
            least = float(np.quantile(scaled, FALSE_ALARMS, method="lower"))
            close = float(np.median(nearest(landmarks.points[landmarks.labeled], 1)[1]))
        return cls(by_fold.sum(axis=1, keepdims=True), least, close, _fence(around.gap[rows]))

    def of(self, around: Surroundings) -> Vector:
        return around.mean(self.mass)[:, 0]

    def trust(self, around: Surroundings, strange: Mask) -> Vector:
        """Return how far to trust each row's probabilities: under 1 if it is unfamiliar."""
        is_far = strange | (np.minimum(around.gap, around.to_label) > self.widest_gap)
        is_thin = (self.of(around) < self.least_mass) & (around.to_label > self.close)
        return np.select([is_far, is_thin], [FAR_TRUST, THIN_TRUST], 1.0)


@dataclass(frozen=True)
class Vocabulary:
    """tf-idf drops the words that it does not know, and the rest may look like any other text."""

    known: Indices
    """The hashes of the words that two or more texts have."""
    most_unknown: float

    @classmethod
    def fit(cls, texts: Sequence[str]) -> tuple[Self, Mask]:
        """Return the vocabulary, and which of `texts` are unfamiliar."""
        words = _words(texts)
        known = np.flatnonzero(words.getnnz(axis=0) > 1).astype(np.int32)
        unknown = _unknown_share(words, known)
        most = max(_fence(unknown), LEAST_UNKNOWN_WORDS)
        return cls(known, most), unknown > most

    def unfamiliar(self, texts: Sequence[str]) -> Mask:
        return _unknown_share(_words(texts), self.known) > self.most_unknown


def _words(texts: Sequence[str]) -> Any:
    return HashingVectorizer(binary=True, norm=None, strip_accents="unicode").transform(texts)


def _unknown_share(words: Any, known: Indices) -> Vector:
    counts = words.getnnz(axis=1)
    return (counts - words[:, known].getnnz(axis=1)) / np.maximum(counts, 1)


def _fence(values: Vector) -> float:
    """Return Tukey's fence for outliers, raised where it would shut out over 1% of the values."""
    lower, upper, top = np.quantile(values, [0.25, 0.75, 0.99], method="higher")
    return float(max(upper + 1.5 * (upper - lower), top * (1 + 1e-4)))
