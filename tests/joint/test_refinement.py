import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import sparse
from scipy.optimize import minimize
from scipy.spatial.distance import cdist, pdist

from jointgraph.joint.refinement import Belief, edge_scores
from jointgraph.methods.committee.linking import homophily
from jointgraph.methods.given.context import labels_around
from jointgraph.methods.given.nodes import Nodes
from jointgraph.methods.given.refined import refined
from jointgraph.methods.memo import Memo

SEEDS = st.integers(100, 10_000)


def drawn(seed, n=30):
    rng = np.random.default_rng(seed)
    A = sparse.triu(sparse.random_array((n, n), density=0.2, rng=rng), 1, format="csr")
    return rng.normal(size=(n, 4)), np.r_[0, 1, 2, rng.integers(-1, 3, n - 3)], A + A.T


@given(SEEDS)
def test_the_beliefs_minimise_their_terms_of_the_objective(seed):
    X, _, A = drawn(seed)
    belief, Z = Belief.of(X), cdist(X, X, "sqeuclidean")[A.nonzero()]
    assert belief.chance == pytest.approx(pdist(X, "sqeuclidean").mean(), rel=0.03)

    def terms(B):
        slope = Z - belief.chance
        return np.sum(B * slope + belief.width * B**2 / 2), slope + belief.width * B

    best = minimize(terms, np.ones(A.nnz), jac=True, bounds=[(0, 1)] * A.nnz, tol=1e-14)
    np.testing.assert_allclose(belief(X, A).data, best.x, atol=1e-5)


@given(SEEDS)
def test_a_score_is_the_mean_of_the_belief_and_the_chance_of_one_class(seed):
    X, _, A = drawn(seed)
    P = np.random.default_rng(seed).dirichlet(np.ones(3), len(X))
    expected = (A.toarray() + P @ P.T) / 2 * (A.toarray() > 0)
    np.testing.assert_allclose(edge_scores(A, P).toarray(), expected, atol=1e-6)


@given(SEEDS)
def test_a_nodes_own_label_is_not_among_its_features(seed):
    X, y, A = drawn(seed)
    nodes, swapped = Nodes(X, A), y.copy()
    # The other node is out of reach, and the swap keeps the classes' shares.
    far = np.flatnonzero(((A @ A + A)[[0]].toarray()[0] == 0) & (y > 0))[:1]
    assume(len(far))
    swapped[[0]], swapped[far] = y[far], 0
    np.testing.assert_array_equal(labels_around(nodes, swapped)[0], labels_around(nodes, y)[0])


def test_the_controls_switch_off_what_they_name():
    X, y, A = drawn(100)
    unrefined = refined(X, y, A, Memo(), believe=False, add=False).graph
    assert not ((unrefined > 0) != (A > 0)).nnz
    assert ((refined(X, y, A, Memo()).graph > 0) > (A > 0)).nnz
    first, second = (refined(X, y, graph, Memo(), given=False) for graph in (A, drawn(101)[2]))
    np.testing.assert_array_equal(first.scores, second.scores)


def test_homophily_is_1_within_classes_and_under_0_by_chance():
    classes = np.arange(1000) % 2
    within = sparse.csr_array((classes[:, None] == classes) - np.eye(1000))
    assert homophily(within, np.eye(2)[classes]) == pytest.approx(1, abs=0.01)
    assert -0.05 < homophily(drawn(100, 1000)[2], np.eye(2)[classes]) < 0
