"""Baselines for splits without validation labels, tuned by cross-validation on their own labels."""

import logging
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

import numpy as np

from jointgraph.arrays import UNLABELED, Graph, Labels, Matrix
from jointgraph.classifiers.inputs import one_hot
from jointgraph.classifiers.labels import deal
from jointgraph.classifiers.poisson import poisson_learning
from jointgraph.classifiers.spreading import label_spreading
from jointgraph.errors import InputError
from jointgraph.graphs.distances import Metric, in_metric
from jointgraph.graphs.knn import graph_of_neighbors
from jointgraph.graphs.search.neighbors import nearest

logger = logging.getLogger(__name__)

FOLDS = 3


def knn_spreading(
    X: Matrix, y: Labels, k: Sequence[int], metric: Sequence[Metric], trade_off: Sequence[float]
) -> Matrix:
    graphs = _knn_graphs(X, k, metric)

    def classify(known: Labels) -> dict[Any, Matrix]:
        return {
            (*key, a): scores
            for key, graph in graphs.items()
            for a, scores in zip(trade_off, label_spreading(graph, known, trade_off), strict=True)
        }

    *key, a = best_setting(classify, y)
    return label_spreading(graphs[tuple(key)], y, [a])[0]


def knn_poisson(X: Matrix, y: Labels, k: Sequence[int], metric: Sequence[Metric]) -> Matrix:
    graphs = _knn_graphs(X, k, metric)
    key = best_setting(lambda known: {g: poisson_learning(graphs[g], known) for g in graphs}, y)
    return poisson_learning(graphs[key], y)


def logistic(X: Matrix, y: Labels, C: Sequence[float]) -> Matrix:
    from jointgraph.classifiers.logistic import logistic_regression

    rows = y != UNLABELED
    best = best_setting(
        lambda known: {c: logistic_regression(X[rows], known, c) for c in C}, y[rows]
    )
    return logistic_regression(X, y, best)


def best_setting(classify: Callable[[Labels], dict[Any, Matrix]], y: Labels) -> Any:
    """Return the setting that errs least on held-out labels. `classify` gives each one's scores.

    The folds are stratified. Ties go by the Brier score, as they do on validation labels.
    """
    labeled = np.flatnonzero(y != UNLABELED)
    folds = deal(y[labeled], FOLDS)
    held_out: dict[Any, Matrix] = defaultdict(lambda: np.zeros((len(y), y.max() + 1)))
    for number in range(FOLDS):
        fold, known = labeled[folds == number], y.copy()
        known[fold] = UNLABELED
        if len(set(known) - {UNLABELED}) > 1:
            for setting, scores in classify(known).items():
                held_out[setting][fold, : scores.shape[1]] = scores[fold]
    if not held_out or np.bincount(y[labeled]).max() == 1:
        raise InputError("Cross-validation needs two classes, and two labels of one of them.")

    def loss(setting: Any) -> tuple[int, float]:
        scores, truth = held_out[setting][labeled], y[labeled]
        brier = float(np.sum((scores - one_hot(truth)) ** 2))
        return int(np.sum(scores.argmax(axis=1) != truth)), round(brier, 5)

    best = min(held_out, key=loss)
    logger.info("Cross-validation chose %s.", best)
    return best


def _knn_graphs(X: Matrix, ks: Sequence[int], metrics: Sequence[Metric]) -> dict[Any, Graph]:
    neighbors = {metric: nearest(in_metric(X, metric), max(ks))[0] for metric in metrics}
    return {(k, m): graph_of_neighbors(neighbors[m][:, :k]) for k, m in product(ks, metrics)}
