import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, sparse
from scipy.spatial.distance import pdist, squareform
from sklearn.datasets import load_digits

from jointgraph import learn_graph
from jointgraph.errors import InputError, LimitError, NotConvergedError
from jointgraph.graphs.log_degree import solve
from jointgraph.graphs.search.sparse_points import as_sparse_points
from jointgraph.graphs.solver import candidates, dual

pytestmark = pytest.mark.slow

BETAS = [1e-5, 1e-3, 0.1, 1]
DIGITS = load_digits().data[:600]


def awkward(kind):
    rng = np.random.default_rng(100)
    X = DIGITS.copy()
    match kind:
        case "duplicates":
            X[:100], X[100:200] = X[0], X[200:300]
        case "outliers":
            X[:3] *= [[30], [100], [101]]
        case "far outlier":
            X[0] = 1e9
        case "nearly rank 1":
            X = rng.normal(size=(600, 1)) @ rng.normal(size=(1, 64)) + 1e-5 * X
        case "two knots":
            X = np.arange(600)[:, None] % 2 + 1e-7 * X
        case "unequal density":
            X[:300] *= 0.01
        case "grid":
            X = np.indices((8, 8, 8)).reshape(3, -1).T
        case "hubs":
            X = rng.normal(size=(600, 200)) * rng.lognormal(sigma=0.5, size=(600, 1))
        case "constant":
            X = np.full((40, 3), 0.1)
    return X


KINDS = [
    "digits",
    "duplicates",
    "outliers",
    "far outlier",
    "nearly rank 1",
    "two knots",
    "unequal density",
    "grid",
    "hubs",
    "constant",
]


def mean_scaled(X):
    z = pdist(X, "sqeuclidean")
    return squareform(z / (z.mean() or 1))


def optimality_gap(weights, Z, beta):
    """Return the largest relative violation of the primal conditions, over all pairs."""
    W = weights.toarray()
    pull = 1 / W.sum(axis=1)[:, None] + 1 / W.sum(axis=0)
    gradient = (2 * Z + 4 * beta * W - pull) / pull
    np.fill_diagonal(gradient, 0)
    return np.where(W > 0, np.abs(gradient), -gradient).max()


@pytest.mark.parametrize("beta", BETAS)
@pytest.mark.parametrize("kind", KINDS)
def test_the_graph_is_optimal_over_all_pairs(kind, beta):
    X = awkward(kind)
    graph = solve(X, beta=beta)
    assert optimality_gap(graph.weights, mean_scaled(X), beta) < 1e-9
    np.testing.assert_allclose(graph.multipliers * graph.weights.sum(axis=1), 1, atol=1e-9)


@pytest.mark.parametrize("beta", BETAS)
@pytest.mark.parametrize("kind", ["digits", "duplicates", "nearly rank 1", "hubs"])
def test_the_multipliers_rebuild_the_weights(kind, beta):
    X = awkward(kind)
    graph = solve(X, beta=beta)
    slack = graph.multipliers[:, None] + graph.multipliers - 2 * mean_scaled(X)
    np.fill_diagonal(slack, 0)
    rebuilt = np.maximum(slack, 0) / (4 * beta)
    np.testing.assert_allclose(graph.multipliers * rebuilt.sum(axis=1), 1, atol=1e-6)
    np.testing.assert_allclose(graph.weights.toarray(), rebuilt, atol=1e-6)


@given(
    n=st.integers(2, 150),
    d=st.integers(1, 8),
    log_beta=st.floats(-6, 2),
    decimals=st.sampled_from([0, 1, 9]),
    seed=st.integers(0, 1000),
)
def test_any_small_problem_is_solved(n, d, log_beta, decimals, seed):
    X = np.random.default_rng(seed).standard_t(2, size=(n, d)).round(decimals)
    beta = 10**log_beta
    assert optimality_gap(learn_graph(X, beta=beta), mean_scaled(X), beta) < 1e-9


@pytest.mark.parametrize("beta", BETAS)
def test_two_points_have_the_closed_form(beta):
    # 2 w + 2β w² − 2 log w is least where 2β w² + w − 1 = 0.
    weight = (np.sqrt(1 + 8 * beta) - 1) / (4 * beta)
    assert learn_graph([[0], [5]], beta=beta)[0, 1] == pytest.approx(weight, rel=1e-9)


def test_a_general_optimiser_finds_the_same_weights():
    X = DIGITS[:15]
    z = squareform(mean_scaled(X))

    def objective(w):
        return 2 * w @ z + 2 * 0.1 * w @ w - np.log(squareform(w).sum(axis=1)).sum()

    best = optimize.minimize(objective, np.ones(len(z)), bounds=[(1e-12, None)] * len(z), tol=1e-14)
    np.testing.assert_allclose(learn_graph(X, beta=0.1).toarray(), squareform(best.x), atol=1e-4)


