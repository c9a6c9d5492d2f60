"""The compiled loops, against NumPy and SciPy."""

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from jointgraph.compiled import compiled
from jointgraph.graphs.product import product
from jointgraph.graphs.search.neighbors import nearest
from jointgraph.graphs.search.scan import at_most, kth_bound
from jointgraph.graphs.solver.pairs import Pairs

sizes, seeds = st.integers(1, 45), st.integers(100, 200)
dtypes = st.sampled_from([np.float32, np.float64])


@given(sizes, sizes, sizes, dtypes, st.sampled_from(["csr", "csc", "C", "F"]), seeds)
def test_a_product_is_numpys(rows, inner, columns, dtype, layout, seed):
    rng = np.random.default_rng(seed)
    W = rng.normal(size=(rows, inner)) * (rng.random((rows, inner)) < 0.3)
    X = rng.normal(size=(columns, inner)).astype(dtype).T
    laid_out = np.array(W, order=layout) if layout in "CF" else sparse.coo_array(W).asformat(layout)
    result = product(laid_out, X)
    assert result.dtype == dtype
    np.testing.assert_allclose(result, W @ X, atol=100 * np.finfo(dtype).eps)


def test_a_product_of_the_wrong_shape_is_refused():
    with pytest.raises(ValueError, match="does not fit 4 points"):
        product(sparse.eye_array(5, format="csr"), np.ones((4, 8)))


@given(sizes, st.integers(1, 700), sizes, dtypes, seeds)
def test_a_bound_admits_k_entries_and_all_of_them_are_found(rows, columns, k, dtype, seed):
    values = np.random.default_rng(seed).integers(300, size=(rows, columns)).astype(dtype)
    bounds = kth_bound(values, k)
    within = values <= bounds[:, None]
    assert within.sum(axis=1).min() >= min(k, columns)
    np.testing.assert_array_equal(at_most(values, bounds), np.nonzero(within))


@given(st.integers(2, 40), seeds)
def test_sums_and_degrees_are_the_incidence_matrixs_products(n, seed):
    rng = np.random.default_rng(seed)
    pairs = Pairs.of_neighbors(*nearest(rng.normal(size=(n, 2)), 3))
    ends = pairs.upper(np.ones(len(pairs))).tocoo()
    incidence = np.eye(n)[ends.row] + np.eye(n)[ends.col]
    values, weights = rng.normal(size=n), rng.normal(size=len(pairs))
    np.testing.assert_allclose(pairs.sums(values), incidence @ values)
    np.testing.assert_allclose(pairs.degrees(weights), weights @ incidence, atol=1e-12)


def test_a_search_among_nan_gives_an_error_and_no_wild_index():
    with pytest.raises(ValueError, match="NaN"):
        nearest(np.array([[0.0], [1.0], [np.nan]]), 2)


def test_a_loop_runs_where_its_code_cannot_be_kept():
    scope = {}
    exec("def double(x): return 2 * x", scope)  # like a read-only folder, it leaves numba no place
    with pytest.raises(RuntimeError, match="cannot cache"):
        numba.njit(scope["double"], cache=True)
    assert compiled(scope["double"])(21) == 42


@pytest.mark.parametrize("dtype", ["f2", ">f4", ">f8", "g", "u1", "i8"])
def test_points_of_any_real_type_have_the_same_neighbours(dtype):
    X = np.random.default_rng(100).integers(200, size=(40, 3)).astype(float)
    np.testing.assert_array_equal(nearest(X.astype(dtype), 3), nearest(X, 3))
