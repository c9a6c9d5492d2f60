import numpy as np
import pytest
import torch
from sklearn.datasets import make_blobs

from jointgraph.classifiers.gcn import Adam, Dropout, Network, gcn, scaled
from jointgraph.data.splits import by_count, by_ratio, only
from jointgraph.data.synthetic import two_cluster_pairs
from jointgraph.errors import InputError
from jointgraph.graphs.knn import knn_graph
from jointgraph.graphs.log_degree import learn_graph
from jointgraph.graphs.radial import radial_graph

X, TRUTH = make_blobs(150, n_features=6, centers=3, cluster_std=2, random_state=0)
Y, VALIDATION = only(TRUTH, np.arange(15)), only(TRUTH, np.arange(15, 45))


@pytest.mark.parametrize("inputs", [X, X * (X > 8)], ids=["dense", "sparse"])
@pytest.mark.parametrize("W", [knn_graph(X, 4), radial_graph(X, 1), radial_graph(X, 200)])
def test_the_network_and_its_gradient_are_equation_7(W, inputs):
    A = torch.tensor((W if isinstance(W, np.ndarray) else W.toarray()) + np.eye(150)).float()
    L = A / A.sum(1).sqrt()[:, None] / A.sum(1).sqrt()
    torch.manual_seed(0)
    layers = [torch.randn(6, 16, requires_grad=True), torch.randn(16, 3, requires_grad=True)]
    network = Network(W, inputs, torch.device("cpu"))
    assert network.X.is_sparse_csr == (inputs is not X)
    for drop in (None, Dropout(0, np.random.default_rng(0))):
        ours = network.logits(network.rows(VALIDATION)[0], *layers, drop)
        plain = (L @ (L @ torch.tensor(inputs).float() @ layers[0]).relu() @ layers[1])[15:45]
        torch.testing.assert_close(ours, plain, rtol=1e-4, atol=1e-3)
        gradients = [torch.autograd.grad(out.square().mean(), layers) for out in (ours, plain)]
        torch.testing.assert_close(*gradients, rtol=1e-4, atol=1e-2)


def test_the_optimiser_is_torchs_adam():
    ours, theirs = (torch.arange(4.0).requires_grad_() for _ in range(2))
    optimiser, reference = Adam([ours], 0.01), torch.optim.Adam([theirs], lr=0.01)
    for _ in range(5):
        optimiser.step(ours.cos().sum())
        reference.zero_grad()
        theirs.cos().sum().backward()
        reference.step()
    torch.testing.assert_close(ours, theirs)


@pytest.mark.parametrize("rate", [0.5, 0.75])
def test_dropout_drops_its_share_and_keeps_the_mean(rate):
    dropped = Dropout(rate, np.random.default_rng(0)).product(torch.ones(999, 21), torch.eye(21))
    assert dropped.unique().tolist() == [0, 1 / (1 - rate)]
    assert float(dropped.mean()) == pytest.approx(1, abs=0.03)


def test_normalised_rows_sum_to_one_unless_empty():
    assert scaled(np.array([[1.0, 3], [0, 0]]), "row-normalised").tolist() == [[0.25, 0.75], [0, 0]]


def test_kipfs_rule_returns_the_first_epoch_that_it_may_stop_at_when_the_loss_only_rises():
    wrong = np.where(VALIDATION < 0, -1, (VALIDATION + 1) % 3)
    stopped = gcn(knn_graph(X, 5), X, Y, wrong, 0, stopping="kipf")
    assert np.array_equal(stopped, gcn(knn_graph(X, 5), X, Y, wrong, 0, 12, stopping="never"))


def test_training_does_not_stop_on_the_plateau_of_the_start():
    # On this seed, no validation loss of the first 50 epochs is below the first.
    data = two_cluster_pairs()
    split = by_ratio(data.labels, data.classes, 114, 0.6)
    known = (only(data.labels, rows) for rows in (split.train, split.validation))
    scores = gcn(learn_graph(data.inputs, beta=1e-5), data.inputs, *known, seed=114)
    assert np.mean(scores.argmax(axis=1) == data.labels) > 0.9


@pytest.mark.parametrize("seed", [129, 137])
def test_a_lucky_first_epoch_is_not_kept_once_training_has_left_the_plateau(seed):
    data = two_cluster_pairs()
    split = by_count(data.labels, data.classes, seed, train=40, validation=30)
    known = (only(data.labels, rows) for rows in (split.train, split.validation))
    scores = gcn(knn_graph(data.inputs, 1), data.inputs, *known, seed=seed)
    assert np.mean(scores.argmax(axis=1) == data.labels) > 0.8


@pytest.mark.parametrize(
    "setting", [{"stopping": "soon"}, {"input_scaling": "unit"}, {"dropout": 1}, {"width": 0}]
)
def test_a_bad_setting_is_named(setting):
    with pytest.raises(InputError, match=next(iter(setting))):
        gcn(knn_graph(X, 5), X, Y, VALIDATION, 0, **setting)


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
