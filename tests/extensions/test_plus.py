from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import eigh

from jointgraph.arrays import unit_rows
from jointgraph.classifiers.adjacency import normalised
from jointgraph.classifiers.inputs import one_hot
from jointgraph.errors import InputError
from jointgraph.graphs.knn import knn_graph
from jointgraph.joint.plus import JointPlus
from jointgraph.joint.pseudo_labels import balanced
from jointgraph.joint.representations import Linear
from jointgraph.joint.smooth import smooth_directions
from jointgraph.methods.joint_plus import joint_plus


def two_clouds(n=400, width=40, labels=6, gap=4.0, seed=0):
    rng = np.random.default_rng(seed)
    truth = np.arange(n) % 2
    X = rng.normal(size=(n, width))
    X[:, 0] += gap * truth
    return X, np.where(np.arange(n) < labels, truth, -1), truth


def fifth_round(X, Y):
    return next(islice(JointPlus(X).fit(Y).rounds, 4, None))


def test_smooth_directions_solve_the_generalised_eigenproblem():
    linear = Linear(two_clouds(n=100, width=6)[0])
    X, C = linear.features, linear.covariance
    S = normalised(knn_graph(X, 5))
    values, vectors = eigh(X.T @ (S @ X) / 99, C + 0.1 * np.trace(C) / 6 * np.eye(6))
    expected = (vectors * values**2).T[::-1][:4]
    np.testing.assert_allclose(abs(smooth_directions(linear, S, 4, 2, 0.1)), abs(expected))


def test_later_rounds_correct_the_first():
    errors = []
    for seed in range(4):
        X, y, truth = two_clouds(gap=3.5, seed=seed)
        rounds = joint_plus(X, y, k=64, degree=10, rounds=5)
        errors.append([np.mean(c.scores.argmax(axis=1) != truth) for c in rounds])
    first, *_, last = np.mean(errors, axis=0)
    assert last < 0.7 * first


@pytest.mark.parametrize("labels", [6, 64])
def test_theta_gives_the_embedding(labels):
    X, y, _ = two_clouds(n=120, labels=labels)
    plus = JointPlus(X)
    fit = plus.fit(one_hot(y))
    np.testing.assert_allclose(
        unit_rows((X - plus.mean) @ fit.projection.theta.T), fit.embedding, atol=1e-5
    )


def test_a_fit_leaves_nothing_behind_for_the_next():
    X, y, _ = two_clouds(n=120, labels=40)
    few = one_hot(np.where(np.arange(120) < 4, y, -1))
    shared = JointPlus(X)
    next(shared.fit(one_hot(y)).rounds)
    np.testing.assert_array_equal(next(shared.fit(few).rounds), next(JointPlus(X).fit(few).rounds))


@pytest.mark.parametrize("scale", [1e-60, 1e60])
def test_units_and_origin_do_not_matter(scale):
    X, y, _ = two_clouds(n=120)
    moved = fifth_round(scale * (X + 100), one_hot(y))
    np.testing.assert_allclose(moved, fifth_round(X, one_hot(y)), atol=1e-3)


@pytest.mark.parametrize(("n", "width"), [(2, 1), (3, 20), (12, 2), (30, 50)])
def test_tiny_inputs_and_a_class_without_labels(n, width):
    X, y, _ = two_clouds(n, width, labels=2)
    P = fifth_round(X, one_hot(y, 3))
    np.testing.assert_allclose(P.sum(axis=1), 1)
    assert not P[:, 2].any()


@given(st.integers(0, 100), st.integers(1, 400), st.integers(1, 400))
def test_class_shares_stay_plausible_and_the_ranking_stays(seed, first, second):
    logits = np.random.default_rng(seed).normal(size=(200, 2)) + np.array([3, 0])
    P = balanced(logits, np.array([first, second]))
    shares = P.mean(axis=0)
    doubt = 2 / np.sqrt(first) + 2 / np.sqrt(second)
    assert abs(np.log(shares[0] / shares[1] * second / first)) <= doubt + 1e-6
    np.testing.assert_array_equal(np.argsort(P[:, 1]), np.argsort(logits[:, 1] - logits[:, 0]))


def test_bad_input_is_named():
    X, y, _ = two_clouds(n=30)
    with pytest.raises(InputError, match="0 labels"):
        JointPlus(X).fit(np.zeros((30, 2)))
    with pytest.raises(InputError, match=r"shape \(30,\)"):
        JointPlus(X).fit(y)
    with pytest.raises(InputError, match="k must be at least 1"):
        JointPlus(X, k=0)
    with pytest.raises(InputError, match="identical"):
        JointPlus(np.ones((30, 3)))
