"""Inputs on which users of other graph-based tools have reported failures."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.datasets import load_wine, make_blobs, make_classification, make_moons
from sklearn.feature_extraction.text import TfidfVectorizer

from jointgraph import JointGraphClassifier, spread_labels
from jointgraph.errors import InputError
from jointgraph.graphs.knn import knn_graph

pytestmark = pytest.mark.slow


def fit(X, y, **arguments):
    return JointGraphClassifier(random_state=0, **arguments).fit(X, y)


def assert_probabilities(P):
    assert np.isfinite(P).all()
    assert P.min() >= 0
    np.testing.assert_allclose(P.sum(axis=1), 1)


@pytest.fixture(scope="module")
def some_digits(digits, hide):
    X, truth = (part[:500] for part in digits)
    y = hide(truth)
    return X, y, truth, fit(X, y)


@pytest.mark.parametrize("gap", [1e2, 1e6])
def test_a_far_group_without_labels_is_flagged_and_counted(hide, gap):
    near, truth = make_moons(200, noise=0.05, random_state=100)
    X = np.vstack([near, near[:150] + gap])
    y = np.concatenate([hide(truth), np.full(150, -1)])
    with pytest.warns(UserWarning, match="No label reaches 150 of the 350 rows"):
        model = fit(X, y)
    assert_probabilities(model.label_distributions_)
    assert model.unreached_.tolist() == [False] * 200 + [True] * 150
    assert np.mean(model.transduction_[:200] == truth) > 0.95
    assert model.label_distributions_[200:].max() < 0.9


@pytest.mark.parametrize("distance", [1e6, -1e30, 1.7e308])
def test_a_far_new_point_gets_probabilities(some_digits, distance):
    X, _, _, model = some_digits
    assert_probabilities(model.predict_proba(X[:3] + distance))
    assert np.isfinite(model.transform(X[:3] + distance)).all()


@pytest.mark.parametrize(
    ("factor", "shift"), [(1e6, 0), (1e-6, 0), (1, 1e6), (1e200, 0), (1e-200, 0)]
)
def test_units_do_not_change_the_predictions(some_digits, digits, factor, shift):
    X, y, _, model = some_digits
    moved, new = fit(X * factor + shift, y), digits[0][500:700]
    np.testing.assert_array_equal(moved.transduction_, model.transduction_)
    np.testing.assert_array_equal(moved.predict(new * factor + shift), model.predict(new))


@pytest.mark.parametrize("marker", [None, np.nan, -1, "-1", pd.NA])
@pytest.mark.parametrize("container", [list, pd.Series])
def test_string_labels_with_any_marker(blobs, marker, container):
    X, y, truth = blobs
    names = np.array(["ant", "bee", "cat"])
    model = fit(X, container([marker if label == -1 else str(names[label]) for label in y]))
    assert model.classes_.tolist() == ["ant", "bee", "cat"]
    assert model.transduction_.tolist() == names[truth].tolist()


def test_minus_one_and_plus_one_are_two_classes(blobs):
    X, _, truth = blobs
    y = np.where(truth == 0, -1, 1)
    with pytest.warns(UserWarning, match="two classes.*unlabeled="):
        model = fit(X, y)
    assert model.classes_.tolist() == [-1, 1]
    assert model.score(X[y == -1], y[y == -1]) == 1


def test_one_class_or_no_label_is_a_plain_error(blobs):
    X, y, _ = blobs
    with pytest.raises(InputError, match="only one class, 2"):
        fit(X, np.where(y == 2, 2, -1))
    with pytest.raises(InputError, match="no labels: all 120 rows"):
        fit(X, np.full(120, -1))


@pytest.mark.parametrize("n", [2, 3, 4, 7, 12])
def test_fewer_rows_than_neighbours(n):
    truth = np.arange(n) % 2
    X = 10.0 * truth[:, None] + np.random.default_rng(n).normal(size=(n, 2))
    model = fit(X, np.where(np.arange(n) < 2, truth, -1))
    np.testing.assert_array_equal(model.transduction_, truth)
    np.testing.assert_array_equal(model.predict(X + 0.01), truth)
    assert model.held_out_ is None


@pytest.mark.parametrize("classes", [2, 3])
def test_a_class_with_one_label(blobs, classes):
    X, y, truth = (part[blobs[2] < classes] for part in blobs)
    y[truth == 1] = 1
    y[np.flatnonzero(y == 0)[1:]] = -1
    model = fit(X, y)
    assert np.mean(model.transduction_ == truth) > 0.95
    # While its only label is held out, the class cannot be predicted.
    assert model.held_out_.balanced_accuracy == pytest.approx(1 - 1 / classes)


def test_a_class_fifty_times_rarer_is_found(digits, hide):
    X, digit = digits
    recalls = []
    for seed in range(3):
        eights = np.random.default_rng(seed).permutation(np.flatnonzero(digit == 8))
        rows = np.concatenate([eights[:32], np.flatnonzero(digit != 8)])
        truth = (digit[rows] == 8).astype(int)
        y = hide(truth, seed=seed)
        model = fit(X[rows], y)
        recalls.append(model.transduction_[(truth == 1) & (y == -1)].mean())
        assert model.transduction_[truth == 0].mean() < 0.05
        assert "balanced_accuracy" in repr(model.held_out_)
    assert np.mean(recalls) >= 0.6


def test_identical_rows_and_constant_columns(some_digits, error):
    X, y, truth, clean = some_digits
    padded = np.column_stack([np.vstack([X, np.tile(X[:1], (250, 1))]), np.full(750, 0.1)])
    model = fit(padded, np.concatenate([y, np.full(250, -1)]))
    assert model.graph_.shape == (750, 750)
    assert model.graph_.nnz < 1.5 * clean.graph_.nnz
    assert np.ptp(model.label_distributions_[500:], axis=0).max() == 0
    assert np.mean((model.transduction_[:500] != truth)[y == -1]) <= error(clean, y, truth) + 0.02


def test_tied_integers_keep_the_edges_linear(hide, error):
    X = np.random.default_rng(100).integers(3, size=(6000, 4))
    truth = (X[:, 0] > 0).astype(int)
    y = hide(truth)
    model = fit(X, y)
    assert model.graph_.nnz < 5 * len(X)
    assert error(model, y, truth) == 0


def test_sparse_texts_of_which_some_are_empty(hide):
    rng = np.random.default_rng(100)
    truth = np.arange(300) % 2
    texts = [
        " ".join([*(f"t{topic}w{w}" for w in rng.integers(30, size=4)), *map(str, noise)])
        for topic, noise in zip(truth, rng.integers(10, 9000, size=(300, 8)), strict=True)
    ]
    X = TfidfVectorizer().fit_transform([""] * 100 + texts[100:])
    assert X.shape[1] > 1024
    model = fit(X, hide(truth))
    assert model.graph_.nnz < 40 * 300
    assert np.mean(model.transduction_[100:] == truth[100:]) > 0.9
    assert_probabilities(model.predict_proba(X[:2]))
    np.testing.assert_allclose(model.predict_proba(X.toarray()), model.predict_proba(X), atol=1e-4)


def test_one_wild_cell_costs_under_two_points(some_digits, error):
    X, y, truth, clean = some_digits
    for row in np.flatnonzero(y == -1)[0], np.flatnonzero(y != -1)[0]:
        dirty = X.copy()
        dirty[row, 20] = 99999
        assert error(fit(dirty, y), y, truth) <= error(clean, y, truth) + 0.02


def test_clusters_that_differ_a_hundredfold_in_spread(hide, error):
    centres = [[0, 0, 0], [0.06, 0, 0], [5, 0, 0], [0, 5, 0]]
    X, truth = make_blobs(800, centers=centres, cluster_std=[0.01, 0.01, 1, 1], random_state=100)
    y = hide(truth)
    model = fit(X, y)
    plain = spread_labels(knn_graph(X, 10), y).argmax(axis=1)
    assert error(model, y, truth) <= np.mean((plain != truth)[y == -1]) + 0.02
    assert model.graph_.nnz < 30 * len(X)


def test_columns_on_different_scales_are_standardised(hide, error):
    X, truth = load_wine(return_X_y=True)
    y = hide(truth)
    model = fit(X, y)
    assert model.settings_["standardised"]
    assert error(model, y, truth) < 0.1


def test_faint_noise_columns_are_not_magnified(hide, error):
    X, truth = make_moons(300, noise=0.05, random_state=100)
    y = hide(truth)
    model = fit(np.hstack([X, np.random.default_rng(0).normal(0, 0.01, (300, 30))]), y)
    assert not model.settings_["standardised"]
    assert error(model, y, truth) < 0.02


@pytest.mark.parametrize(("value", "word"), [(np.nan, "NaN"), (-np.inf, "infinity")])
def test_a_value_that_is_not_finite_is_located(blobs, value, word):
    X, y, _ = blobs
    model = fit(X, y)
    X[7, 3] = value
    with pytest.raises(InputError, match=f"Column 'd' of X holds {word} in row 7"):
        fit(pd.DataFrame(X, columns=list("abcde")), y)
    for table in X, sparse.csc_matrix(X):
        with pytest.raises(InputError, match=f"Column 3 of X holds {word} in row 7"):
            model.predict(table)


def test_many_labels_need_no_labeled_by_labeled_array():
    X, y = make_classification(9000, 27, n_informative=10, random_state=100)
    tracemalloc.start()
    try:
        model = fit(X, y)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 9000**2 * 2  # half of such an array in float32
    assert model.held_out_.accuracy > 0.9


@pytest.mark.parametrize("class_weight", ["auto", None])
def test_labels_that_are_mostly_copies_decide_further_copies(class_weight):
    y = np.repeat([0, 1], [280, 3])
    assert fit(y[:, None], y, class_weight=class_weight).predict([[0], [1]]).tolist() == [0, 1]
