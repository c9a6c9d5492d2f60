import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics.pairwise import rbf_kernel

from jointgraph.errors import InputError, LimitError
from jointgraph.graphs.distances import squared_distances, unit_points
from jointgraph.graphs.radial import radial_graph

X = 50 + np.random.default_rng(100).normal(size=(80, 6))
RAW = pdist(X, "sqeuclidean")


@pytest.mark.parametrize(("scaling", "unit"), [("mean", RAW.mean()), ("sum", RAW.sum())])
def test_z_is_the_squared_distance_over_its_mean_or_sum(scaling, unit):
    Z = squared_distances(unit_points(X, scaling))
    np.testing.assert_allclose(Z, squareform(RAW / unit), rtol=1e-10)
    np.testing.assert_array_equal(Z, Z.T)


def test_equal_rows_have_no_distance():
    assert not unit_points(np.full((7, 3), 0.1)).any()


def test_an_unknown_scaling_is_refused():
    with pytest.raises(InputError, match="'median'"):
        unit_points(X, "median")


def test_the_radial_graph_is_the_rbf_kernel_without_loops():
    expected = rbf_kernel(X, gamma=3 / RAW.mean()) - np.eye(len(X))
    np.testing.assert_allclose(radial_graph(X, 3), expected, atol=1e-10)


def test_a_large_complete_graph_is_refused_with_its_memory():
    with pytest.raises(LimitError, match=r"74\.5 GiB.*sparse graph"):
        radial_graph(np.arange(100_000.0)[:, None], 1)
