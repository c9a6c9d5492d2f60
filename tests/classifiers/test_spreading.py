import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.special import expit
from sklearn.semi_supervised import LabelSpreading

from jointgraph import spread_labels
from jointgraph.classifiers import shifted_cg, spreading
from jointgraph.classifiers.adjacency import normalised
from jointgraph.classifiers.shifted_cg import solve_shifted
from jointgraph.classifiers.spreading import label_spreading
from jointgraph.errors import InputError, NotConvergedError
from jointgraph.graphs.knn import knn_graph
from jointgraph.graphs.radial import radial_graph


def sample(seed):
    X = np.random.default_rng(seed).normal(size=(60, 3))
    return X, np.where(np.arange(60) < 9, np.arange(60) % 3, -1)


def path(n):
    return sparse.diags_array([np.ones(n - 1)] * 2, offsets=[1, -1], format="csr")


@given(st.integers(0, 1000), st.floats(0.05, 0.95))
def test_equals_scikit_learn(seed, trade_off):
    X, y = sample(seed)
    W = knn_graph(X, 8)
    theirs = LabelSpreading(
        kernel=lambda *_: W.toarray(), alpha=trade_off, tol=1e-13, max_iter=5000
    ).fit(X, y)
    np.testing.assert_allclose(
        spread_labels(W, y, trade_off), theirs.label_distributions_, atol=1e-5
    )


@given(st.integers(0, 1000), st.sampled_from([1, 20, 100]))
def test_all_trade_offs_at_once_equal_the_series(seed, gamma):
    X, y = sample(seed)
    W, trade_offs = radial_graph(X, gamma), [0.5, 0.01, 0.95]
    root = np.sqrt(W.sum(axis=1))
    S, Y = W / root[:, None] / root, np.eye(3)[y] * (y >= 0)[:, None]
    for graph in (W, sparse.csr_array(W)):
        for a, ours in zip(trade_offs, label_spreading(graph, y, trade_offs), strict=True):
            F = Y
            for _ in range(1500):  # sums of positive terms are accurate even where they are tiny
                F = Y + a * S @ F
            np.testing.assert_allclose(ours, F / F.sum(axis=1, keepdims=True), atol=2e-3)


def test_a_label_wins_its_half_of_a_path_although_the_scores_underflow():
    y = np.full(600, -1)
    y[[0, -1]] = 0, 1
    np.testing.assert_array_equal(
        spread_labels(path(600), y, 0.01).argmax(axis=1), np.arange(600) >= 300
    )


def test_a_long_path_is_solved_in_short_stretches(monkeypatch):
    sizes = []

    def counted(S, *arguments):
        sizes.append(S.shape[0])
        return shifted_cg.solve_shifted(S, *arguments)

    monkeypatch.setattr(spreading, "solve_shifted", counted)
    order = np.random.default_rng(100).permutation(3000)
    y = np.select([order == 0, order == 2999], [0, 1], -1)
    scores = spread_labels(path(3000)[order][:, order], y, 0.9)
    # On a path, scores fade by the same factor with each edge.
    odds = np.arccosh(1 / 0.9) * (2 * order - 2999)
    np.testing.assert_allclose(scores[:, 1], expit(odds), atol=1e-3)
    assert max(sizes[1:]) < 400


@pytest.mark.parametrize("gamma", [10, 3000])  # read in float32, and made sparse
def test_a_large_dense_graph_is_solved_within_the_stated_error(gamma):
    X = np.random.default_rng(100).uniform(size=(600, 2))
    S, Y = normalised(radial_graph(X, gamma)), np.eye(600, 3)
    for a, F, error in zip([0.3, 0.99], *solve_shifted(S, Y, [0.3, 0.99], 1e-9), strict=True):
        np.testing.assert_allclose(F, np.linalg.solve(np.eye(600) - a * S, Y), atol=error + 1e-9)
        assert error < 1e-6


@pytest.mark.parametrize("columns", [2, 20])
def test_float32_stays_float32_at_a_loose_tolerance(columns):
    S, Y = normalised(knn_graph(sample(0)[0], 5)), np.eye(60, columns)
    (F,), (error,) = solve_shifted(S.astype(np.float32), Y.astype(np.float32), [0.9], 1e-4)
    assert F.dtype == np.float32
    np.testing.assert_allclose(F, np.linalg.solve(np.eye(60) - 0.9 * S, Y), atol=error)


@pytest.mark.parametrize(
    ("y", "unlabeled"),
    [
        (["a", None, None, "b"], "auto"),
        (["a", "?", "?", "b"], "?"),
        ([-1, 0, 0, 1], 0),
        ([-1, np.nan, np.nan, 1], None),
        (np.array([0, -1, -1, 1]).astype(np.uint8), -1),
    ],
)
def test_labels_follow_the_estimators_rules(y, unlabeled):
    np.testing.assert_array_equal(
        spread_labels(path(4), y, unlabeled=unlabeled), spread_labels(path(4), [0, -1, -1, 1])
    )


