"""What a fit learns, chooses and reports."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.datasets import make_circles
from sklearn.linear_model import LogisticRegression

from jointgraph import JointGraphClassifier
from jointgraph.graphs.duplicates import Merged
from jointgraph.methods.committee import preparing


def fit(X, y, **arguments):
    return JointGraphClassifier(random_state=0, **arguments).fit(X, y)


@pytest.fixture(scope="module")
def fitted(digits, hide):
    X, truth = digits
    y = hide(truth[:800])
    return X[:800], y, fit(X[:800], y)


def test_attributes_agree_with_each_other(fitted):
    X, y, model = fitted
    np.testing.assert_array_equal(model.transduction_[y != -1], y[y != -1])
    np.testing.assert_allclose(model.predict_proba(X)[y == -1], model.label_distributions_[y == -1])
    np.testing.assert_array_equal(model.transform(X), model.embedding_)
    assert abs(model.graph_ - model.graph_.T).max() < 1e-12
    assert not model.graph_.diagonal().any()


def test_components_are_the_map_in_the_inputs_units(fitted):
    X, y, _ = fitted
    model = fit(X, y, method="joint")
    np.testing.assert_allclose(
        (X - X[0]) @ model.components_.T, model.embedding_ - model.embedding_[0], atol=1e-5
    )


def test_new_points_are_predicted_better_than_by_logistic_regression(fitted, digits):
    X, y, model = fitted
    new, truth = (part[800:] for part in digits)
    reference = LogisticRegression(max_iter=1000).fit(X[y != -1], y[y != -1])
    assert model.score(new, truth) > reference.score(new, truth)


def test_held_out_accuracy_is_chance_on_random_labels():
    rng = np.random.default_rng(100)
    # With as many columns as labels, a Θ that had seen the held-out labels would fit them all.
    y = np.concatenate([rng.integers(2, size=120), np.full(80, -1)])
    model = fit(rng.normal(size=(200, 120)), y)
    assert model.held_out_.rows.tolist() == list(range(120))
    assert model.held_out_.accuracy < 0.62
    assert model.label_distributions_[120:].max(axis=1).mean() < 0.65


def test_a_representation_is_learned_where_noise_hides_the_classes(hide, error):
    X, truth = make_circles(500, noise=0.05, factor=0.4, random_state=100)
    X = np.hstack([X, np.random.default_rng(100).normal(0, 0.5, (500, 8))])
    y = hide(truth, 0.3)
    model = fit(X, y)
    assert model.settings_["rounds"] >= 1
    assert error(model, y, truth) < 0.05
    weights = np.linalg.norm(model.components_, axis=0)
    assert weights[:2].min() > weights[2:].max()


def test_the_graph_decides_where_no_line_can(hide, error):
    X, truth = make_circles(400, noise=0.04, factor=0.5, random_state=100)
    for share in 0.005, 0.05:
        y = hide(truth, share)
        assert error(fit(X, y), y, truth) < 0.01


def test_large_data_is_cross_validated_on_a_sample(monkeypatch, fitted, digits, error):
    monkeypatch.setattr(preparing, "MIN_ROWS", 500)
    monkeypatch.setattr(preparing, "MAX_ROWS", 500)
    monkeypatch.setattr(preparing, "MAX_LABELED", 60)
    X, y, whole = fitted
    model, truth = fit(X, y), digits[1][:800]
    assert len(model.held_out_.rows) == 60
    np.testing.assert_array_equal(model.held_out_.labels, y[model.held_out_.rows])
    assert model.graph_.shape == (800, 800)
    errors = [error(JointGraphClassifier(random_state=s).fit(X, y), y, truth) for s in range(4)]
    assert np.mean(errors) < error(whole, y, truth) + 0.03


@given(st.lists(st.integers(-1, 4), min_size=1), st.integers(5, 20))
def test_a_sample_of_labels_has_every_class(labels, size):
    y = np.array(labels)
    rows = preparing.labeled_sample(y, size, np.random.RandomState(0))
    assert len(set(rows)) == min(size, np.sum(y != -1))
    assert set(y[rows]) == set(labels) - {-1}


@given(arrays(np.float32, (25, 3), elements=st.sampled_from([0.0, -0.0, 1.0, -1.0])))
def test_merging_finds_the_distinct_rows(rows):
    merged = Merged.of(rows)
    assert len(merged.points) == len({tuple(row) for row in rows.tolist()})
    np.testing.assert_array_equal(merged.points[merged.point], rows)
    assert merged.label_counts(np.arange(25) % 3 - 1, 2).sum(axis=0).tolist() == [8, 8]
