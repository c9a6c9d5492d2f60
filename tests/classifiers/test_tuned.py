"""The tuned networks learn what needs the graph, and one layer is its closed form."""

import numpy as np
import pytest
import torch
from scipy import sparse

from jointgraph.methods.inputs import Inputs

pytest.importorskip("torch_geometric")
tuned = pytest.importorskip("jointgraph.classifiers.tuned")

RNG, TRUTH = np.random.default_rng(100), np.arange(150) % 3
LINKS = np.triu(RNG.random((150, 150)) < np.where(np.equal.outer(TRUTH, TRUTH), 0.2, 0.004), 1)
GRAPH = sparse.csr_array(1.0 * (LINKS | LINKS.T))
X = RNG.normal(size=(150, 6)) + 0.8 * np.eye(6)[TRUTH]


@pytest.mark.parametrize("model", ["GCN", "GraphSAGE", "GAT"])
@pytest.mark.parametrize(
    "settings", [{}, {"norm": "batch", "residual": True, "linear_first": True}]
)
def test_each_beats_the_features_alone(model, settings):
    y, validation = (np.where(np.arange(150) // 45 == part, TRUTH, -1) for part in (0, 1))
    found = tuned.tuned_network(GRAPH, X, y, validation, 100, model, 32, 2, epochs=80, **settings)
    assert np.mean(X[90:, :3].argmax(axis=1) == TRUTH[90:]) < 0.7
    assert np.mean(found[90:].argmax(axis=1) == TRUTH[90:]) > 0.85


def test_a_gcn_layer_is_kipf_and_wellings():
    edges = tuned._edges_with_loops(GRAPH, "GCN", torch.device("cpu"))
    layer, A = tuned._Layer("GCN", 6, 4, edges, residual=False), GRAPH.toarray() + np.eye(150)
    weights = layer.convolution.lin.weight.detach().numpy()
    expected = A / np.sqrt(np.outer(A.sum(axis=0), A.sum(axis=0))) @ X @ weights.T
    np.testing.assert_allclose(layer(torch.tensor(X).float()).detach(), expected, atol=1e-5)


def test_a_networks_own_layers_are_not_the_inputs():
    def network(X, layers=2, seed=7, graph=None):
        return layers, seed, graph is not None

    assert Inputs(X, seed=100, graph=GRAPH).call(network, {}) == (2, 100, True)
