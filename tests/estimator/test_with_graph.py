"""`fit(X, y, graph=...)`, on generated graphs whose truth is known."""

import subprocess
import sys
import tracemalloc

import networkx as nx
import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from jointgraph import JointGraphClassifier, LabeledKFold
from jointgraph.errors import InputError, UnreachedWarning, UnusedGraphWarning
from jointgraph.estimator.storage import from_arrays, to_arrays
from jointgraph.files import read_arrays, write_arrays
from jointgraph.methods.committee.linking import homophily

pytestmark = [
    pytest.mark.slow,
    pytest.mark.filterwarnings("ignore::jointgraph.errors.UnreachedWarning"),
]


def planted(n=600, within=0.9, shift=0, signal=1.0, seed=100):
    """Three classes. That share of the edges leads `shift` classes on, and the rest anywhere."""
    rng, truth = np.random.default_rng(seed), np.arange(n) % 3
    X = rng.normal(size=(n, 8)) + signal * np.eye(3, 8)[truth]
    i, j = rng.integers(n, size=(2, 4 * n))
    j = np.where(rng.random(len(i)) < within, j - j % 3 + (i + shift) % 3, j)
    A = sparse.csr_array((np.ones(len(i)), (i, j)), shape=(n, n))
    A = sparse.triu((A + A.T > 0) * 1.0, 1, format="csr")
    return X, truth, A + A.T


def fitted(X, y, graph=None, **parameters):
    return JointGraphClassifier(random_state=0, **parameters).fit(X, y, graph=graph)


def test_edges_within_the_classes_help_and_the_stated_accuracy_is_true(hide, error):
    X, truth, A = planted(signal=1.5, within=0.6)
    y = hide(truth, 0.3)
    model = fitted(X, y, A)
    assert error(model, y, truth) < error(fitted(X, y), y, truth) - 0.1
    assert 1 - model.held_out_.accuracy == pytest.approx(error(model, y, truth), abs=0.05)


