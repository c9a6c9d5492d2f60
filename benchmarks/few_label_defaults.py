"""Choose the rivals' settings for splits that have no validation labels, on development seeds.

    python benchmarks/few_label_defaults.py results/paper

The folder is a run of the paper study, whose features are read. Each line is a setting's mean
error over the data sets: with 2, 5 and 20 labels a class, for the study few-labels, and with 5 and
20, for the study joint-plus.
"""

import logging
import sys
from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np

from jointgraph import learn_graph
from jointgraph.arrays import UNLABELED, Graph, Labels, Matrix
from jointgraph.classifiers.logistic import logistic_regression
from jointgraph.classifiers.poisson import poisson_learning
from jointgraph.classifiers.self_training import self_training
from jointgraph.classifiers.spreading import label_spreading
from jointgraph.data.digits import digits
from jointgraph.data.splits import per_class
from jointgraph.files import read_arrays
from jointgraph.graphs.knn import knn_graph
from jointgraph.methods.memo import Memo
from jointgraph.methods.nca import nca_knn

SEEDS, COUNTS, TRADE_OFFS = (100, 101), (2, 5, 20), (0.8, 0.95, 0.99)


def datasets(run: Path) -> Iterator[tuple[Matrix, Labels]]:
    for name in "comp", "rel", "sports", "trec":
        X = read_arrays(run / "features" / name / "word2vec.npz")["X"].astype(float)
        yield X, read_arrays(run / "data" / name / "labels.npz")["labels"]
    images = digits()
    yield np.asarray(images.inputs), images.labels


def scores(X: Matrix, y: Labels, graphs: dict[str, Graph]) -> Iterator[tuple[str, Matrix]]:
    for C in 0.03, 0.3, 3, 30, 300, 3000:
        yield f"logreg C={C}", logistic_regression(X, y, C)
        yield f"self-training C={C}", self_training(X, y, C, threshold=0.9)
    memo = Memo()
    learned = {
        f"nca-knn iterations={n}": nca_knn(X, y, memo, k=64, spread=10, iterations=n, neighbors=20)
        for n in (3, 10, 30)
    }
    for name, graph in (graphs | {name: nca.graph for name, nca in learned.items()}).items():
        yield f"{name} poisson", poisson_learning(graph, y)
        for value, spread in zip(TRADE_OFFS, label_spreading(graph, y, TRADE_OFFS), strict=True):
            yield f"{name} ls trade_off={value}", spread


def main(run: Path) -> None:
    logging.disable(logging.WARNING)
    errors = defaultdict(list)
    for X, truth in datasets(run):
        graphs = {f"knn k={k}": knn_graph(X, k) for k in (3, 5, 10, 20)}
        graphs |= {f"kalo degree={d}": learn_graph(X, degree=d) for d in (10, 20, 40, 80)}
        for seed, count in product(SEEDS, COUNTS):
            split = per_class(truth, list(map(str, np.unique(truth))), seed, count)
            y = np.full(len(X), UNLABELED)
            y[split.train] = truth[split.train]
            for name, found in scores(X, y, graphs):
                errors[name].append(np.mean((found.argmax(axis=1) != truth)[split.test]))
    for name in sorted(errors):
        by_count = np.reshape(errors[name], (-1, len(COUNTS)))
        print(f"{by_count.mean():.4f}  {by_count[:, 1:].mean():.4f}  {name}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
