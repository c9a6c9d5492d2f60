import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.semi_supervised import LabelSpreading

from jointgraph import spread_labels
from jointgraph.classifiers import shifted_cg
from jointgraph.classifiers.spreading import label_spreading
from jointgraph.errors import InputError, NotConvergedError
from jointgraph.graphs.knn import knn_graph
from jointgraph.graphs.radial import radial_graph


def sample(seed):
    X = np.random.default_rng(seed).normal(size=(60, 3))
    return X, np.where(np.arange(60) < 9, np.arange(60) % 3, -1)


def path(n):
    return sparse.diags_array([np.ones(n - 1)] * 2, offsets=[1, -1], format="csr")


@given(st.integers(0, 1000), st.floats(0.05, 0.95))
def test_equals_scikit_learn(seed, trade_off):
    X, y = sample(seed)
    W = knn_graph(X, 8)
    theirs = LabelSpreading(
        kernel=lambda *_: W.toarray(), alpha=trade_off, tol=1e-13, max_iter=5000
    ).fit(X, y)
    np.testing.assert_allclose(
        spread_labels(W, y, trade_off), theirs.label_distributions_, atol=1e-5
    )


@given(st.integers(0, 1000), st.sampled_from([1, 20, 100]))
def test_all_trade_offs_at_once_equal_the_series(seed, gamma):
    X, y = sample(seed)
    W, trade_offs = radial_graph(X, gamma), [0.5, 0.01, 0.95]
    root = np.sqrt(W.sum(axis=1))
    S, Y = W / root[:, None] / root, np.eye(3)[y] * (y >= 0)[:, None]
    for graph in (W, sparse.csr_array(W)):
        for a, ours in zip(trade_offs, label_spreading(graph, y, trade_offs), strict=True):
            F = Y
            for _ in range(1500):  # sums of positive terms are accurate even where they are tiny
                F = Y + a * S @ F
            np.testing.assert_allclose(ours, F / F.sum(axis=1, keepdims=True), atol=2e-3)


def test_a_label_wins_its_half_of_a_path_although_the_scores_underflow():
    y = np.full(600, -1)
    y[[0, -1]] = 0, 1
    np.testing.assert_array_equal(
        spread_labels(path(600), y, 0.01).argmax(axis=1), np.arange(600) >= 300
    )


def test_unreached_points_get_the_prior_and_are_counted(caplog):
    W = sparse.block_diag([path(4), path(2), sparse.csr_array((1, 1))])
    scores = spread_labels(W, [3, 7, 7, 7, -1, -1, -1])
    np.testing.assert_allclose(scores[4:], [[0.25, 0.75]] * 3)
    assert "reaches 3 of 7 points" in caplog.text


def test_the_diagonal_and_the_scale_do_not_matter_and_the_input_is_unchanged():
    X, y = sample(0)
    W = knn_graph(X, 5).toarray()
    other = 1e-9 * (W + np.eye(60))
    before = other.copy()
    np.testing.assert_allclose(spread_labels(other, y), spread_labels(W, y), atol=1e-7)
    np.testing.assert_array_equal(other, before)


@pytest.mark.parametrize(
    ("W", "y", "trade_off", "message"),
    [
        (np.ones((2, 3)), [0, 1], 0.5, "square"),
        ([[0, 1], [0, 0]], [0, 1], 0.5, "not symmetric"),
        (-path(2), [0, 1], 0.5, "negative"),
        (path(2) * np.nan, [0, 1], 0.5, "NaN"),
        (path(2), [0], 0.5, "2 points"),
        (path(2), [-1, -1], 0.5, "no labeled"),
        (path(2), ["a", "b"], 0.5, "whole numbers"),
        (path(2), [0, 1], 1.0, "between 0 and 1"),
    ],
)
def test_bad_input_names_its_cause(W, y, trade_off, message):
    with pytest.raises(InputError, match=message):
        spread_labels(W, y, trade_off)


def test_it_says_when_it_does_not_converge(monkeypatch):
    monkeypatch.setattr(shifted_cg, "MAX_ITERATIONS", 3)
    with pytest.raises(NotConvergedError, match="did not converge"):
        spread_labels(path(50), [0, 1] + [-1] * 48)