def test_edges_between_two_classes_help(hide, error):
    X, truth, A = planted()
    ends = sparse.triu(A, format="coo")
    truth = (np.arange(600) // 3) % 2
    X = np.random.default_rng(100).normal(size=(600, 8)) + 0.4 * truth[:, None]
    A = sparse.coo_array(((truth[ends.row] != truth[ends.col]) * 1.0, ends.coords), A.shape)
    y = hide(truth, 0.3)
    assert error(fitted(X, y, A), y, truth) < error(fitted(X, y), y, truth) / 2


@pytest.mark.parametrize("share", [0.01, 0.1])
def test_random_edges_cost_under_a_point(hide, error, share):
    costs = []
    for seed in 100, 101, 102:
        X, truth, A = planted(within=0, signal=2, seed=seed)
        y = hide(truth, share, seed)
        costs.append(error(fitted(X, y, A), y, truth) - error(fitted(X, y), y, truth))
    assert np.mean(costs) < 0.01


def test_a_good_graph_counts_beside_useless_features_or_the_fit_says_that_it_did_not(error):
    X, truth, A = planted(signal=0)
    y = np.where(np.arange(600) < 9, truth, -1)
    assert error(fitted(X, y, A), y, truth) < 0.15
    with pytest.warns(UnusedGraphWarning, match="leave X out"):
        fitted(X, np.where(np.arange(600) < 3, truth, -1), A)


def test_one_heavy_edge_does_not_speak_for_the_graph():
    _, truth, A = planted()
    heavy = sparse.triu(A, format="csr")
    heavy.data[5] = 1000
    classes = np.eye(3)[truth]
    assert homophily(heavy + heavy.T, classes) == homophily(A, classes) > 0.8


def test_each_given_edge_has_a_score_and_those_across_classes_a_low_one(hide):
    X, truth, A = planted(within=0.7, signal=2)
    model = fitted(X, hide(truth), A)
    scores = model.edge_scores_.tocoo()
    assert not ((scores > 0) != (A > 0)).nnz
    assert scores.max() <= 1
    assert roc_auc_score(truth[scores.row] == truth[scores.col], scores.data) > 0.95
    for graph in scores, model.graph_:
        assert abs(graph - graph.T).max() < 1e-6
    refined = model.graph_.tocoo()
    across = np.average(truth[refined.row] != truth[refined.col], weights=refined.data)
    assert across < 0.6 * np.mean(truth[scores.row] != truth[scores.col])
    assert fitted(X, hide(truth)).edge_scores_ is None


@pytest.mark.parametrize("X", [None, np.ones((600, 3)), np.empty((600, 0))])
def test_the_edges_alone_are_enough(X, hide, error):
    _, truth, A = planted()
    assert error(fitted(X, y := hide(truth), A), y, truth) < 0.02


def test_nodes_with_equal_features_are_not_fused(hide, error):
    X, truth, A = planted()
    assert error(fitted(X[:, -2:] > 0, y := hide(truth), A), y, truth) < 0.03


def test_an_isolated_node_goes_by_its_features_or_is_flagged(hide):
    X, truth, A = planted(signal=5)
    linked, y = np.arange(600) >= 60, hide(truth)
    A, y[~linked] = A * linked * linked[:, None], -1
    assert np.mean(fitted(X, y, A).transduction_[~linked] == truth[~linked]) > 0.95
    with pytest.warns(UnreachedWarning):
        model = fitted(None, y, A)
    assert model.unreached_[~linked].all()
    assert model.label_distributions_[~linked].max() < 0.6


@pytest.mark.parametrize("seed", [100, 101])
@pytest.mark.parametrize("has_features", [True, False])
def test_neither_the_nodes_order_nor_the_weights_unit_changes_anything(hide, seed, has_features):
    X, truth, A = planted(150, seed=seed)
    X, y = (X > 0)[:, : 3 * has_features] * 1.0, hide(truth, 0.3)
    order = np.random.default_rng(seed).permutation(150)
    first, second = fitted(X, y, A), fitted(X[order], y[order], 1024 * A[order][:, order])
    np.testing.assert_array_equal(second.label_distributions_, first.label_distributions_[order])
    assert not (second.edge_scores_ != first.edge_scores_[order][:, order]).nnz


@pytest.mark.parametrize("has_features", [True, False])
def test_new_nodes_are_placed_by_their_links_also_after_saving(hide, tmp_path, has_features):
    X, truth, A = planted(750)
    old, new = (X[:600], X[600:]) if has_features else (None, None)
    model, links = fitted(old, hide(truth[:600]), A[:600, :600]), A[600:, :600]
    assert model.score(new, truth[600:], graph=links) > 0.93
    write_arrays(tmp_path / "model.npz", to_arrays(model))
    loaded = from_arrays(read_arrays(tmp_path / "model.npz"))
    for graph in [links, None][: 1 + has_features]:
        np.testing.assert_array_equal(
            loaded.predict_proba(new, graph=graph), model.predict_proba(new, graph=graph)
        )
    if has_features:
        with pytest.warns(UnusedGraphWarning, match="Pipeline"):
            assert 0.55 < model.score(new, truth[600:]) < 0.8
        np.testing.assert_allclose(model.transform(old), model.embedding_, atol=1e-4)
    else:
        with pytest.raises(InputError, match=r"predict\(None, graph=B\)"):
            model.predict(X[600:])


def test_every_cut_array_of_a_saved_model_is_reported(hide):
    X, truth, A = planted(90)
    stored = to_arrays(fitted(X, hide(truth), A))
    for name, array in stored.items():
        with pytest.raises(InputError, match="damaged"):
            from_arrays({**stored, name: array[..., :-1] if array.ndim else np.array("{")})


def test_a_pipeline_passes_the_graph_on(hide):
    X, truth, A = planted(150)
    y, pipeline = hide(truth), make_pipeline(StandardScaler(), JointGraphClassifier(random_state=0))
    pipeline.fit(X, y, jointgraphclassifier__graph=A)
    scaled = pipeline[0].transform(X)
    np.testing.assert_array_equal(
        pipeline.predict_proba(X[:9], graph=A[:9]),
        fitted(scaled, y, A).predict_proba(scaled[:9], graph=A[:9]),
    )


@pytest.mark.parametrize("form", [sparse.csr_array, nx.Graph, lambda A: np.array(A.nonzero())])
def test_a_search_is_refused_with_the_way_out(hide, form):
    X, truth, A = planted(90)
    search = GridSearchCV(
        JointGraphClassifier(), {"degree": [5]}, cv=LabeledKFold(), error_score="raise"
    )
    with pytest.raises(InputError, match=r"held_out_\.accuracy"):
        search.fit(X, hide(truth, 0.3), graph=form(A))


def test_what_needs_a_graph_or_cannot_use_one_says_so(blobs):
    X, y, _ = blobs
    with pytest.raises(InputError, match="graph"):
        fitted(X, y, method="refined")
    with pytest.raises(InputError, match="fitted without a graph"):
        fitted(X, y).predict(X, graph=np.eye(120))
    with pytest.raises(InputError, match="as graph="):
        JointGraphClassifier().fit(X, y, sparse.eye_array(120))
    with pytest.raises(InputError, match="no edge"):
        fitted(None, y, np.eye(120))


def test_memory_does_not_grow_with_the_square_of_the_nodes(hide):
    _, truth, A = planted(30_000)
    tracemalloc.start()
    fitted(None, hide(truth, 0.005), A)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30_000**2 / 2  # half a byte for each pair


def test_torch_is_not_loaded():
    script = """
import sys, numpy as np, jointgraph
X = np.random.default_rng(0).normal(size=(40, 3))
jointgraph.JointGraphClassifier().fit(X, [0, 1, -1, -1] * 10, graph=[range(39), range(1, 40)])
sys.exit("torch" in sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
