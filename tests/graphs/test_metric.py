from functools import partial

import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics.pairwise import cosine_distances
from sklearn.neighbors import kneighbors_graph

from jointgraph.errors import InputError
from jointgraph.graphs.distances import in_metric, squared_distances
from jointgraph.graphs.knn import knn_graph
from jointgraph.graphs.log_degree import learn_graph
from jointgraph.graphs.radial import radial_graph

X = np.random.default_rng(0).normal(size=(60, 5))


def test_cosine_distances_are_scikit_learns_even_for_a_row_of_zeros():
    points = np.vstack([X, np.zeros(5)])
    distances = squared_distances(in_metric(points, "cosine"))
    np.testing.assert_allclose(distances, 2 * cosine_distances(points), atol=1e-12)


def test_the_cosine_neighbours_are_scikit_learns():
    directed = kneighbors_graph(X, 4, metric="cosine")
    assert (knn_graph(X, 4, "cosine") != directed.maximum(directed.T)).nnz == 0


@pytest.mark.parametrize("build", [partial(radial_graph, gamma=4), partial(learn_graph, beta=0.1)])
def test_a_cosine_graph_ignores_the_rows_lengths(build):
    stretched = X * np.arange(1, 61)[:, None]
    a, b = (sparse.csr_array(build(points, metric="cosine")).toarray() for points in (X, stretched))
    np.testing.assert_allclose(a, b, atol=1e-4)
    with pytest.raises(InputError, match="'manhattan'"):
        build(X, metric="manhattan")
