"""Each `method` and `classifier` does what it is there for."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import make_blobs, make_circles
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import kneighbors_graph

from jointgraph import JointGraphClassifier
from jointgraph.classifiers.poisson import poisson_learning
from jointgraph.errors import InputError
from jointgraph.estimator.storage import from_arrays, to_arrays
from jointgraph.methods.experts import EXPERTS

pytestmark = pytest.mark.slow


def fit(X, y, domains=None, **arguments):
    return JointGraphClassifier(random_state=0, **arguments).fit(X, y, domains)


@pytest.mark.parametrize("classifier", ["auto", "ls", "poisson"])
@pytest.mark.parametrize("method", ["joint", "joint-plus"])
def test_a_method_labels_digits_and_survives_storage(digits, hide, error, method, classifier):
    X, truth = (part[:400] for part in digits)
    y = hide(truth)
    model = fit(X, y, method=method, classifier=classifier)
    assert error(model, y, truth) < 0.08
    own = "ls" if method == "joint" else "self-training"
    assert model.settings_["classifier"] == (own if classifier == "auto" else classifier)
    loaded = from_arrays(to_arrays(model))
    np.testing.assert_allclose(
        loaded.predict_proba(X)[y == -1], model.label_distributions_[y == -1]
    )


@pytest.mark.parametrize("method", ["knn", "radial", "kalo", "nca-knn"])
def test_a_baseline_graph_is_a_method(digits, hide, error, method):
    X, truth = (part[:400] for part in digits)
    model = fit(X, y := hide(truth), method=method)
    assert model.settings_["representation"] == method
    assert error(model, y, truth) < 0.1
    assert from_arrays(to_arrays(model)).score(X + 0.1, truth) > 0.9


def test_the_knn_method_has_scikit_learns_graph(blobs):
    directed = kneighbors_graph(blobs[0], 5)
    assert (fit(*blobs[:2], method="knn").graph_ != directed.maximum(directed.T)).nnz == 0


@pytest.mark.parametrize(
    ("leader", "ran"),
    [
        ("joint graph with feedback", (2, "own", 0, None)),
        ("joint graph with self-training", (1, "self-training", 3, None)),
        ("joint graph", (1, "ls", 0, 0.9)),
        ("graph of the main directions", (0, "ls", 0, 0.99)),
    ],
)
def test_the_settings_say_what_the_leader_ran(blobs, monkeypatch, leader, ran):
    experts = [replace(each, trust=1e9 if each.name == leader else 1) for each in EXPERTS["auto"]]
    monkeypatch.setitem(EXPERTS, "auto", experts)
    settings = fit(*blobs[:2]).settings_
    assert settings["representation"] == leader
    assert (*map(settings.get, ["rounds", "classifier", "classifier_rounds", "trade_off"]),) == ran


def test_poisson_is_run_on_the_estimators_graph(digits, hide):
    X, truth = (part[:400] for part in digits)
    y = hide(truth, share=0.001)
    model = fit(X, y, method="joint-plus", classifier="poisson")
    expected = poisson_learning(model.graph_, y).argmax(axis=1)
    assert np.mean(model.transduction_ == expected) > 0.9
    assert model.settings_["classifier"] == "poisson"


def test_end_to_end_shrinks_a_loud_column_of_noise(hide, error):
    rng, truth = np.random.default_rng(100), np.arange(120) % 2
    X = np.column_stack([truth + rng.normal(0, 0.2, 120), rng.normal(size=(120, 3))])
    y = hide(truth, 0.3)
    model = fit(X, y, method="end-to-end")
    weights = np.linalg.norm(model.components_, axis=0)
    assert weights[0] > 2 * weights[1:].max()
    assert error(model, y, truth) < 0.05


@pytest.mark.parametrize("method", ["mix", "mix-linear"])
def test_a_mix_finds_the_layer_that_holds_the_classes(hide, error, method):
    signal, truth = make_blobs(300, centers=4 * np.eye(3, 12), random_state=100)
    layers = np.random.default_rng(100).normal(0, 3, (300, 3, 12))
    layers[:, 1] = signal
    y = hide(truth[:200], 0.2)
    model = fit(layers[:200], y, method=method)
    weights = np.linalg.norm(model.components_.reshape(-1, 3, 12), axis=(0, 2))
    assert weights[1] > 4 * weights[[0, 2]].max()
    assert error(model, y, truth[:200]) < 0.05
    assert model.score(layers[200:], truth[200:]) > 0.9


def test_the_bridge_adapts_where_a_model_of_the_source_fails(error):
    truth, domains = np.arange(400) % 2, np.arange(400) // 200
    X = np.random.default_rng(100).normal(size=(400, 5)) * 0.3
    X[:, 0] += 2 * truth
    X[:, 1] += np.where(domains == 0, 2 * truth, 4)
    y = np.where(domains == 0, truth, -1)
    model = fit(X, y, domains, method="bridge")
    assert error(model, y, truth) < 0.05
    assert model.held_out_ is None
    assert LogisticRegression().fit(X[:200], y[:200]).score(X[200:], truth[200:]) < 0.8


@pytest.mark.parametrize(
    ("shape", "arguments", "message"),
    [
        ((8, 4), {"method": "jointplus"}, "no method 'jointplus'. Did you mean 'joint-plus'"),
        ((8, 4), {"classifier": "gcn"}, "Choose from: auto, ls, poisson"),
        ((8, 4), {"method": "mix"}, "rows × layers × columns"),
        ((8, 2, 2), {}, "only the methods mix and mix-linear"),
        ((8, 4), {"method": "bridge"}, "go together"),
        ((8, 4), {"domains": np.arange(8) % 2}, "go together"),
        ((8, 4), {"method": "bridge", "domains": [0, 1]}, "8 rows, but domains"),
        ((8, 4), {"method": "bridge", "domains": np.arange(8)}, "0 for the source"),
    ],
)
def test_a_wrong_combination_is_named(shape, arguments, message):
    with pytest.raises(InputError, match=message):
        fit(np.arange(32.0).reshape(shape), np.arange(8) % 2, **arguments)


def test_eight_labels_are_enough_to_drop_a_default_that_fails():
    rng = np.random.default_rng(0)
    X, truth = make_circles(300, noise=0.03, factor=0.4, random_state=0)
    X = X @ rng.normal(size=(2, 20)) + 0.02 * rng.normal(size=(300, 20))
    y = np.full(300, -1)
    for label in 0, 1:
        y[np.flatnonzero(truth == label)[:4]] = label
    model = JointGraphClassifier(random_state=0).fit(X, y)
    assert np.mean(model.transduction_ == truth) > 0.95
    assert model.held_out_ is None


@pytest.mark.parametrize("method", ["mix", "mix-linear"])
def test_a_mix_runs_no_round_with_one_label_a_class(method):
    layers, y = np.random.default_rng(100).normal(size=(30, 2, 3)), np.r_[0, 1, [-1] * 28]
    assert fit(layers, y, method=method).settings_["rounds"] == 0


def test_a_mix_refuses_other_layers_of_the_same_total_width():
    layers = np.random.default_rng(0).normal(size=(30, 3, 4))
    model = JointGraphClassifier(method="mix").fit(layers, np.arange(30) % 2)
    with pytest.raises(InputError, match="4 layers, but the model was fitted on 3"):
        model.predict(layers.transpose(0, 2, 1))


def test_a_target_that_repeats_the_source_is_named(blobs):
    X, y, _ = blobs
    with pytest.raises(InputError, match="repeat rows of the other"):
        fit(np.vstack([X, X]), np.r_[y, np.full(120, -1)], np.arange(240) // 120, method="bridge")


@pytest.mark.parametrize(("method", "rounds"), [("bridge", 3), ("end-to-end", 16)])
def test_unreached_rows_get_one_warning_and_no_log(caplog, method, rounds):
    X = np.random.default_rng(100).normal(size=(40, 2)) + 100 * (np.arange(40) // 20)[:, None]
    y = np.r_[0, 1, np.full(38, -1)]
    with pytest.warns(UserWarning, match="No label reaches") as caught:
        model = fit(
            X, y, np.arange(40) % 2 if method == "bridge" else None, method=method, degree=2
        )
    assert (len(caught), caplog.messages, model.n_iter_) == (1, [], rounds)


def test_the_settings_keep_their_released_keys(blobs):
    X, y, _ = blobs
    always = {"standardised", "layers", "representation", "rounds"}
    assert set(fit(X, y).settings_) >= always | {"classifier", "classifier_rounds"}
    spreading = fit(X, y, method="joint-plus", classifier="ls").settings_
    assert set(spreading) == always | {"classifier", "trade_off", "weights"}
