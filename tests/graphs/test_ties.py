"""Neither the order of the rows nor rounding chooses between neighbours."""

import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist

from jointgraph import learn_graph
from jointgraph.features.span import span
from jointgraph.graphs.distances import in_metric
from jointgraph.graphs.knn import knn_graph
from jointgraph.graphs.ordering import content_order
from jointgraph.graphs.search import inverted_file, neighbors
from jointgraph.graphs.search.neighbors import nearest, nearest_among
from jointgraph.joint.spreading_graph import spreading_graph
from jointgraph.joint.triplets import nearest_triplets

rng = np.random.default_rng(0)
WORDS = rng.permutation(np.unique(rng.random((600, 100)) < 0.04, axis=0)).astype(float)
N = len(WORDS)
SHUFFLE = rng.permutation(N)


def blurred(X):
    """As another processor might have computed it."""
    return X * (1 + 1e-15 * np.random.default_rng(1).normal(size=X.shape))


@pytest.fixture
def small_index(monkeypatch):
    monkeypatch.setattr(neighbors, "_MIN_INDEXED_POINTS", 100)
    monkeypatch.setattr(inverted_file, "PROBES", 3)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("k", [1, 7, 40])
def test_rounded_distances_rank_as_the_true_ones_do(form, k):
    true = cdist(WORDS, WORDS, "sqeuclidean") + np.diag(np.full(N, np.inf))  # whole numbers
    order = content_order(WORDS)
    expected = order[np.argsort(true[:, order], axis=1, kind="stable")[:, :k]]
    np.testing.assert_array_equal(nearest(form(blurred(0.1 * WORDS)), k)[0], expected)


def test_a_pool_is_ranked_as_by_a_search():
    X = blurred(WORDS)
    pool = np.random.default_rng(0).permuted(nearest(X, 30)[0], axis=1)
    np.testing.assert_array_equal(nearest_among(X, 8, pool)[0], nearest(WORDS, 8)[0])


@pytest.mark.parametrize("queries", [None, WORDS[:200] / 2])
def test_an_approximate_search_follows_a_shuffle(small_index, queries):
    found = nearest(WORDS, 5, queries, exact=False)[0]
    assert (found != nearest(WORDS, 5, queries)[0]).any()
    backwards = None if queries is None else queries[::-1]
    shuffled = SHUFFLE[nearest(WORDS[SHUFFLE], 5, backwards, exact=False)[0]]
    np.testing.assert_array_equal(shuffled, found[SHUFFLE] if queries is None else found[::-1])


@pytest.mark.parametrize(
    ("form", "exact"), [(np.asarray, True), (np.asarray, False), (sparse.csr_array, True)]
)
def test_among_equal_rows_the_lower_index_wins(small_index, form, exact):
    found = nearest(form(np.tile(WORDS[:4], (300, 1))), 3, exact=exact)[0]
    np.testing.assert_array_equal(found[12:], np.arange(12, 1200)[:, None] % 4 + [0, 4, 8])


@pytest.mark.parametrize(
    "build",
    [
        lambda X: knn_graph(X, 5),
        lambda X: knn_graph(X, 5, "cosine"),
        lambda X: knn_graph(sparse.csr_array(X), 5, "cosine"),
        lambda X: learn_graph(X, degree=8),
        lambda X: learn_graph(X, degree=8, exact=False),
        lambda X: learn_graph(X, beta=0.3, exact=False),
        lambda X: learn_graph(sparse.csr_array(X), degree=8, exact=False),
        lambda X: spreading_graph(X, 8),
    ],
)
def test_a_graph_follows_a_shuffle_and_ignores_rounding(build):
    expected = build(WORDS).toarray()[np.ix_(SHUFFLE, SHUFFLE)]
    np.testing.assert_allclose(build(blurred(WORDS[SHUFFLE])).toarray(), expected, atol=1e-7)


@pytest.mark.parametrize("labels", [30, 200])
def test_the_triplets_follow_a_shuffle_and_ignore_rounding(labels):
    y = np.where(np.arange(N) < labels, np.arange(N) % 3, -1)
    shuffled = SHUFFLE[nearest_triplets(blurred(WORDS[SHUFFLE]), y[SHUFFLE])]
    assert sorted(shuffled.tolist()) == sorted(nearest_triplets(WORDS, y).tolist())


def test_rounding_does_not_turn_the_span_of_dependent_rows():
    X = in_metric(WORDS[:60], "cosine")
    X[5], X[9] = X[2], X[0] + X[1]
    np.testing.assert_array_equal(span(X)[5], span(X)[2])
    np.testing.assert_allclose(span(blurred(X)), span(X), atol=1e-13)


def test_sparse_rows_that_all_tie_are_not_all_measured():
    points = sparse.eye_array(500, format="csr")
    rows, _ = neighbors.SparseSearch(points, points, 4).shortlist(np.arange(500))
    assert len(rows) <= 2 * 4 * 500
