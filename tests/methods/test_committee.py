"""How experts are judged and weighed."""

import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax
from sklearn.datasets import load_digits, make_classification
from sklearn.linear_model import Ridge

from jointgraph import JointGraphClassifier
from jointgraph.classifiers.inputs import one_hot
from jointgraph.joint.pseudo_labels import ridge
from jointgraph.methods.auto import auto
from jointgraph.methods.candidate import Candidate, Expert
from jointgraph.methods.committee.fitting import fit_committee
from jointgraph.methods.committee.folds import near_copies
from jointgraph.methods.committee.preparing import working_sample
from jointgraph.methods.committee.weighing import weigh
from jointgraph.methods.experts import INPUT_GRAPH
from jointgraph.methods.inputs import Inputs
from jointgraph.methods.memo import Memo

pytestmark = pytest.mark.slow


def fit(X, y):
    return JointGraphClassifier(random_state=0).fit(X, y)


@pytest.fixture(scope="module")
def digits():
    X, truth = (part[:300] for part in load_digits(return_X_y=True))
    return X, np.where(np.arange(300) < 40, truth, -1), truth


def test_weighing_recovers_the_weights_and_offsets_that_drew_the_labels():
    rng, offsets = np.random.default_rng(100), np.array([0.5, 0, -0.5])
    votes = rng.normal(size=(3, 20_000, 3))
    truth = softmax(np.tensordot([0.7, 1.2, 0], votes, 1) + offsets, axis=1)
    found = weigh(votes, rng.multinomial(1, truth).argmax(axis=1), np.ones(3) / 3, np.ones(3))
    np.testing.assert_allclose(found.weights, [0.7, 1.2, 0], atol=0.04)
    np.testing.assert_allclose(found.offsets - found.offsets.mean(), offsets, atol=0.04)


def test_an_expert_that_only_repeats_its_labels_gets_no_weight(digits):
    def parrot(y):
        noise = np.random.default_rng(0).dirichlet(np.ones(y.max() + 1), len(y))
        return Candidate(None, scores=np.where(y[:, None] >= 0, one_hot(y), noise))

    X, y, _ = digits
    experts = [Expert("parrot", parrot), INPUT_GRAPH]
    result = fit_committee(Inputs(X, y), experts, np.ones(10), np.random.RandomState(0))
    assert result.settings["weights"]["parrot"] < 0.1
    assert np.mean(result.held_out.experts["parrot"] == result.held_out.labels) < 0.3


def test_validation_labels_weigh_the_experts_and_reach_none(digits):
    X, y, truth = digits
    seen = []

    def contrary(y, validation):
        seen.extend([y, validation])
        return Candidate(None, scores=one_hot((truth + 1) % 10)[:, : y.max() + 1])

    def share(validation):
        experts, rng = [Expert("contrary", contrary), INPUT_GRAPH], np.random.RandomState(0)
        result = fit_committee(Inputs(X, y, validation), experts, np.ones(10), rng)
        return result.settings["weights"]["contrary"]

    assert share(np.where(y < 0, (truth + 1) % 10, -1)) > 0.5 > 0.2 > share(None)
    assert all((labels[40:] == -1).all() for labels in seen)


def test_the_method_auto_is_the_default_estimator(digits):
    X, y, _ = digits
    model, candidate = fit(X, y), auto(X, y, seed=0)
    np.testing.assert_array_equal(candidate.scores[40:], model.label_distributions_[40:])
    np.testing.assert_allclose(candidate.projection(X), model.embedding_, atol=1e-4)
    assert sum(model.settings_["weights"].values()) == pytest.approx(1)


def test_the_result_is_the_same_on_two_threads(digits):
    one, two = (JointGraphClassifier(random_state=0, n_jobs=n).fit(*digits[:2]) for n in (1, 2))
    np.testing.assert_array_equal(one.label_distributions_, two.label_distributions_)


