import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from jointgraph.classifiers.inputs import one_hot
from jointgraph.classifiers.poisson import poisson_learning, potentials
from jointgraph.graphs.knn import knn_graph
from jointgraph.graphs.radial import radial_graph


def problem(seed, n=120):
    rng = np.random.default_rng(seed)
    pattern = sparse.triu(knn_graph(rng.normal(size=(n, 4)), 8)).tocsr()
    pattern.data = rng.uniform(0.1, 2, pattern.nnz)
    y = np.full(n, -1)
    y[:7] = [0, 0, 0, 0, 1, 1, 2]
    return sparse.csr_array(pattern + pattern.T), y


def connected_potentials(W, y):
    return potentials(W, one_hot(y), np.zeros(len(y), dtype=int))


@pytest.mark.parametrize("seed", range(3))
def test_agrees_with_graphlearning(seed):
    graphlearning = pytest.importorskip("graphlearning")
    W, y = problem(seed)
    theirs = graphlearning.ssl.poisson(sparse.csr_matrix(W), tol=1e-10)
    predictions = theirs.fit_predict(np.arange(7), y[:7])
    np.testing.assert_allclose(connected_potentials(W, y), theirs.prob, atol=1e-5)
    np.testing.assert_array_equal(poisson_learning(W, y).argmax(axis=1), predictions)


@given(st.integers(0, 1000))
def test_solves_the_poisson_equation(seed):
    W, y = problem(seed)
    U, degrees, Y = connected_potentials(W, y), W.sum(axis=1), one_hot(y)
    Y[:7] -= Y[:7].mean(axis=0)
    np.testing.assert_allclose(degrees[:, None] * U - W @ U, Y, atol=1e-5)
    np.testing.assert_allclose(degrees @ U, 0, atol=1e-6)


@given(st.integers(0, 1000), st.sampled_from([1e-12, 1.0, 1e9]))
def test_ignores_storage_and_scale(seed, scale):
    W, y = problem(seed)
    np.testing.assert_allclose(
        poisson_learning(scale * W.toarray(), y), poisson_learning(W, y), atol=1e-5
    )


def test_each_component_is_a_problem_of_its_own(caplog):
    W, y = problem(0)
    pair, alone = np.array([[0, 1], [1, 0]]), np.zeros((1, 1))
    whole = sparse.csr_array(sparse.block_diag([W, pair, pair, alone]))
    scores = poisson_learning(whole, np.r_[y, 2, -1, -1, -1, 1])
    np.testing.assert_allclose(scores[:120], poisson_learning(W, y), atol=1e-5)
    prior = np.array([4, 3, 2]) / 9
    np.testing.assert_allclose(scores[120:], [[0, 0, 1], [0, 0, 1], prior, prior, [0, 1, 0]])
    assert "2 of 125 points" in caplog.text


def test_a_label_on_a_far_outlier_drowns_no_other():
    W, y = problem(0)
    wider = np.pad(W.toarray(), (0, 1))
    wider[50, 120] = wider[120, 50] = 1e-200
    np.testing.assert_allclose(poisson_learning(wider, np.r_[y, 1])[:120], poisson_learning(W, y))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("gamma", [4, 64, 512, 4096])
def test_weights_of_very_different_sizes_give_scores(gamma):
    X = np.random.default_rng(0).normal(size=(120, 6))
    scores = poisson_learning(radial_graph(X, gamma), problem(0)[1])
    np.testing.assert_allclose(scores.sum(axis=1), 1)
