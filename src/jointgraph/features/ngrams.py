"""Text features that need no download: tf-idf of words, pairs, character n-grams and emoji."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse

from jointgraph.arrays import Mask, Matrix, unit_rows
from jointgraph.checks import check_count
from jointgraph.errors import InputError
from jointgraph.features.marks import MARKS, PICTURES
from jointgraph.features.principal import randomized_svd
from jointgraph.features.words import term_counts, words_of
from jointgraph.stored_keys import stored_as

MAX_TERMS = 10_000
"""Of words and pairs, and again of character n-grams."""
WORD_WEIGHT = 1.7
"""A word has many n-grams. Without this weight they would drown it."""
EMOJI_WEIGHT = 5.0
"""An emoji or emoticon has no n-grams. With this it counts about as much as a word with its own."""
SHORT_TEXT = 300
"""Up to this mean length in characters, pairs of words count too. On longer texts they hurt."""
FITTED_TEXTS, FITTED_CHARACTERS = 30_000, 8_000_000
"""The terms and directions of a larger collection come from a sample of this size."""
BATCH = 2_000

# Saved models rely on the rest staying as it is.
READ_CHARACTERS = 10_000
_NGRAM = "#"
# A Chinese or Japanese character is a word. Other unspaced scripts are served by their n-grams.
_IDEOGRAPHS = "\u3040-\u30ff\u3400-\u9fff"
_LETTER = rf"[^\W_{_IDEOGRAPHS}]"
_WORD = re.compile(rf"[{_IDEOGRAPHS}]|{_LETTER}(?:{_LETTER}|[{MARKS}]){{0,39}}")
_EMOJI = re.compile(
    f"[\U0001f1e6-\U0001f1ff]{{2}}|[{PICTURES}]"
    r"|(?<![^\s.,!?])(?:[:;=]['-]?[)(\]\[DPpOo/\\|*]|\(:|</?3|[-^>;]_+[-^<;]|\^\^)(?![\w/])"
    r"|(?<=[^\W\d])[:;]['-]?[)(DP/](?![\w/])"
)


@stored_as("terms", "projection")
@dataclass(frozen=True)
class Ngrams:
    terms: list[str]
    """Words, emoji, pairs with a space between, and n-grams after a #."""
    projection: Matrix
    """terms × dimensions, in half precision: the SVD's directions, with all weights folded in."""

    @classmethod
    def fit(cls, texts: Sequence[str], dimensions: int) -> Self:
        from sklearn.feature_extraction.text import TfidfTransformer
        from sklearn.preprocessing import normalize

        sample = _sample(texts)
        counts, terms = _count(sample, pairs=sum(map(len, sample)) <= SHORT_TEXT * len(sample))
        if not len(terms):
            raise InputError(f"None of the {len(texts):,} texts holds a word.")
        is_ngram = np.array([term.startswith(_NGRAM) for term in terms])
        # A term in a single text links nothing. Ties go by the alphabet, on every machine.
        frequency = np.bincount(counts.indices, minlength=len(terms))
        ranked = np.argsort(-frequency, kind="stable")[: np.count_nonzero(frequency > 1) or None]
        kept = np.concatenate([ranked[kind[ranked]][:MAX_TERMS] for kind in (~is_ngram, is_ngram)])
        counts = counts[:, kept]
        is_emoji = np.array([bool(_EMOJI.fullmatch(terms[i])) for i in kept])
        weights = np.select([is_ngram[kept], is_emoji], [1, EMOJI_WEIGHT], WORD_WEIGHT)
        weights *= TfidfTransformer().fit(counts).idf_
        weighted = normalize(counts @ sparse.diags_array(weights.astype(np.float32)))
        projection = _directions(weighted, dimensions) * weights[:, None]
        return cls([terms[i] for i in kept], projection.astype(np.float16, order="C"))

    def transform(self, texts: Sequence[str]) -> Matrix:
        """Return unit rows, and zeros for a text with no known term."""
        pairs = any(" " in term and not term.startswith(_NGRAM) for term in self.terms)
        projection = self.projection.astype(np.float32)
        features = np.empty((len(texts), projection.shape[1]), dtype=np.float32)
        for start in range(0, len(texts), BATCH):
            counts, _ = _count(texts[start : start + BATCH], pairs, self.terms)
            features[start : start + BATCH] = unit_rows(counts @ projection)
        return features


def ngrams(
    texts: Sequence[str],
    n_classes: int | None = None,
    dimensions: int | None = None,
    unseen: Mask | None = None,
) -> Matrix:
    """Return the texts' features. The `unseen` texts have no say in the terms and directions."""
    if dimensions is None:
        dimensions = dimensions_for(n_classes)
    check_count("dimensions", dimensions, least=1)
    seen = texts if unseen is None else [texts[i] for i in np.flatnonzero(~unseen).tolist()]
    return Ngrams.fit(seen, dimensions).transform(texts)


def dimensions_for(n_classes: int | None) -> int:
    """Return eight for each class, from 128 to 512, and 256 while the classes are not known."""
    return 256 if n_classes is None or n_classes < 2 else min(max(8 * n_classes, 128), 512)


def has_terms(text: str) -> bool:
    return bool(_WORD.search(text) or _EMOJI.search(text))


def _sample(texts: Sequence[str]) -> list[str]:
    texts = sorted(texts, key=str.lower)  # the sample and the SVD are random by position
    rows = np.random.default_rng(0).permutation(len(texts))[:FITTED_TEXTS]
    read = np.cumsum([min(len(texts[row]), READ_CHARACTERS) for row in rows])
    return [texts[row] for row in rows[read <= FITTED_CHARACTERS]]


def _count(texts: Sequence[str], pairs: bool, terms: list[str] | None = None) -> tuple[Any, Any]:
    """Return 1 + log of how often each text has each of the terms, or of all, and the terms.

    Each distinct word is cut into n-grams only once, which is most of the speed on long texts.
    """
    read = (text[:READ_CHARACTERS] for text in texts)
    in_texts, words = term_counts(words_of(t, _WORD, pairs) + _EMOJI.findall(t) for t in read)
    in_words, terms = term_counts(map(_terms_of, words), terms)
    counts = (in_texts @ in_words).sorted_indices()
    counts.data = 1 + np.log(counts.data)
    return counts, terms


def _terms_of(word: str) -> list[str]:
    """Return a word with its 2- to 5-grams, where a space marks each end. Others stay whole."""
    if " " in word or _EMOJI.fullmatch(word):
        return [word]
    padded = f" {word} "
    grams = (padded[i : i + n] for n in range(2, 6) for i in range(len(padded) - n + 1))
    return [word, *(_NGRAM + gram for gram in grams)]


def _directions(weighted: Any, dimensions: int) -> Matrix:
    """Return the leading right singular vectors, each times the root of its singular value.

    That favours what many texts share over spelling. The first is only the mean text, so it
    gets no more weight than the second.
    """
    _, strengths, directions = randomized_svd(
        weighted, min(dimensions, *weighted.shape), n_iter=2, random_state=0
    )
    strengths = strengths[strengths > 1e-4 * strengths[0]]
    return directions[: len(strengths)].T * np.sqrt(np.minimum(strengths, strengths[:2].min()))