def test_the_result_is_a_clean_symmetric_csr_and_the_input_is_unchanged():
    X = DIGITS.copy()
    W = learn_graph(X, beta=0.1)
    assert isinstance(W, sparse.csr_array) and W.has_canonical_format
    assert W.indices.dtype == W.indptr.dtype == np.int32
    assert (W != W.T).nnz == 0 and W.data.min() > 0 and not W.diagonal().any()
    assert (learn_graph(X, beta=0.1) != W).nnz == 0
    np.testing.assert_array_equal(X, DIGITS)


@pytest.mark.parametrize(
    "variant",
    [
        lambda X: X * 1e200,
        lambda X: X * 1e-200,
        lambda X: X + 1e9,
        lambda X: X.astype(np.float32),
        lambda X: X.astype(np.uint8),
        np.asfortranarray,
        np.ndarray.tolist,
    ],
)
def test_units_offsets_and_types_do_not_matter(variant):
    difference = learn_graph(variant(DIGITS), beta=0.1) - learn_graph(DIGITS, beta=0.1)
    assert abs(difference).max() < 1e-8


def test_the_literal_scaling_gives_the_complete_graph():
    X = DIGITS[:200]
    Z = mean_scaled(X)
    graph = solve(X, beta=0.1, scaling="sum")
    assert graph.weights.nnz == 200 * 199
    assert optimality_gap(graph.weights, Z / np.triu(Z).sum(), 0.1) < 1e-9


@pytest.mark.parametrize("degree", [2, 3, 10, 50, 300])
@pytest.mark.parametrize("kind", ["digits", "hubs", "nearly rank 1"])
def test_the_wanted_degree_is_met_by_an_optimal_graph(kind, degree):
    X = awkward(kind)
    graph = solve(X, degree=degree)
    assert graph.weights.nnz / len(X) == pytest.approx(degree, rel=0.03)
    assert optimality_gap(graph.weights, mean_scaled(X), graph.beta) < 1e-7


@pytest.mark.parametrize(
    ("X", "degree", "reason"),
    [(awkward("duplicates"), 3, "equal or tied rows"), (DIGITS[:5], 10, "only 5 points")],
)
def test_a_degree_out_of_reach_is_reported(X, degree, reason):
    with pytest.warns(UserWarning, match=reason):
        learn_graph(X, degree=degree)


@pytest.mark.parametrize("setting", [{"degree": 10}, {"beta": 1e-3}, {"beta": 10}])
@pytest.mark.parametrize("kind", ["digits", "unequal density", "hubs", "outliers"])
def test_local_scaling_is_optimal_over_all_pairs(kind, setting):
    X = awkward(kind)
    Z = mean_scaled(X)
    scales = np.sqrt(np.sort(Z, axis=1)[:, 7])
    graph = solve(X, local_scaling=True, **setting)
    assert optimality_gap(graph.weights, Z / np.outer(scales, scales), graph.beta) < 1e-9


def test_local_scaling_gives_dense_and_sparse_clusters_the_same_degree():
    X = np.random.default_rng(100).normal(size=(600, 5))
    X[:300] = 20 + 1e-3 * X[:300]
    degrees = np.diff(solve(X, degree=10, local_scaling=True).weights.indptr)
    assert degrees[:300].mean() == pytest.approx(degrees[300:].mean(), rel=0.15)


@pytest.mark.parametrize("local_scaling", [False, True])
@pytest.mark.parametrize("kind", KINDS)
def test_a_degree_gives_every_point_an_edge(kind, local_scaling):
    graph = solve(awkward(kind), degree=10, local_scaling=local_scaling)
    np.testing.assert_allclose(graph.multipliers * graph.weights.sum(axis=1), 1, atol=1e-9)


def test_a_solver_out_of_steps_says_so(monkeypatch):
    monkeypatch.setattr(dual, "MAX_NEWTON_STEPS", 2)
    with pytest.raises(NotConvergedError, match="did not converge"):
        learn_graph(DIGITS, beta=0.1)


@pytest.mark.parametrize(
    ("X", "settings", "cause"),
    [
        (DIGITS, {"beta": 100}, "beta is too large"),
        (DIGITS, {"degree": 200}, "degree is too large"),
        (DIGITS, {"beta": 0.1, "scaling": "sum"}, "scaling='sum'"),
        (awkward("far outlier"), {"beta": 0.1}, "outliers"),
        (
            np.vstack([DIGITS[:200], np.ones((400, 64))]),
            {"degree": 10},
            "67% of the rows are equal",
        ),
    ],
)
def test_the_edge_budget_names_the_cause(monkeypatch, X, settings, cause):
    monkeypatch.setattr(candidates, "MAX_PAIRS", 1000)
    with pytest.raises(LimitError, match=cause):
        solve(X, **settings)


@pytest.mark.parametrize("jitter", [0, 1e-7])
def test_too_many_equal_rows_are_refused_before_any_solve(monkeypatch, jitter):
    monkeypatch.setattr(candidates, "MAX_PAIRS", 1000)
    monkeypatch.setattr(dual, "newton", None)
    X = DIGITS.copy()
    X[:450] = X[0] + jitter * X[:450]
    with pytest.raises(LimitError, match="equal"):
        learn_graph(X, degree=10)


