"""Find and count the words of texts.

The results are those of scikit-learn's vectorizers, whose import takes longer than a prediction.
"""

import re
import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Iterable
from itertools import count, filterfalse, pairwise, repeat
from typing import Any

import numpy as np
from scipy import sparse


def words_of(text: str, word: re.Pattern[str], pairs: bool = False) -> list[str]:
    """Return the words in lower case and without accents, and then any pairs of them."""
    if not (text := text.lower()).isascii():
        text = "".join(filterfalse(unicodedata.combining, unicodedata.normalize("NFKD", text)))
    words = word.findall(text)
    return [*words, *map(" ".join, pairwise(words))] if pairs else words


def term_counts(rows: Iterable[list[str]], terms: list[str] | None = None) -> tuple[Any, list[str]]:
    """Return how often each row has each term, and the terms: by default all of them, sorted."""
    if terms is not None:
        known = dict(zip(terms, count()))
        places = (map(known.get, row, repeat(len(terms))) for row in rows)
        return counts_of(places, len(terms) + 1)[:, :-1], terms
    seen = defaultdict[str, int](count().__next__)
    counts = counts_of(map(seen.__getitem__, row) for row in rows)
    terms = sorted(seen)
    return counts[:, np.array([seen[term] for term in terms], int)].sorted_indices(), terms


def counts_of(rows: Iterable[Iterable[int]], width: int | None = None) -> Any:
    """Return how often each row names each column."""
    columns, starts = array("i"), [0]
    for row in rows:
        columns.extend(row)
        starts.append(len(columns))
    indices = np.asarray(columns, np.int32)
    shape = len(starts) - 1, width or indices.max(initial=-1) + 1
    ones = np.ones(len(indices), np.float32)
    counts = sparse.csr_array((ones, indices, np.array(starts, np.int32)), shape)
    counts.sum_duplicates()
    return counts
