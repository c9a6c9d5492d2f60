"""The data that the speed benchmarks run on: each function returns features and classes."""

import gzip
import os
import re
from collections.abc import Callable
from functools import wraps
from pathlib import Path

import numpy as np
import yaml

from jointgraph.arrays import Labels, Matrix
from jointgraph.data.splits import only, per_class
from jointgraph.files import read_arrays, write_arrays

ROOT = Path(__file__).parent.parent
CACHE = ROOT / "results" / "benchmark-data"
FASHION = Path("/usr/share/datasets/fashion-mnist")
Data = tuple[Matrix, Labels]


def digits() -> Data:
    from sklearn.datasets import load_digits

    return load_digits(return_X_y=True)


def clusters(n: int, d: int, seed: int = 0, classes: int = 10) -> Data:
    """Return classes of 3 overlapping clusters in 12 dimensions, bent into d, with noise."""
    rng = np.random.default_rng(seed)
    centres, bend = 1.1 * rng.normal(size=(3 * classes, 12)), rng.normal(size=(12, d)) / 5
    cluster = rng.integers(3 * classes, size=n)
    X = (centres[cluster] + rng.normal(size=(n, 12))).astype(np.float32) @ bend.astype(np.float32)
    np.tanh(X, out=X)
    X += 0.3 * rng.standard_normal((n, d), dtype=np.float32)
    return X, cluster % classes


def fashion_mnist() -> Data:
    """Return Zalando's 70,000 images, from Debian's package."""
    if not FASHION.exists():
        raise SystemExit(f"{FASHION} is missing. Run: apt-get install dataset-fashion-mnist")

    def read(kind: str, header: int) -> Labels:
        files = [FASHION / f"{part}-{kind}-ubyte.gz" for part in ("train", "t10k")]
        content = b"".join(gzip.decompress(file.read_bytes())[header:] for file in files)
        return np.frombuffer(content, np.uint8)

    pixels = read("images-idx3", 16).reshape(-1, 784)
    return pixels / np.float32(255), read("labels-idx1", 8).astype(int)


def clinc150(classes: int = 150, scored: str = "test") -> tuple[Matrix, Labels, Labels]:
    """Return MiniLM's features, the classes of the scored rows, and the official 5 labels each."""
    cached = CACHE / f"clinc150-{classes}-{scored}.npz"
    if not cached.exists():
        from jointgraph.data.intents import intents
        from jointgraph.data.official_splits import official
        from jointgraph.data.sources import copy_source
        from jointgraph.features.encoders import sentence_embeddings

        catalog = yaml.safe_load((ROOT / "workflow/catalog/benchmarks.yaml").read_text())["catalog"]
        CACHE.mkdir(parents=True, exist_ok=True)
        copy_source(catalog["sources"]["clinc150"], CACHE / "clinc150.zip", data_dir(), None)
        data = intents(CACHE / "clinc150.zip", scored)
        split = official(data.official_splits, 0, "5-shot")
        rows = np.flatnonzero(data.labels < classes)
        encoder = catalog["features"]["minilm-sentence"]["settings"] | {"device": None}
        X = sentence_embeddings([data.inputs[row] for row in rows], **encoder)
        y, known = (only(data.labels, part)[rows] for part in (split.test, split.train))
        write_arrays(cached, {"X": X, "y": y, "known": known})
    arrays = read_arrays(cached)
    return arrays["X"], arrays["y"], arrays["known"]


def data_dir() -> Path | None:
    folder = os.environ.get("JOINTGRAPH_DATA_DIR")
    return Path(folder).resolve() if folder else None


def _embedded(select: Callable[[list[tuple[str, str]]], list[tuple[str, str]]]) -> Callable:
    """Turn a choice of (newsgroup, text) pairs into cached mean word vectors."""

    @wraps(select)
    def load() -> Data:
        cached = CACHE / f"{select.__name__}.npz"
        if not cached.exists():
            from jointgraph.data.corpora import posts as read_posts
            from jointgraph.features.word_vectors import embed_texts

            if (folder := data_dir()) is None:
                raise SystemExit(
                    "Set JOINTGRAPH_DATA_DIR to a folder with 20news-bydate.tar.gz and "
                    "word2vec_sample.zip."
                )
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
    distinct: dict[str, str] = {}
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


def with_labels_per_class(y: Labels, count: int, seed: int = 0) -> Labels:
    """Return y with -1 in all but `count` places of each class."""
    return only(y, per_class(y, list(map(str, np.unique(y))), seed, count).train)
