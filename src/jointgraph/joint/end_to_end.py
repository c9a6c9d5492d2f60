"""Train Θ, the graph and Label Spreading together, on the error of held-out labels."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch.nn.functional import cross_entropy

from jointgraph.arrays import UNLABELED, Graph, Labels, Matrix
from jointgraph.classifiers.gcn import usable_device
from jointgraph.classifiers.inputs import one_hot
from jointgraph.errors import InputError
from jointgraph.graphs.log_degree import solve
from jointgraph.joint.implicit import Edges, edge_distances, log_degree_weights, spread

FOLDS = 3
MOMENTUM = 0.8
FIRST_TRADE_OFF, MAX_TRADE_OFF = 0.8, 0.99
FIRST_SHARPNESS = 4.0
CLASSIFIER_STEP = 0.1
FAINT = 1e-4
"""Added to every score, so that a point that no label reaches is undecided."""


@dataclass(frozen=True)
class Step:
    """The model after `number` steps."""

    number: int
    theta: Matrix
    embedding: Matrix
    graph: Graph
    trade_off: float
    loss: float


def train_end_to_end(
    X: Matrix,
    y: Labels,
    start: Matrix,
    *,
    degree: float = 20,
    step_size: float = 0.06,
    seed: int = 0,
    device: str = "cpu",
) -> Iterator[Step]:
    """Yield the model at Θ = `start` (k × d), and then after each gradient step, without end.

    A step solves for the graph, hides each of three random folds of the labels in turn, and
    spreads the rest. It follows the gradient of the hidden labels' cross-entropy in Θ, the
    trade-off and the softmax's sharpness. `step_size` is a share of Θ's typical entry.
    """
    if (count := np.count_nonzero(y != UNLABELED)) < 2:
        raise InputError(f"Training end to end holds labels out, so it needs 2, but y has {count}.")
    where, rng = usable_device(device), np.random.default_rng(seed)
    features = torch.tensor(X - X.mean(axis=0), dtype=torch.float32, device=where)
    theta, log_odds, sharpness = parameters = [
        features.new_tensor(value).requires_grad_()
        for value in (
            np.ascontiguousarray(start),
            np.log(FIRST_TRADE_OFF / (MAX_TRADE_OFF - FIRST_TRADE_OFF)),
            np.log(FIRST_SHARPNESS),
        )
    ]
    lengths = [step_size * float(np.linalg.norm(start)), CLASSIFIER_STEP, CLASSIFIER_STEP]
    velocities = [torch.zeros_like(parameter) for parameter in parameters]
    for number in itertools.count():
        embedding = features @ theta.T
        points = embedding.detach().cpu().numpy()
        solution = solve(points, degree=degree, exact=False, rough=True)
        trade_off = MAX_TRADE_OFF * log_odds.sigmoid()
        folds = rng.permutation(count) % FOLDS
        loss = held_out_loss(
            embedding, Edges.of(solution, where), y, folds, trade_off, sharpness.exp()
        )
        current = theta.detach().cpu().numpy().copy()
        yield Step(number, current, points, solution.weights, trade_off.item(), loss.item())
        gradients = torch.autograd.grad(loss, parameters)
        with torch.no_grad():
            # Only a gradient's direction counts: its size jumps as edges come and go.
            for parameter, velocity, gradient, length in zip(
                parameters, velocities, gradients, lengths, strict=True
            ):
                velocity.lerp_(gradient / gradient.norm().clamp_min(1e-20), 1 - MOMENTUM)
                parameter -= length / (1 - MOMENTUM ** (number + 1)) * velocity


def held_out_loss(
    embedding: torch.Tensor,
    edges: Edges,
    y: Labels,
    folds: Labels,
    trade_off: torch.Tensor,
    sharpness: torch.Tensor,
) -> torch.Tensor:
    """Return the cross-entropy of each label, as spread from the labels of the other folds."""
    labeled = np.flatnonzero(y != UNLABELED)
    sources = np.repeat(one_hot(y)[:, None], FOLDS, axis=1)
    sources[labeled, folds] = 0
    weights = log_degree_weights(edge_distances(embedding, edges), edges)
    F = spread(weights, edges, sources.reshape(len(y), -1), trade_off)
    scores = F.view(sources.shape)[labeled, folds] + FAINT
    truth = torch.from_numpy(y[labeled].astype(np.int64)).to(F.device)
    return cross_entropy(sharpness * scores / scores.sum(dim=1, keepdim=True), truth)