@pytest.mark.parametrize("noise", [0, 0.05])
def test_copies_of_labeled_rows_do_not_raise_the_estimate(noise):
    rng = np.random.default_rng(100)
    X, y = rng.normal(size=(300, 20)), np.r_[rng.integers(2, size=60), np.full(240, -1)]
    copies = X[:60] + noise * rng.normal(size=(60, 20))
    held_out = fit(np.vstack([X, copies]), np.r_[y, y[:60]]).held_out_
    assert held_out.copies == 60
    np.testing.assert_array_equal(held_out.folds[:60], held_out.folds[60:])
    assert held_out.accuracy < 0.66


@given(st.sampled_from([1, 2, 5, 30]), st.integers(100, 200))
def test_independent_points_are_hardly_ever_near_copies(width, seed):
    points = np.random.default_rng(seed).normal(size=(300, width))
    assert len(set(near_copies(points, np.arange(300)))) >= 296


def test_two_gaussian_clusters_in_much_noise_need_ten_labels():
    truth = np.arange(1000) % 2
    draws = np.random.default_rng(100).normal(size=(5, 1000, 120)) + truth[:, None] * 2.5 / 120**0.5
    y = np.where(np.arange(1000) < 10, truth, -1)
    errors = [np.mean(fit(X, y).transduction_ != truth) for X in draws]
    assert np.median(errors) < 0.2  # the least possible is 0.106


def test_an_unlabeled_copy_of_a_labeled_row_takes_its_label():
    X, y = make_classification(60, flip_y=0.5, random_state=100)
    model = fit(np.vstack([X, X]), np.r_[y, np.full(60, -1)])
    np.testing.assert_array_equal(model.transduction_[60:], y)


def test_the_ridge_regression_is_scikit_learns(digits):
    X, y, _ = digits
    Y = one_hot(y)[:40]
    expected = Ridge(alpha=2, fit_intercept=False).fit(X[:40], Y - Y.mean(axis=0)).coef_
    np.testing.assert_allclose(ridge(X, one_hot(y), 2).T, expected, atol=1e-9)


@pytest.mark.parametrize("absent", [4, 9])
def test_a_class_may_have_validation_labels_only(digits, absent):
    X, y, truth = digits
    scores = auto(X, np.where(y == absent, -1, y), 0, np.where(y < 0, truth, -1)).scores
    assert np.mean((scores.argmax(axis=1) == truth)[truth != absent]) > 0.8


def test_validation_labels_crowd_no_training_label_out_of_the_sample():
    rows = np.arange(40_000)
    y, validation = np.where(rows < 20, rows % 2, -1), np.where(rows >= 10_000, rows % 2, -1)
    sample = working_sample(y, validation, np.random.RandomState(0))
    assert (len(sample), sample[:20].tolist()) == (10_000, list(range(20)))


def test_threads_that_ask_a_memo_at_once_compute_once_and_get_their_own_keys_value():
    memo, calls = Memo(), []

    def compute(key):
        calls.append(key)
        time.sleep(0.01)
        return key

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda _: memo.once("a", lambda: compute("a")), range(4))) == {"a"}
        assert calls == ["a"]
        answers = pool.map(lambda key: memo.latest("slot", key, lambda: compute(key)), range(8))
        assert list(answers) == list(range(8))


@pytest.mark.parametrize(("are_clusters", "least_gain"), [(False, 0.02), (True, -0.01)])
def test_the_plain_start_pays_where_classes_follow_no_cluster(are_clusters, least_gain):
    rng, gains = np.random.default_rng(100), []
    for _ in range(4):
        cluster, side = rng.integers(20, size=600), rng.integers(2, size=600)
        X = rng.normal(size=(600, 120)) + 0.6 * rng.normal(size=(20, 120))[cluster]
        X[:, 0] += 2 * side
        truth = cluster % 2 if are_clusters else side
        y = np.where(np.arange(600) < 60, truth, -1)
        fits = (auto(X, y, 100, without=name) for name in (None, "linear model of the input"))
        gains.append(np.subtract(*(np.mean(f.scores.argmax(axis=1) == truth) for f in fits)))
    assert np.mean(gains) > least_gain