@pytest.mark.parametrize("jitter", [0, 1e-7])
def test_beside_a_clique_of_equal_rows_the_others_get_their_degree(jitter):
    X = DIGITS.copy()
    X[:200] = X[0] + jitter * X[:200]
    graph = solve(X, degree=10)
    assert 6 < graph.weights[200:, 200:].nnz / 400 < 15
    assert optimality_gap(graph.weights, mean_scaled(X), graph.beta) < 1e-9


def test_a_hopeless_beta_is_refused_with_one_that_works():
    with pytest.raises(InputError, match="too small") as refusal:
        learn_graph(DIGITS, beta=1e-30)
    advised = float(re.search(r"at least (\S+),", str(refusal.value))[1])
    assert optimality_gap(learn_graph(DIGITS, beta=advised), mean_scaled(DIGITS), advised) < 1e-9


def word_counts():
    """Return wide, sparse rows, with copies, empty rows and a column that has a large offset."""
    counts = np.random.default_rng(100).poisson(3 / np.arange(1, 3001), size=(300, 3000))
    counts[:30], counts[30:33] = counts[0], 0
    counts[:, 5] += 10**9
    return counts


@pytest.mark.parametrize(
    "settings", [{"beta": 1e-3}, {"beta": 10}, {"degree": 10}, {"degree": 5, "local_scaling": True}]
)
def test_sparse_rows_give_the_graph_of_their_dense_form(settings):
    X = sparse.coo_matrix(word_counts())
    assert sparse.issparse(as_sparse_points(X))
    graph = solve(X, **settings)
    dense = solve(X.toarray(), beta=graph.beta, local_scaling="local_scaling" in settings)
    assert abs(graph.weights - dense.weights).max() < 1e-7


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
@pytest.mark.parametrize("X", [DIGITS, np.delete(word_counts(), 5, axis=1), np.zeros((5, 9))])
def test_learn_graph_takes_sparse_rows_and_leaves_them_unchanged(X, metric):
    rows = sparse.csr_array(X)
    graphs = [learn_graph(form, beta=0.1, metric=metric) for form in (rows, X)]
    assert abs(graphs[0] - graphs[1]).max() < 1e-7
    np.testing.assert_array_equal(rows.toarray(), X)


def test_too_many_sparse_rows_are_refused():
    with pytest.raises(LimitError, match="TruncatedSVD"):
        learn_graph(sparse.eye_array(200_001), degree=10)


def test_tensors_are_accepted():
    torch = pytest.importorskip("torch")
    X = torch.tensor(DIGITS, dtype=torch.bfloat16, requires_grad=True)
    for tensor in X, X.to_sparse():
        assert abs(learn_graph(tensor, beta=0.1) - learn_graph(DIGITS, beta=0.1)).max() < 1e-8


def test_a_huge_complete_graph_is_refused_before_any_search():
    X = np.random.default_rng(100).normal(size=(500_000, 2))
    with pytest.raises(LimitError, match="20,000,000 edges"):
        solve(X, beta=0.1, scaling="sum", exact=True)


@pytest.mark.parametrize(
    ("X", "settings", "message"),
    [
        (DIGITS, {}, "either beta or degree"),
        (DIGITS, {"beta": 1, "degree": 3}, "either beta or degree"),
        (DIGITS, {"beta": 0}, "beta must be"),
        (DIGITS, {"beta": np.nan}, "beta must be"),
        (DIGITS, {"beta": "1e-5"}, "not '1e-5'"),
        (DIGITS, {"degree": 0.5}, "degree must be"),
        (DIGITS, {"degree": np.inf}, "degree must be"),
        (DIGITS, {"beta": 1, "n_jobs": 0}, "n_jobs must be"),
        (DIGITS, {"beta": 1, "exact": "no"}, "exact must be"),
        (DIGITS[:1], {"beta": 1}, "at least 2 points"),
        (DIGITS[:0], {"beta": 1}, "at least 2 points"),
        (DIGITS[0], {"beta": 1}, "reshape"),
        (DIGITS * 1j, {"beta": 1}, "real numbers"),
        ([["a", "b"], ["c", "d"]], {"beta": 1}, "real numbers"),
        ([[1, 2], [3]], {"beta": 1}, "real numbers"),
        ([[1, 2], [3, np.nan]], {"beta": 1}, r"X\[1, 1\] is nan"),
        (sparse.csr_array([[1, 0], [0, np.inf]]), {"beta": 1}, r"X\[1, 1\] is inf"),
        (sparse.csr_array(DIGITS * 1j), {"beta": 1}, "real numbers"),
        (sparse.csr_array((0, 3)), {"beta": 1}, "at least 2 points"),
    ],
)
def test_bad_input_is_explained(X, settings, message):
    with pytest.raises(InputError, match=message):
        learn_graph(X, **settings)
