"""The paper's text features: the mean of a text's word vectors."""

import logging
import re
import unicodedata
from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np

from jointgraph.arrays import Matrix
from jointgraph.errors import InputError
from jointgraph.features.marks import MARKS, UNSPACED
from jointgraph.features.vector_files import read_vectors

log = logging.getLogger(__name__)

# Letters of any alphabet, so that other languages' vectors work too; on ASCII it is [A-Za-z]+.
_TOKEN = re.compile(rf"[^\W\d_]+(?:[{MARKS}]+[^\W\d_]*)*(?:'[a-z]+)?|\d+")
_SEGMENT = (
    "Text that is written without spaces needs segmenting: put spaces between its words, as "
    "jieba does for Chinese, or leave out --vectors."
)
_OTHER_LANGUAGE = "Use vectors for the texts' language."


def tokenize(text: str) -> list[str]:
    return _TOKEN.findall(unicodedata.normalize("NFC", text).replace("’", "'"))


def embed_texts(texts: Sequence[str], path: Path) -> Matrix:
    """Return each text's mean word vector (n × d, float32), from the vectors file at `path`.

    A token is looked up as written, then in lower case, and skipped if neither is there.
    A text with no known word gets zeros.
    """
    means = mean_vectors(texts, path)
    if len(texts) and not means.any():
        hint = _SEGMENT if _needs_segmenting(texts, texts) else _OTHER_LANGUAGE
        raise InputError(f"{path} has a vector for no word of the {len(texts):,} texts. {hint}")
    return means


def mean_vectors(texts: Sequence[str], path: Path) -> Matrix:
    """Do as `embed_texts`, but accept texts of which none has a known word."""
    tokenized = [tokenize(text) for text in texts]
    distinct = {token for tokens in tokenized for token in tokens}
    words, weights = read_vectors(path, distinct | {token.lower() for token in distinct})
    positions = {word: position for position, word in enumerate(words)}

    means = np.zeros((len(texts), weights.shape[1]), dtype=np.float32)
    known_counts = np.zeros(len(texts), dtype=int)
    for row, tokens in enumerate(tokenized):
        spellings = (token if token in positions else token.lower() for token in tokens)
        if known := [positions[word] for word in spellings if word in positions]:
            means[row], known_counts[row] = weights[known].mean(axis=0), len(known)
    if _needs_segmenting([token for token in distinct if token not in positions], distinct):
        log.warning("Word vectors miss most of the text. %s", _SEGMENT)
    total = sum(map(len, tokenized))
    log.info(
        "%s covers %.1f%% of %d tokens; %d of %d texts have no known word",
        Path(path).name,
        100 * known_counts.sum() / max(total, 1),
        total,
        np.count_nonzero(known_counts == 0),
        len(texts),
    )
    return means


def _needs_segmenting(unknown: Collection[str], whole: Collection[str]) -> bool:
    """Tell whether most of the text is unknown runs of an unspaced script, too long to be words."""
    runs = re.findall(f"[{UNSPACED}]{{4,}}", " ".join(unknown))
    return sum(map(len, runs)) > sum(map(len, whole)) / 2
