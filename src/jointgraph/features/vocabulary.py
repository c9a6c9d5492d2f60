"""Tell the texts that have many new words. tf-idf drops those, and the rest may look ordinary."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import mmh3
import numpy as np

from jointgraph.arrays import Indices, Mask, Vector
from jointgraph.features.words import counts_of, words_of
from jointgraph.stored_keys import stored_as

LEAST_UNKNOWN_WORDS = 1 / 3
"""A text with a smaller share of new words is never unfamiliar, however rare they are."""

# Saved models rely on these staying as they are.
_WORD, _HASHES = re.compile(r"\w\w+"), 2**20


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
    hashes = ([abs(mmh3.hash(word)) % _HASHES for word in words_of(t, _WORD)] for t in texts)
    return counts_of(hashes, _HASHES)


def _unknown_share(words: Any, known: Indices) -> Vector:
    counts = np.diff(words.indptr)
    return (counts - np.diff(words[:, known].indptr)) / np.maximum(counts, 1)
