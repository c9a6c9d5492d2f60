import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.neighbors import NeighborhoodComponentsAnalysis

from jointgraph.classifiers.logistic import logistic_regression
from jointgraph.classifiers.self_training import self_training
from jointgraph.classifiers.spreading import spread_labels
from jointgraph.data.splits import per_class
from jointgraph.errors import InputError
from jointgraph.graphs.knn import knn_graph
from jointgraph.methods.memo import Memo
from jointgraph.methods.nca import nca_knn

LABELS = np.repeat([0, 1, -1, 2], [9, 30, 4, 12])
CLASSES = ["a", "b", "c"]


def accuracy(scores, truth):
    return np.mean(scores.argmax(axis=1) == truth)


@given(st.integers(0, 1000), st.integers(1, 7))
def test_per_class_spends_exactly_its_budget(seed, count):
    split = per_class(LABELS, CLASSES, seed, count)
    assert np.bincount(LABELS[split.train]).tolist() == [count] * 3
    assert len(split.validation) == 0
    assert sorted([*split.train, *split.test]) == np.flatnonzero(LABELS >= 0).tolist()
    assert set(split.train) < set(per_class(LABELS, CLASSES, seed, count + 1).train)


@pytest.mark.parametrize(("count", "message"), [(9, "'a' has 9"), (0, "from 1"), (1.5, "whole")])
def test_per_class_refuses_impossible_counts(count, message):
    with pytest.raises(InputError, match=message):
        per_class(LABELS, CLASSES, 0, count)


def test_self_training_corrects_a_tilted_boundary():
    truth = np.arange(400) % 2
    X = np.random.default_rng(0).normal(size=(400, 2)) + np.outer(2 * truth - 1, [2.5, 0])
    X[:2] = [[-1.5, -2.5], [1.5, 2.5]]
    y = np.where(np.arange(400) < 2, truth, -1)
    assert accuracy(logistic_regression(X, y, C=1), truth) < 0.93
    assert accuracy(self_training(X, y, C=1, threshold=0.75), truth) > 0.97


def noisy():
    truth = np.arange(300) % 2
    X = np.random.default_rng(0).normal(size=(300, 8)) * 4
    X[:, 0] = X[:, 0] / 16 + 2 * truth
    return X, truth, np.where(np.arange(300) < 100, truth, -1)


def test_nca_repairs_a_graph_that_noise_dominates():
    X, truth, y = noisy()
    learned = nca_knn(X, y, Memo(), k=8, spread=1, iterations=20, neighbors=10)
    by_default = NeighborhoodComponentsAnalysis().fit(X[:100], y[:100]).transform(X)
    plain, theirs, ours = (
        accuracy(spread_labels(graph, y), truth)
        for graph in (knn_graph(X, 10), knn_graph(by_default, 10), learned.graph)
    )
    assert ours > plain + 0.15
    assert ours >= theirs


def test_nca_keeps_the_input_with_one_label_a_class(caplog):
    X, _, y = noisy()
    y[2:] = -1
    kept = nca_knn(X, y, Memo(), k=2, spread=10, iterations=20, neighbors=10)
    assert (kept.graph != knn_graph(X, 10)).nnz == 0
    assert "keeps the input representation" in caplog.text
