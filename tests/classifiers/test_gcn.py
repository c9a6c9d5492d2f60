import numpy as np
import pytest
import torch
from sklearn.datasets import make_blobs

from jointgraph.classifiers import gcn as module
from jointgraph.classifiers.adjacency import normalised
from jointgraph.classifiers.gcn import forward, gcn
from jointgraph.data.splits import only
from jointgraph.errors import InputError
from jointgraph.graphs.knn import knn_graph
from jointgraph.graphs.radial import radial_graph

X, TRUTH = make_blobs(150, n_features=6, centers=3, cluster_std=2, random_state=0)
Y, VALIDATION = only(TRUTH, np.arange(15)), only(TRUTH, np.arange(15, 45))


@pytest.mark.parametrize("W", [knn_graph(X, 4), radial_graph(X, 1), radial_graph(X, 200)])
def test_the_network_and_its_gradient_are_equation_7(W):
    A = torch.tensor((W if isinstance(W, np.ndarray) else W.toarray()) + np.eye(150)).float()
    L = A / A.sum(1).sqrt()[:, None] / A.sum(1).sqrt()
    torch.manual_seed(0)
    layers = [torch.randn(6, 16, requires_grad=True), torch.randn(16, 3, requires_grad=True)]
    inputs = torch.tensor(X).float()
    ours = forward(module._to_torch(module._thinned(normalised(W, 1.0)), "cpu"), inputs, layers)
    plain = L @ (L @ inputs @ layers[0]).relu() @ layers[1]
    torch.testing.assert_close(ours, plain, rtol=1e-4, atol=1e-3)
    gradients = [torch.autograd.grad(out.square().mean(), layers) for out in (ours, plain)]
    torch.testing.assert_close(*gradients, rtol=1e-4, atol=1e-2)


def test_the_optimiser_is_torchs_adam():
    ours, theirs = (torch.arange(4.0).requires_grad_() for _ in range(2))
    optimiser, reference = module._Adam([ours]), torch.optim.Adam([theirs], lr=0.01)
    for _ in range(5):
        optimiser.step(ours.cos().sum())
        reference.zero_grad()
        theirs.cos().sum().backward()
        reference.step()
    torch.testing.assert_close(ours, theirs)


def test_dropout_drops_half_and_doubles_the_rest():
    dropped = module._dense(torch.ones(999, 21), torch.eye(21), np.random.default_rng(0))
    assert dropped.unique().tolist() == [0, 2]
    assert float(dropped.mean()) == pytest.approx(1, abs=0.03)


@pytest.mark.parametrize("validation", [VALIDATION, np.full(150, -1)])
@pytest.mark.parametrize("scale", [1e-4, 1e4])
def test_it_trains_at_any_scale_of_the_inputs(scale, validation):
    scores = gcn(knn_graph(X, 5), scale * (X + 100), Y, validation, seed=0)
    assert scores[np.arange(150), TRUTH].mean() > 0.9


def test_the_seed_fixes_the_result():
    a, b, c = (gcn(knn_graph(X, 5), X, Y, VALIDATION, seed, epochs=10) for seed in (0, 0, 1))
    assert np.array_equal(a, b)
    assert not np.array_equal(a, c)


def test_a_missing_device_is_named():
    with pytest.raises(InputError, match="cuda:99"):
        gcn(knn_graph(X, 5), X, Y, VALIDATION, 0, device="cuda:99")
