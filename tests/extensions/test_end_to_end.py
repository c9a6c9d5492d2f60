from itertools import islice

import numpy as np
import pytest
import torch

from jointgraph.classifiers.adjacency import normalised
from jointgraph.classifiers.inputs import one_hot
from jointgraph.errors import InputError
from jointgraph.graphs.log_degree import solve
from jointgraph.joint.end_to_end import FOLDS, held_out_loss, train_end_to_end
from jointgraph.joint.implicit import Edges, edge_distances, log_degree_weights, spread
from jointgraph.methods.end_to_end import end_to_end

CPU = torch.device("cpu")


def hidden_classes(n=150, labels=60, seed=0):
    """Two classes that differ in the first column, under five wider columns of noise."""
    rng = np.random.default_rng(seed)
    truth = np.arange(n) % 2
    X = rng.normal(size=(n, 6)) * [0.2, 2, 2, 2, 2, 2]
    X[:, 0] += 1.5 * truth
    return X, np.where(np.arange(n) < labels, truth, -1), truth


def solved(embedding, beta):
    return Edges.of(solve(embedding.detach().numpy(), beta=beta), CPU)


def finite_difference(function, point, direction, step=1e-4):
    return (function(point + step * direction) - function(point - step * direction)) / (2 * step)


@pytest.mark.parametrize("beta", [0.01, 0.1, 1.0])
def test_the_weights_gradient_matches_finite_differences_of_the_solver(beta):
    rng = np.random.default_rng(1)
    X, direction, prices = rng.normal(size=(30, 3)), rng.normal(size=(30, 3)), rng.random((30, 30))
    points = torch.tensor(X, requires_grad=True)
    edges = solved(points, beta)
    weights = log_degree_weights(edge_distances(points, edges), edges)
    (weights * torch.tensor(prices)[edges.i, edges.j]).sum().backward()

    expected = finite_difference(
        lambda x: np.sum(np.triu(solve(x, beta=beta).weights.toarray()) * prices), X, direction
    )
    assert np.vdot(points.grad.numpy(), direction) == pytest.approx(expected, rel=2e-3)


def test_spreading_and_its_gradients_match_a_dense_solve():
    X, y, _ = hidden_classes(n=40, labels=6)
    edges, Y = solved(torch.tensor(X), 0.1), one_hot(y)
    w = torch.tensor(edges.upper.data, requires_grad=True)
    trade_off = torch.tensor(0.8, dtype=torch.float64, requires_grad=True)
    W = torch.zeros(40, 40, dtype=torch.float64).index_put((edges.i, edges.j), w)
    W = W + W.T
    S = W / torch.outer(W.sum(0), W.sum(0)).sqrt()
    dense = torch.linalg.solve(torch.eye(40) - trade_off * S, torch.tensor(Y))
    ours = spread(w, edges, Y, trade_off)

    torch.testing.assert_close(ours, dense, atol=1e-5, rtol=0)
    torch.testing.assert_close(
        torch.autograd.grad(ours.square().sum(), [w, trade_off]),
        torch.autograd.grad(dense.square().sum(), [w, trade_off]),
        atol=1e-4,
        rtol=1e-4,
    )


def test_the_whole_loss_has_the_gradient_of_an_independent_computation():
    X, y, _ = hidden_classes(n=40, labels=12)
    rng = np.random.default_rng(2)
    start, direction, folds = (
        rng.normal(size=(3, 6)),
        rng.normal(size=(3, 6)),
        np.arange(12) % FOLDS,
    )

    def plain_loss(theta):
        S = normalised(solve(X @ theta.T, beta=0.1).weights).toarray()
        total = 0.0
        for row, fold in enumerate(folds):
            Y = one_hot(y)
            Y[:12][folds == fold] = 0
            scores = np.linalg.solve(np.eye(40) - 0.8 * S, Y)[row] + 1e-4
            logits = 4 * scores / scores.sum()
            total += np.log(np.exp(logits).sum()) - logits[y[row]]
        return total / 12

    theta = torch.tensor(start, requires_grad=True)
    embedding = torch.tensor(X) @ theta.T
    trade_off, sharpness = torch.tensor([0.8, 4], dtype=torch.float64)
    loss = held_out_loss(embedding, solved(embedding, 0.1), y, folds, trade_off, sharpness)
    loss.backward()

    assert loss.item() == pytest.approx(plain_loss(start), rel=1e-4)
    expected = finite_difference(plain_loss, start, direction)
    assert np.vdot(theta.grad.numpy(), direction) == pytest.approx(expected, rel=2e-3)


def test_training_finds_the_column_that_tells_the_classes_apart():
    X, y, truth = hidden_classes()
    settings = {"k": 6, "degree": 10, "step_size": 0.15, "device": "cpu"}
    (early,) = end_to_end(X, y, 0, steps=1, rounds=1, **settings)
    _, late = end_to_end(X, y, 0, steps=10, rounds=2, **settings)
    errors = [np.mean(c.scores.argmax(axis=1)[60:] != truth[60:]) for c in (early, late)]
    assert errors[0] > 0.15
    assert errors[1] < 0.03


def test_steps_are_repeatable_and_keep_their_own_theta():
    X, y, _ = hidden_classes(n=50, labels=20)
    start = np.eye(6, dtype=np.float32)
    first, second = (list(islice(train_end_to_end(X, y, start, degree=5), 3)) for _ in range(2))
    np.testing.assert_array_equal(first[2].theta, second[2].theta)
    np.testing.assert_array_equal(first[0].theta, np.eye(6))
    np.testing.assert_array_equal(start, np.eye(6))
    assert first[2].trade_off != first[0].trade_off


def test_a_single_label_is_refused():
    X, y, _ = hidden_classes(labels=1)
    with pytest.raises(InputError, match="needs 2, but y has 1"):
        next(train_end_to_end(X, y, np.eye(6)))
