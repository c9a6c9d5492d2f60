"""The network that reads labels."""

import numpy as np
import pytest
import torch
from scipy import sparse

from jointgraph.classifiers.adjacency import normalised
from jointgraph.classifiers.label_network import Network, label_network


def test_the_gradient_is_autograds():
    rng = np.random.default_rng(100)
    A = sparse.random_array((30, 30), density=0.1, rng=rng)
    S, inputs = normalised(A + A.T), rng.normal(size=(30, 5))
    network, rows, labels = Network(S, 5, 3, rng), np.arange(0, 30, 3), rng.integers(3, size=10)
    network.weights += rng.normal(0, 0.05, network.weights.shape)
    parts = network.first, *sum(network.layers, ()), network.last, network.offsets
    first, *inner, last, offsets = leaves = [torch.tensor(p, requires_grad=True) for p in parts]
    h = torch.tensor(inputs) @ first
    for U, V, b in zip(inner[::3], inner[1::3], inner[2::3], strict=True):
        h = h + (h @ U + torch.tensor(S.toarray()) @ h @ V + b).relu()
    torch.nn.functional.cross_entropy((h @ last + offsets)[rows], torch.tensor(labels)).backward()
    expected = np.concatenate([leaf.grad for leaf in leaves], axis=None)
    assert network.gradient(inputs, rows, labels) == pytest.approx(expected, abs=1e-10)


def test_it_learns_a_rule_that_only_the_neighbours_labels_show():
    """Each node has one partner, of the other class, and no feature varies."""
    truth = np.random.default_rng(100).integers(2, size=200)
    truth = np.r_[truth, 1 - truth]
    A = sparse.csr_array(sparse.eye_array(400, k=200) + sparse.eye_array(400, k=-200))
    y = np.where(np.arange(400) < 350, truth, -1)
    assert (label_network(A, np.ones((400, 1)), y, 100).argmax(axis=1) == truth)[350:].all()


def test_a_hub_an_isolated_node_and_a_far_value_leave_it_finite():
    rng, A = np.random.default_rng(100), sparse.lil_array((2000, 2000))
    A[0, 2:] = 1e8
    X = np.r_[[[1e6]], rng.normal(size=(1999, 1))].astype(np.float32)
    probabilities = label_network(sparse.csr_array(A + A.T), X, rng.integers(-1, 2, 2000), 100)
    assert probabilities.sum(axis=1) == pytest.approx(1, abs=1e-5)
