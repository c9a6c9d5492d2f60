"""The data that the speed benchmarks run on: each function returns features and classes."""

import gzip
import os
import re
from pathlib import Path

import numpy as np
from joblib import Memory
from sklearn.datasets import load_digits

from jointgraph.arrays import Indices, Labels, Matrix
from jointgraph.data import corpora
from jointgraph.data.intents import intents
from jointgraph.data.networks import photo
from jointgraph.data.official_splits import official
from jointgraph.data.planetoid import planetoid
from jointgraph.data.sources import copy_source
from jointgraph.data.splits import only, per_class
from jointgraph.features.encoders import sentence_embeddings
from jointgraph.features.word_vectors import embed_texts
from jointgraph.study.planning.config_files import layered

ROOT = Path(__file__).resolve().parent.parent
CATALOG = layered(ROOT / "workflow")["catalog"]
CACHE = ROOT / "results" / "benchmark-data"
DATA_DIR = Path(folder).resolve() if (folder := os.environ.get("JOINTGRAPH_DATA_DIR")) else None
FASHION = Path("/usr/share/datasets/fashion-mnist")
Data = tuple[Matrix, Labels]

cached = Memory(CACHE, verbose=0).cache


def digits() -> Data:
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


@cached
def clinc150() -> tuple[Matrix, Labels, Labels]:
    """Return MiniLM's features, the classes of the scored rows, and the official 5 labels each."""
    data = intents(source("clinc150"), "test")
    split = official(data.official_splits, 0, "5-shot")
    encoder = CATALOG["features"]["minilm-sentence"]["settings"] | {"device": None}
    X = sentence_embeddings(list(data.inputs), **encoder)
    return X, only(data.labels, split.test), only(data.labels, split.train)


def network(name: str) -> tuple[Matrix, Labels, Labels, Indices]:
    """Return the same of Pubmed or Photo, with the training labels, and its `edge_index`."""
    if name == "photo":
        data = photo(source("amazon-photo"), source("amazon-photo-split"))
    else:
        data = planetoid(source(name), name)
    assert data.graph is not None
    split = official(data.official_splits, 0, next(iter(data.official_splits)))
    scored, known = only(data.labels, split.test), only(data.labels, split.train)
    return np.asarray(data.inputs), scored, known, np.array(data.graph.nonzero())


def planted_edges(y: Labels, count: int, seed: int = 0) -> Indices:
    """Return an `edge_index`. Half of the edges stay within a class, and half lead anywhere."""
    rng, by_class, sizes = np.random.default_rng(seed), np.argsort(y), np.bincount(y)
    edges = rng.integers(len(y), size=(2, count))
    classes = y[edges[0, ::2]]
    edges[1, ::2] = by_class[np.cumsum(sizes)[classes] - 1 - rng.integers(sizes[classes])]
    return edges


def source(name: str) -> Path:
    entry = CATALOG["sources"][name]
    copy_source(entry, CACHE / entry["file"], DATA_DIR, None)
    return CACHE / entry["file"]


def corpus() -> list[tuple[str, str]]:
    return [(group, text) for group, _, text in sorted(corpora.posts(source("20news")))]


def _embedded(pairs: list[tuple[str, str]]) -> Data:
    """Turn (newsgroup, text) pairs into mean word vectors."""
    groups, texts = zip(*pairs, strict=True)
    return embed_texts(texts, source("word2vec-sample")), np.unique(groups, return_inverse=True)[1]


@cached
def posts() -> Data:
    """All 18,846 newsgroup posts, in 20 classes."""
    return _embedded(corpus())


@cached
def sports() -> Data:
    """The paper's 1,993 posts on baseball and hockey."""
    return _embedded([(group, text) for group, text in corpus() if group.startswith("rec.sport")])


@cached
def lines() -> Data:
    """100,000 distinct body lines of 8 words or more, shuffled; the class is the post's group."""
    distinct: dict[str, str] = {}
    for group, text in corpus():
        for line in text.partition("\n\n")[2].splitlines():
            words = re.findall(r"[A-Za-z']{2,}", line)
            if len(words) >= 8:
                distinct.setdefault(" ".join(words), group)
    pairs = [(group, line) for line, group in distinct.items()]
    return _embedded([pairs[i] for i in np.random.default_rng(0).permutation(len(pairs))[:100_000]])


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


def passages(count: int, words: int) -> list[tuple[str, str]]:
    """Return passages from the newsgroups, each with its hierarchy, such as sci, as its class."""
    found = {}
    for group, post in corpus():
        body = re.findall(r"[A-Za-z']{2,}", post.partition("\n\n")[2])
        for end in range(words, len(body), words):
            found[" ".join(body[end - words : end])] = group.partition(".")[0]
    pairs = [*found.items()]
    return [pairs[i] for i in np.random.default_rng(0).permutation(len(pairs))[:count]]
