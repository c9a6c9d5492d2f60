"""The data that the speed benchmarks run on: each function returns features and classes."""

import os
import re
from collections.abc import Callable
from functools import wraps
from pathlib import Path

import numpy as np

from jointgraph.arrays import Labels, Matrix
from jointgraph.files import read_arrays, write_arrays

CACHE = Path(__file__).parent.parent / "results" / "benchmark-data"
Data = tuple[Matrix, Labels]


def digits() -> Data:
    from sklearn.datasets import load_digits

    return load_digits(return_X_y=True)


def clusters(n: int, d: int, seed: int = 0) -> Data:
    """Return 10 classes of 3 overlapping clusters in 12 dimensions, bent into d, with noise."""
    rng = np.random.default_rng(seed)
    centres, bend = 1.1 * rng.normal(size=(30, 12)), rng.normal(size=(12, d)) / 5
    cluster = rng.integers(30, size=n)
    X = (centres[cluster] + rng.normal(size=(n, 12))).astype(np.float32) @ bend.astype(np.float32)
    np.tanh(X, out=X)
    X += 0.3 * rng.standard_normal((n, d), dtype=np.float32)
    return X, cluster % 10


def _embedded(select: Callable[[list[tuple[str, str]]], list[tuple[str, str]]]) -> Callable:
    """Turn a choice of (newsgroup, text) pairs into cached mean word vectors."""

    @wraps(select)
    def load() -> Data:
        cached = CACHE / f"{select.__name__}.npz"
        if not cached.exists():
            from jointgraph.data.corpora import posts as read_posts
            from jointgraph.features.word_vectors import embed_texts

            if "JOINTGRAPH_DATA_DIR" not in os.environ:
                raise SystemExit(
                    "Set JOINTGRAPH_DATA_DIR to a folder with 20news-bydate.tar.gz and "
                    "word2vec_sample.zip."
                )
            folder = Path(os.environ["JOINTGRAPH_DATA_DIR"])
            corpus = sorted(read_posts(folder / "20news-bydate.tar.gz"))
            groups, texts = zip(*select([(group, text) for group, _, text in corpus]), strict=True)
            X = embed_texts(texts, folder / "word2vec_sample.zip")
            write_arrays(cached, {"X": X, "y": np.unique(groups, return_inverse=True)[1]})
        arrays = read_arrays(cached)
        return arrays["X"], arrays["y"]

    return load


@_embedded
def posts(corpus: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """All 18,846 newsgroup posts, in 20 classes."""
    return corpus


@_embedded
def sports(corpus: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """The paper's 1,993 posts on baseball and hockey."""
    return [(group, text) for group, text in corpus if group.startswith("rec.sport")]


@_embedded
def lines(corpus: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """100,000 distinct body lines of 8 words or more, shuffled; the class is the post's group."""
    distinct = {}
    for group, text in corpus:
        for line in text.partition("\n\n")[2].splitlines():
            words = re.findall(r"[A-Za-z']{2,}", line)
            if len(words) >= 8:
                distinct.setdefault(" ".join(words), group)
    pairs = [(group, line) for line, group in distinct.items()]
    return [pairs[i] for i in np.random.default_rng(0).permutation(len(pairs))[:100_000]]


def principal(X: Matrix, d: int) -> Matrix:
    """Return X on its first d principal directions."""
    centred = X - X.mean(axis=0)
    return centred @ np.linalg.eigh(centred.T @ centred)[1][:, -d:]


def with_few_labels(y: Labels, share: float, seed: int = 0) -> Labels:
    """Return y with -1 in all but this share of the places."""
    known = np.random.default_rng(seed).permutation(len(y)) < share * len(y)
    return np.where(known, y, -1)
