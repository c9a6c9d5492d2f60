import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.neighbors import kneighbors_graph

from jointgraph.graphs.knn import graph_of_neighbors, knn_graph
from jointgraph.graphs.log_degree import solve
from jointgraph.graphs.ordering import content_order
from jointgraph.graphs.search.neighbors import nearest


def assert_as_by_sorting(points, k, queries=None):
    all_distances = cdist(points if queries is None else queries, points, "sqeuclidean")
    if queries is None:
        np.fill_diagonal(all_distances, np.inf)
    order = content_order(points)
    expected = order[np.argsort(all_distances[:, order], axis=1, kind="stable")]
    expected = expected[:, : min(k, len(points) - (queries is None))]
    indices, distances = nearest(points, k, queries)
    np.testing.assert_array_equal(indices, expected)
    np.testing.assert_allclose(distances, np.take_along_axis(all_distances, expected, 1), 1e-12)


@given(
    n=st.integers(1, 700),
    d=st.integers(1, 6),
    k=st.integers(1, 20),
    values=st.sampled_from([1, 2, 5, 1000]),
    n_queries=st.sampled_from([None, 1, 3, 30]),
)
def test_ties_go_by_content(n, d, k, values, n_queries):
    rng = np.random.default_rng(n)
    queries = rng.integers(values, size=(n_queries, d)).astype(float) if n_queries else None
    assert_as_by_sorting(rng.integers(values, size=(n, d)).astype(float), k, queries)


@pytest.mark.parametrize(
    "distort",
    [
        lambda X: X.astype(np.float32),
        lambda X: X + 1e7,
        lambda X: X * 1e-100,
        lambda X: X * 1e100,
        lambda X: np.vstack([X, np.full((1, 20), 1e30)]),
        lambda X: 1e-6 * X + np.arange(len(X))[:, None] % 3,
    ],
)
def test_distances_that_float32_cannot_tell_apart_are_ranked_exactly(distort):
    points = distort(np.random.default_rng(100).normal(size=(1200, 20)))
    if points.max() == 1e30:  # to the outlier, all the others tie in float64 too
        assert_as_by_sorting(points, 7, points[:-1])
    else:
        assert_as_by_sorting(points, 7)


def test_no_queries_give_empty_results():
    assert nearest(np.eye(3), 2, np.empty((0, 3)))[0].shape == (0, 2)


def test_the_knn_graph_is_scikit_learns_made_symmetric():
    X = np.random.default_rng(100).normal(size=(500, 8))
    directed = kneighbors_graph(X, 10).toarray()
    graph = knn_graph(X, 10)
    np.testing.assert_array_equal(graph.toarray(), np.maximum(directed, directed.T))
    assert graph.indices.dtype == np.int32


@pytest.mark.parametrize("setting", [{"degree": 3}, {"beta": 10}])
def test_the_solvers_search_also_gives_the_knn_graph(setting):
    X = np.random.default_rng(100).normal(size=(300, 8))
    reused = graph_of_neighbors(solve(X, **setting).neighbors[:, :10])
    assert (reused != knn_graph(X, 10)).nnz == 0