def test_minus_one_beside_plus_one_is_a_class_with_a_warning():
    with pytest.warns(UserWarning, match="two classes"):
        assert spread_labels(path(4), [-1, -1, 1, 1]).shape == (4, 2)


def test_a_marker_that_wrapped_round_is_refused_until_it_is_settled():
    y = np.array([0, -1, -1, 1]).astype(np.uint8)
    with pytest.raises(InputError, match="unlabeled=255"):
        spread_labels(path(4), y)
    assert spread_labels(path(4), y, unlabeled=255).shape == (4, 2)
    assert spread_labels(path(4), y, unlabeled=None).shape == (4, 3)


def test_tensors_are_accepted():
    torch = pytest.importorskip("torch")
    W, y = torch.tensor(path(4).toarray()), torch.tensor([0, -1, -1, 1])
    for graph in W.bfloat16().requires_grad_(), W.to_sparse():
        np.testing.assert_allclose(spread_labels(graph, list(y)), spread_labels(path(4), y.numpy()))


def test_a_networkx_graph_keeps_its_order_of_nodes_and_its_weights():
    networkx = pytest.importorskip("networkx")
    graph = networkx.Graph([("z", "a"), ("a", "m", {"weight": 3})])
    expected = spread_labels([[0, 1, 0], [1, 0, 3], [0, 3, 0]], [0, -1, 1])
    np.testing.assert_allclose(spread_labels(graph, [0, -1, 1]), expected)
    with pytest.raises(InputError, match="to_undirected"):
        spread_labels(networkx.DiGraph([(0, 1)]), [0, 1])


def test_unreached_points_get_the_prior_and_are_counted(caplog):
    W = sparse.block_diag([path(4), path(2), sparse.csr_array((1, 1))])
    scores = spread_labels(W, [3, 7, 7, 7, -1, -1, -1])
    np.testing.assert_allclose(scores[4:], [[0.25, 0.75]] * 3)
    assert "reaches 3 of 7 points" in caplog.text


def test_the_diagonal_and_the_scale_do_not_matter_and_the_input_is_unchanged():
    X, y = sample(0)
    W = knn_graph(X, 5).toarray()
    other = 1e-9 * (W + np.eye(60))
    before = other.copy()
    np.testing.assert_allclose(spread_labels(other, y), spread_labels(W, y), atol=1e-7)
    np.testing.assert_array_equal(other, before)


@pytest.mark.parametrize(
    ("W", "y", "trade_off", "message"),
    [
        (np.ones((2, 3)), [0, 1], 0.5, "square"),
        ([[0, 1], [0, 0]], [0, 1], 0.5, "not symmetric"),
        (-path(2), [0, 1], 0.5, "negative"),
        (path(2) * np.nan, [0, 1], 0.5, "NaN"),
        (path(2), [0, 1, 1], 0.5, "2 points"),
        (path(2), [-1, -1], 0.5, "no labels"),
        (path(3), [4, -1, 4], 0.5, "only one class"),
        (path(2), [0.5, 1], 0.5, "whole numbers"),
        (path(2), np.eye(2), 0.5, "one class"),
        (path(2) * 1j, [0, 1], 0.5, "complex"),
        ({0: [1], 1: [0]}, [0, 1], 0.5, "this dict is neither"),
        ([[0, 1, 2], [1, 2, 0]], [0, 1, 1], 0.5, "list of edges"),
        (path(2), [0, 1], 1.0, "between 0 and 1"),
    ],
)
def test_bad_input_names_its_cause(W, y, trade_off, message):
    with pytest.raises(InputError, match=message):
        spread_labels(W, y, trade_off)


def test_it_says_when_it_does_not_converge(monkeypatch):
    monkeypatch.setattr(shifted_cg, "MAX_ITERATIONS", 3)
    with pytest.raises(NotConvergedError, match="did not converge"):
        spread_labels(path(50), [0, 1] + [-1] * 48)


@pytest.mark.parametrize(("dtype", "tolerance"), [(np.float32, 1e-4), (np.float64, 1e-9)])
@pytest.mark.parametrize("power", [0.47, 0.5, 0.53])
def test_a_column_whose_squares_underflow_is_solved(dtype, tolerance, power):
    S, Y = normalised(knn_graph(sample(0)[0], 5)), np.zeros((60, 9))
    Y[0, 0], Y[5, 8] = 1, float(np.finfo(dtype).tiny) ** power
    (F,), _ = solve_shifted(S.astype(dtype), Y.astype(dtype), [0.9], tolerance)
    expected = np.linalg.solve(np.eye(60) - 0.9 * S, Y)
    np.testing.assert_allclose(F[:, 8], expected[:, 8], atol=100 * tolerance * Y[5, 8])


@given(st.integers(0, 149), st.integers(1, 149))
def test_one_unmatched_weight_is_found_anywhere_in_a_dense_graph(row, offset):
    W = np.ones((150, 150))
    W[row, (row + offset) % 150] = 1.25
    with pytest.raises(InputError, match=r"differ by up to 0\.25"):
        spread_labels(W, np.arange(150) % 2)
