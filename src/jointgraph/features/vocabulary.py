"""Tell the texts that have many new words. tf-idf drops those, and the rest may look ordinary."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.feature_extraction.text import HashingVectorizer

from jointgraph.arrays import Indices, Mask, Vector
from jointgraph.stored_keys import stored_as

LEAST_UNKNOWN_WORDS = 1 / 3
"""A text with a smaller share of new words is never unfamiliar, however rare they are."""


@stored_as("known", "most_unknown")
@dataclass(frozen=True)
class Vocabulary:
    known: Indices
    """The hashes of the words that two or more texts have."""
    most_unknown: float

    @classmethod
    def fit(cls, texts: Sequence[str]) -> Self:
        words = _words(texts)
        known = np.flatnonzero(np.bincount(words.indices) > 1).astype(np.int32)
        return cls(known, max(outlier_fence(_unknown_share(words, known)), LEAST_UNKNOWN_WORDS))

    def unfamiliar(self, texts: Sequence[str]) -> Mask:
        return _unknown_share(_words(texts), self.known) > self.most_unknown


def outlier_fence(values: Vector) -> float:
    """Return Tukey's fence for outliers, raised where it would shut out over 1% of the values."""
    lower, upper, top = np.quantile(values, [0.25, 0.75, 0.99], method="higher")
    return float(max(upper + 1.5 * (upper - lower), top * (1 + 1e-4)))


def _words(texts: Sequence[str]) -> Any:
    return HashingVectorizer(binary=True, norm=None, strip_accents="unicode").transform(texts)


def _unknown_share(words: Any, known: Indices) -> Vector:
    counts = np.diff(words.indptr)
    return (counts - np.diff(words[:, known].indptr)) / np.maximum(counts, 1)
