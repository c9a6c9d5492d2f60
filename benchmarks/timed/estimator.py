"""Fits of `JointGraphClassifier` with its defaults. The imports are not timed."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import workloads

from timed.sides import Row, row, script

PEERS = {
    "poisson": "graphlearning's Poisson learning",
    "spreading": "scikit-learn's LabelSpreading",
    "gcn": "PyTorch Geometric's GCN",
}
SOURCES = 100


def fit(name: str, model: str = "default", /, **arrays: Any) -> Any:
    np.savez(f"{name}.npz", **arrays)
    return partial(script, "fit_once.py", model, f"{name}.npz")


def beside_peer(work: str, peer: str, runs: int, **data: Any) -> Row:
    return row(work, fit("a", **data), PEERS[peer], fit("b", peer, **data), runs)


def rows() -> Iterator[Row]:
    X, y = workloads.clusters(1000, 64)
    small: Row = {"X": X, "y": y, "known": workloads.with_labels_per_class(y, 5)}
    yield row("1,000 × 64, the first fit after an installation", fit("a", **small), runs=1)
    for peer in "spreading", "poisson":
        yield beside_peer("1,000 × 64, 50 labels", peer, 3, **small)
    X, y, known = workloads.clinc150()  # on which Poisson learning does not end in 4 minutes
    yield beside_peer("CLINC150, 19,500 × 384, 750 labels", "spreading", 1, X=X, y=y, known=known)
    X, y = workloads.fashion_mnist()
    known = workloads.with_labels_per_class(y, 5)
    yield beside_peer("Fashion-MNIST, 70,000 × 784, 50 labels", "poisson", 1, X=X, y=y, known=known)
    for name in "pubmed", "photo":
        X, y, known, graph = workloads.network(name)
        work = f"{name.title()} with its graph"
        yield beside_peer(work, "gcn", 1, X=X, y=y, known=known, graph=graph)

    X, y = workloads.clusters(10_000, 384, classes=50)
    rng, known = np.random.default_rng(0), workloads.with_labels_per_class(y, 10)
    plain, shape = fit("b", X=X, y=y, known=known), (len(y), SOURCES)
    hints = np.where(rng.random(shape) < 0.6, y[:, None], rng.integers(50, size=shape))
    hinted = fit("a", X=X, y=y, known=known, hints=hints)
    yield row(f"10,000 × 384, 50 classes, {SOURCES} sources of hints", hinted, "no hints", plain, 1)
    tags = np.eye(50, dtype=int)[y] | (rng.random((len(y), 50)) < 1 / 50)
    tagged = fit("a", X=X, known=np.where(known[:, None] < 0, -1, tags))
    yield row("10,000 × 384, 50 tags", tagged, "50 classes", plain, 1)

    for work, edges in ("a million × 64, 1% labeled", 0), ("the same with 10 million edges", 10):
        sides = []
        for n in 1_000_000, 100_000:
            X, y = workloads.clusters(n, 64)
            given: Row = {"graph": workloads.planted_edges(y, edges * n)} if edges else {}
            sides.append(fit(str(n), X=X, y=y, known=workloads.with_few_labels(y, 0.01), **given))
        yield row(work, sides[0], "a tenth as many", sides[1], runs=1)
