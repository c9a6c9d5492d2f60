"""Tf-idf of words, reduced by SVD, at unit length.

Saved models of format 1 and the adaptation study rely on it as it is. `ngrams` is more accurate.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from jointgraph.arrays import Matrix, unit_rows
from jointgraph.errors import InputError
from jointgraph.features.marks import MARKS
from jointgraph.features.principal import randomized_svd
from jointgraph.features.words import term_counts, words_of
from jointgraph.stored_keys import stored_as

DIMENSIONS = 100
MAX_TERMS = 30_000
SHORT_TEXT = 300
"""Up to this mean length in characters, pairs of words count too. On longer texts they hurt."""

# Chinese, Japanese and Thai are written without spaces, so there each character is a token.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_LETTER = rf"[^\W_{_UNSPACED}]"
_TOKEN = re.compile(rf"[{_UNSPACED}]|{_LETTER}(?:{_LETTER}|[{MARKS}]){{0,39}}")


@stored_as("terms", "projection")
@dataclass(frozen=True)
class Tfidf:
    terms: list[str]
    projection: Matrix
    """terms × dimensions: the SVD's directions, each row times its term's idf."""

    @classmethod
    def fit(cls, texts: Sequence[str], dimensions: int = DIMENSIONS) -> tuple[Self, Matrix]:
        """Return the featuriser, and the features of `texts`."""
        from sklearn.feature_extraction.text import TfidfTransformer

        pairs = sum(map(len, texts)) <= SHORT_TEXT * len(texts)
        counts, terms = term_counts(words_of(text, _TOKEN, pairs) for text in texts)
        if not terms:
            raise InputError(f"None of the {len(texts):,} texts holds a word.")
        # A term in a single text links nothing. Ties go by the alphabet, on every machine.
        frequency = np.bincount(counts.indices, minlength=counts.shape[1])
        enough = np.count_nonzero(frequency > 1) or len(frequency)
        kept = np.argsort(-frequency, kind="stable")[: min(enough, MAX_TERMS)]
        counts = counts[:, kept]
        weigher = TfidfTransformer(sublinear_tf=True)
        weighted = weigher.fit_transform(counts)
        _, strengths, directions = randomized_svd(
            weighted, min(dimensions, *weighted.shape), n_iter=4, random_state=0
        )
        projection = (directions[strengths > 1e-4 * strengths[0]] * weigher.idf_).T
        fitted = cls([terms[i] for i in kept], projection.astype(np.float32))
        return fitted, fitted._project(counts)

    def transform(self, texts: Sequence[str]) -> Matrix:
        """Return unit rows, and zeros for a text with no known term."""
        pairs = any(" " in term for term in self.terms)
        counts, _ = term_counts((words_of(text, _TOKEN, pairs) for text in texts), self.terms)
        return self._project(counts)

    def _project(self, counts: Any) -> Matrix:
        damped = counts.sorted_indices()
        damped.data = 1 + np.log(damped.data)
        return unit_rows(damped @ self.projection)


def tfidf(texts: Sequence[str], dimensions: int = DIMENSIONS) -> Matrix:
    """Return n × at most `dimensions` features of the texts."""
    return Tfidf.fit(texts, dimensions)[1]
