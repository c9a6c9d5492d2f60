import tarfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import approx_fprime

from jointgraph.classifiers.coral import aligned, coral
from jointgraph.classifiers.logistic import logistic_regression
from jointgraph.classifiers.spreading import spread_labels
from jointgraph.data.domains import by_domain
from jointgraph.data.topics import shifted_topics
from jointgraph.errors import InputError
from jointgraph.joint.bridge import gap_form, penalised_loss
from jointgraph.joint.objective import ThetaObjective
from jointgraph.joint.representations import Linear
from jointgraph.joint.triplets import Triplets, random_triplets
from jointgraph.methods.bridge import bridge

SETTINGS = {"k": 4, "degree": 10, "smoothness": 3, "margin": 0.3, "steps": 60, "trade_off": 0.99}


def shifted(seed=0, n=400):
    """Column 0 holds the class. Column 1 holds it in the source, and is large in the target."""
    truth, domains = np.arange(n) % 2, np.arange(n) // (n // 2)
    X = np.random.default_rng(seed).normal(size=(n, 5)) * 0.3
    X[:, 0] += 2 * truth
    X[:, 1] += np.where(domains == 0, 2 * truth, 6)
    return X, truth, domains, np.where(domains == 0, truth, -1)


def target_accuracy(scores, truth, domains):
    return np.mean((scores.argmax(axis=1) == truth)[domains == 1])


@given(st.integers(0, 1000))
def test_gap_form_is_the_mean_squared_gap_between_centres(seed):
    X, truth, domains, _ = shifted(seed, n=40)
    truth[:2], truth[-1], truth[4] = -1, -1, 2  # unlabeled rows, and a class of the source alone
    theta = np.random.default_rng(seed).normal(size=(2, 5))
    centres = [[X[(truth == c) & (domains == d)].mean(axis=0) for d in (0, 1)] for c in (0, 1)]
    expected = np.mean([np.sum((theta @ (a - b)) ** 2) for a, b in centres])
    form = gap_form(X, truth, domains == 1)
    assert 2 * np.trace(theta @ form @ theta.T) == pytest.approx(expected)


@given(st.integers(0, 1000))
def test_gradient_matches_finite_differences(seed):
    X, truth, domains, y = shifted(seed, n=40)
    loss = ThetaObjective(Linear(X), Triplets.from_rows(random_triplets(y, seed)), margin=0.3)
    form = gap_form(X, truth, domains == 1)
    theta = np.random.default_rng(seed).normal(size=(2, 5))
    numeric = approx_fprime(theta.ravel(), lambda t: penalised_loss(loss, form, t.reshape(2, 5))[0])
    np.testing.assert_allclose(penalised_loss(loss, form, theta)[1].ravel(), numeric, atol=1e-5)


def test_the_bridge_carries_labels_to_a_target_that_they_miss_without_it():
    X, truth, domains, y = shifted()
    (apart,) = bridge(X, y, domains, strength=0, rounds=1, **SETTINGS)
    *_, joined = bridge(X, y, domains, strength=1, rounds=3, **SETTINGS)
    assert target_accuracy(spread_labels(apart.graph, y), truth, domains) < 0.6
    assert target_accuracy(spread_labels(joined.graph, y), truth, domains) > 0.95
    assert joined.trace["crossing_weight"] > 0.2 > apart.trace["crossing_weight"]


def test_coral_gives_the_source_the_targets_moments():
    X, _, domains, _ = shifted()
    result = aligned(X, domains == 1, ridge=1e-9)
    np.testing.assert_allclose(np.cov(result[:200].T), np.cov(X[200:].T), atol=1e-6)
    np.testing.assert_allclose(result[:200].mean(axis=0), result[200:].mean(axis=0), atol=1e-9)


def test_coral_undoes_a_shift_that_defeats_logistic_regression():
    X, truth, domains, y = shifted()
    assert target_accuracy(logistic_regression(X, y, C=1), truth, domains) < 0.6
    assert target_accuracy(coral(X, y, domains, ridge=1, C=1), truth, domains) > 0.95


@given(st.integers(0, 1000))
def test_the_split_shows_no_target_label(seed):
    _, truth, domains, _ = shifted()
    split = by_domain(truth, ["a", "b"], seed, domains, labeled=0.25)
    assert not domains[split.train].any()
    assert np.bincount(truth[split.train]).tolist() == [25, 25]
    assert len(split.validation) == 0
    assert split.test.tolist() == list(range(200, 400))


@pytest.mark.parametrize(
    ("domains", "labeled", "message"),
    [
        (None, 1, "has none"),
        ([0, 0, 0, 0], 1, r"holds \[0\]"),
        ([0, 0, 1, 2], 1, r"holds \[0, 1, 2\]"),
        ([0, 1, 0, 1], 1, "'b' has no labeled point"),
        ([0, 0, 1, 1], 50, "is 50"),
    ],
)
def test_the_split_names_what_is_wrong(domains, labeled, message):
    with pytest.raises(InputError, match=message):
        by_domain(np.array([0, 1, 0, 1]), ["a", "b"], 0, domains, labeled)


def test_topics_pair_a_source_group_with_a_target_group(tmp_path):
    with tarfile.open(tmp_path / "news.tar", "w") as tar:
        for group in "abcd":
            (tmp_path / "post").write_text(group)
            tar.add(tmp_path / "post", f"train/{group}/1")
    data = shifted_topics(tmp_path / "news.tar", {"x": ["d", "a"], "y": ["b", "c"]})
    assert data.inputs == ["a", "b", "c", "d"]
    assert [data.classes[label] for label in data.labels] == ["x", "y", "y", "x"]
    assert data.domains.tolist() == [1, 0, 1, 0]
    with pytest.raises(InputError, match="'a' is named twice"):
        shifted_topics(tmp_path / "news.tar", {"x": ["a", "b"], "y": ["c", "a"]})
    with pytest.raises(InputError, match="source group, target group"):
        shifted_topics(tmp_path / "news.tar", {"x": ["a"], "y": ["c", "d"]})
