import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import approx_fprime
from scipy.spatial.distance import pdist, squareform

from jointgraph.classifiers.spreading import spread_labels
from jointgraph.errors import InputError
from jointgraph.graphs.knn import knn_graph
from jointgraph.joint.layer_mix import LayerMix, learn_weights
from jointgraph.joint.objective import ThetaObjective
from jointgraph.joint.triplets import Triplets, random_triplets
from jointgraph.methods.memo import Memo
from jointgraph.methods.mix import mix
from jointgraph.methods.mix_linear import mix_linear

SETTINGS = {"degree": 8, "alpha": 1, "margin": 0.3, "steps": 60, "rounds": 2}


def planted(seed=0, n=120):
    """Four layers of noise, of which only layer 1 also holds the class."""
    truth = np.arange(n) % 2
    layers = np.random.default_rng(seed).normal(size=(n, 4, 6))
    layers[:, 1, 0] += 6 * truth
    return layers, truth, np.where(np.arange(n) < 40, truth, -1)


@given(st.integers(0, 1000))
def test_objective_and_gradient_match_the_definition(seed):
    layers, _, y = planted(seed, n=50)
    layer_mix, rows, W = LayerMix(layers), random_triplets(y, seed), knn_graph(layers[:, 0], 3)

    def by_definition(weights):
        z = pdist(np.einsum("k,nkd->nd", weights, layer_mix.features), "sqeuclidean")
        Z, (i, j, k) = squareform(z / z.mean()), rows.T
        return np.maximum(Z[i, j] - Z[i, k] + 0.3, 0).sum() + 0.5 * (W.toarray() * Z).sum()

    objective = ThetaObjective(layer_mix, Triplets.from_rows(rows), margin=0.3, graph=W, alpha=0.5)
    weights = np.random.default_rng(seed).normal(size=4)
    value, gradient = objective(weights[None])
    assert value == pytest.approx(by_definition(weights))
    np.testing.assert_allclose(gradient[0], approx_fprime(weights, by_definition), atol=1e-3)


def test_finds_the_layer_that_holds_the_class():
    layers, _, y = planted()
    (weights,) = np.abs(learn_weights(LayerMix(layers), y, margin=0.3, steps=100))
    assert weights[1] > 0.6 * weights.sum()


def test_a_layers_units_do_not_matter():
    layers, _, y = planted()
    rescaled = layers * np.array([1e3, 1e-3, 1, 7])[:, None] + 5
    np.testing.assert_allclose(
        *(learn_weights(LayerMix(each), y, 0.3, 30) for each in (layers, rescaled)), atol=1e-6
    )


def test_a_constant_layer_gets_no_weight():
    layers, _, y = planted()
    layers[:, 0] = 0.1
    assert learn_weights(LayerMix(layers), y, 0.3, 30)[0, 0] == 0


def test_new_points_are_mixed_like_the_fitted_ones():
    layers, _, _ = planted()
    layer_mix, weights = LayerMix(layers), np.array([[1.0, -2, 3, 0]])
    np.testing.assert_allclose(
        layer_mix.projection(weights)(layers[:5].reshape(5, -1)),
        layer_mix.embed(weights, layer_mix.features)[:5],
        atol=1e-6,
    )


@pytest.mark.parametrize(
    ("layers", "message"),
    [
        (np.eye(3), "two layers"),
        (np.eye(3)[:, None], "two layers"),
        (np.ones((3, 2, 2)), "identical"),
    ],
)
def test_refuses_what_has_nothing_to_mix(layers, message):
    with pytest.raises(InputError, match=message):
        LayerMix(layers)


@pytest.mark.parametrize(
    ("method", "more"), [(mix, {}), (mix_linear, {"mix_margin": 0.3, "mix_steps": 60, "k": 3})]
)
def test_methods_classify_and_report_their_weights(method, more):
    layers, truth, y = planted()
    first, second = method(layers, y, 0, Memo(), **SETTINGS, **more)
    assert np.mean(spread_labels(second.graph, y).argmax(axis=1) == truth) > 0.95
    assert sum(abs(first.trace[f"layer_{k}"]) for k in range(4)) == pytest.approx(1)


def test_one_label_a_class_keeps_equal_weights(caplog):
    layers, _, y = planted()
    y[2:] = -1
    caplog.set_level("INFO")
    (only,) = mix(layers, y, 0, Memo(), **SETTINGS)
    assert [only.trace[f"layer_{k}"] for k in range(4)] == [0.25] * 4
    assert "No class has two labels" in caplog.text


def test_grid_points_of_one_job_do_not_affect_each_other():
    layers, _, y = planted()

    def embedding(memo, mix_steps):
        rounds = mix_linear(
            layers, y, 0, memo, mix_margin=0.3, mix_steps=mix_steps, k=3, **SETTINGS
        )
        return next(rounds).embedding

    shared = Memo()
    embedding(shared, 1)
    np.testing.assert_array_equal(embedding(shared, 40), embedding(Memo(), 40))
