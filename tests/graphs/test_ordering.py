import numpy as np
import pytest
from scipy import sparse

from jointgraph.graphs.ordering import content_order, row_hashes

rng = np.random.default_rng(0)
DISTINCT = rng.integers(-1, 2, size=(200, 37)).astype(float)
TABLES = {
    "copies": DISTINCT[rng.integers(200, size=600)],
    "a huge column": np.column_stack([np.full(200, 1e30), DISTINCT]),
    "the largest floats": DISTINCT * 1.7e308,
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("form", [np.array, np.asfortranarray, sparse.csr_array])
@pytest.mark.parametrize("name", TABLES)
def test_shuffled_rows_sort_to_the_same_table(name, form):
    X = TABLES[name]
    shuffled = np.random.default_rng(1).permutation(X)
    assert np.array_equal(X[content_order(form(X))], shuffled[content_order(form(shuffled))])


def test_noise_scale_shift_and_storage_leave_the_order():
    noise = 1e-13 * np.random.default_rng(1).normal(size=DISTINCT.shape)
    for X in (
        DISTINCT + noise,
        0.3 * DISTINCT + 7,
        DISTINCT.astype("f4"),
        sparse.csr_array(DISTINCT),
    ):
        assert np.array_equal(content_order(X), content_order(DISTINCT))


def test_ties_decide_among_equal_rows_in_turn_and_then_the_index():
    X = np.array([[0.0, 1], [-0.0, 1], [0, 1], [0, 1]])
    assert content_order(X, [1, 0, 0, 0], [0, 5, 2, 2]).tolist() == [2, 3, 1, 0]


def test_rows_that_differ_in_signs_or_round_numbers_have_different_hashes():
    X = np.unique(np.random.default_rng(0).integers(-1, 2, size=(50_000, 12)), axis=0)
    assert len(np.unique(row_hashes(X))) == len(X)
    assert np.array_equal(row_hashes(X), row_hashes(sparse.csr_array(X)))
