from functools import partial
from importlib import import_module

import numpy as np
import pytest
import torch
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.datasets import make_classification
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.metrics import roc_auc_score
from sklearn.svm import SVC

from jointgraph.classifiers.forest import Forest
from jointgraph.classifiers.networks import Training, mlp
from jointgraph.classifiers.supervised import supervised
from jointgraph.errors import InputError
from jointgraph.methods.given.grcn import Network, grcn
from jointgraph.methods.given.jaccard import jaccard

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def nodes():
    """Three classes. The features are weak, and nearly all edges stay within a class."""
    rng, truth = np.random.default_rng(100), np.arange(150) % 3
    X = (rng.random((150, 60)) < 0.05 + 0.1 * (np.arange(60) % 3 == truth[:, None])).astype(float)
    upper = np.triu(rng.random((150, 150)) < np.where(truth == truth[:, None], 0.15, 0.004), 1)
    y, validation = (np.where(np.arange(150) // 30 == part, truth, -1) for part in (0, 1))
    return sparse.csr_array(upper + upper.T, dtype=float), X, y, validation, truth


@pytest.fixture
def geometric():
    pytest.importorskip("torch_geometric", reason="the extra `rivals` is not installed")
    return import_module("jointgraph.classifiers.geometric")


def error(scores, truth):
    return np.mean(scores.argmax(axis=1)[60:] != truth[60:])


@pytest.mark.parametrize(
    ("function", "settings"),
    [
        ("network", {"model": "GCN"}),
        ("network", {"model": "GraphSAGE"}),
        ("network", {"model": "GAT", "skip": True, "options": {"heads": 2}}),
        ("network", {"model": "GIN"}),
        ("appnp", {}),
        ("correct_and_smooth", {}),
    ],
)
def test_a_network_gains_from_the_graph(geometric, nodes, function, settings):
    graph, *known, truth = nodes
    scores = getattr(geometric, function)(graph, *known, 0, epochs=60, **settings)
    np.testing.assert_allclose(scores.sum(axis=1), 1)
    assert error(scores, truth) < 0.15 < error(mlp(*known, 0, epochs=60), truth)


@pytest.mark.parametrize(
    ("model", "settings"),
    [
        ("MLP", {"skip": True}),
        ("SGFormer", {}),
        ("GraphUNet", {}),
        ("GraphSAGE", {"options": {"aggr": "std"}}),
        ("GCN", {"skip": True, "options": {"hidden_channels": 16}}),
    ],
)
def test_an_entry_can_name_other_models(geometric, nodes, model, settings):
    assert geometric.network(*nodes[:4], 0, model, epochs=2, **settings).shape == (150, 3)


def test_weights_count_or_a_complete_graph_is_refused(geometric, nodes):
    graph, *known, truth = nodes
    complete = graph.toarray() + 1e-4 * (1 - np.eye(150))
    for rival in (
        partial(geometric.network, model="GCN"),
        geometric.appnp,
        geometric.correct_and_smooth,
    ):
        assert error(rival(complete, *known, 0, epochs=40, input_scaling="none"), truth) < 0.15
    with pytest.raises(InputError, match="GAT reads no weights"):
        geometric.network(complete, *known, 0, "GAT")


def test_a_misspelt_model_is_named(geometric, nodes):
    with pytest.raises(InputError, match=r"no model 'GraphSage'\. Did you mean 'GraphSAGE'"):
        geometric.network(*nodes[:4], 0, "GraphSage")


def test_validation_labels_choose_the_epoch_and_teach_nothing(nodes):
    _, X, y, validation, _ = nodes
    none, wrong = np.full(150, -1), np.where(validation < 0, -1, (validation + 1) % 3)
    epochs = [mlp(X, y, none, 0, epochs=count, input_scaling="none") for count in range(1, 13)]
    for labels in validation, wrong:
        chosen = mlp(X, y, labels, 0, epochs=12, input_scaling="none")
        hits = [np.sum(scores.argmax(axis=1) == labels) for scores in epochs]
        assert hits[[np.array_equal(chosen, scores) for scores in epochs].index(True)] == max(hits)


@pytest.mark.parametrize("measure", ["accuracy", "roc_auc"])
def test_with_two_classes_the_epoch_is_best_by_the_measure(nodes, measure):
    _, X, y, validation, _ = nodes
    y, validation = (np.minimum(labels, 1) for labels in (y, validation))
    rows, settings = validation >= 0, {"input_scaling": "none", "measure": measure}

    def scored(P):
        truth = validation[rows]
        return np.mean(P[rows].argmax(axis=1) == truth), roc_auc_score(truth, P[rows, 1])

    epochs = [scored(mlp(X, y, np.full(150, -1), 0, epochs=n, **settings)) for n in range(1, 21)]
    chosen, place = scored(mlp(X, y, validation, 0, epochs=20, **settings)), measure == "roc_auc"
    assert chosen[place] == max(each[place] for each in epochs)
    assert chosen[not place] < max(each[not place] for each in epochs)


@pytest.mark.parametrize(
    ("dimensions", "similarity"), [(8, "centred cosine"), (8, "inner product"), (None, "cosine")]
)
def test_grcn_has_the_gradient_of_its_dense_formula(nodes, dimensions, similarity):
    graph, X, y, validation, truth = nodes
    train = Training(X, y, validation, 0, input_scaling="none")
    network = Network(train, graph, 5, dimensions, 4, 0, similarity)
    Z, (first, second) = network.embedding(), network.classifying
    A = torch.tensor(graph.toarray() + np.eye(150)).float()
    A = A + network.pairs.to_dense() * (Z @ Z.T).relu()
    L = A / (A.sum(dim=1) * A.sum(dim=1, keepdim=True)).sqrt()
    outputs = network(network.x), L @ second((L @ first(network.x)).relu())
    ours, dense = (torch.autograd.grad(o.square().sum(), [*network.parameters()]) for o in outputs)
    torch.testing.assert_close(ours, dense, rtol=1e-3, atol=1e-4)
    fitted = grcn(X, y, validation, 0, graph, 5, dimensions, similarity=similarity, epochs=60)
    assert error(fitted.scores, truth) < 0.15


def test_jaccard_keeps_the_edges_that_scipy_finds_alike(nodes):
    graph, X = nodes[:2]
    kept = graph.toarray() * (1 - cdist(X > 0, X > 0, "jaccard") >= 0.07)
    np.testing.assert_array_equal(jaccard(X, graph, 0.07).toarray(), kept)
    assert 0 < kept.sum() < graph.sum()


def test_the_rivals_on_tables_are_scikit_learns():
    X, truth = make_classification(200, n_informative=5, n_classes=3, random_state=100)
    y = np.where(np.arange(200) < 90, truth, -1)
    expected = RandomForestClassifier(5, random_state=1).fit(X[:90], y[:90]).predict_proba(X)
    np.testing.assert_array_equal(supervised(X, y, 1, "forest", n_estimators=5), expected)
    # With the first γ, an SVM knows only its own rows.
    tuned = supervised(X, y, 0, "svm", gamma=[100, "scale"]).argmax(axis=1)
    np.testing.assert_array_equal(tuned, SVC(break_ties=True).fit(X[:90], y[:90]).predict(X))


@pytest.mark.parametrize("leaf", [1, 7, 100])
def test_a_forest_of_arrays_predicts_as_scikit_learn_does(leaf):
    X, y = make_classification(300, n_informative=5, n_classes=4, random_state=100)
    fitted = ExtraTreesClassifier(9, min_samples_leaf=leaf, random_state=0).fit(X[:99], y[:99])
    np.testing.assert_allclose(Forest.of(fitted)(X), fitted.predict_proba(X), atol=1e-6)
    assert Forest.of(fitted).is_sound(20)


def test_the_full_grcn_finds_its_neighbours_anew(nodes):
    graph, X, y, validation, _ = nodes

    def scores(**settings):
        return grcn(X, y, validation, 0, graph, k=5, epochs=10, **settings).scores

    assert np.array_equal(scores(revision_rate=0), scores(revision_rate=0, fast=False))
    assert not np.allclose(scores(revision_rate=0.1), scores(revision_rate=0.1, fast=False))
