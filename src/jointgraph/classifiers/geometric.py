"""Rivals from PyTorch Geometric. Keywords that a function does not name go to `Training`."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn

from jointgraph.arrays import UNLABELED, Graph, Labels, Matrix
from jointgraph.classifiers.gcn import to_torch
from jointgraph.classifiers.networks import Training, mlp
from jointgraph.errors import InputError, did_you_mean

try:
    import torch_geometric.nn as geometric
except ImportError:
    raise InputError(
        "This rival needs PyTorch Geometric: pip install 'jointgraph[rivals]'."
    ) from None

READ_SPARSE_INPUT = ("GCN", "GAT")
READ_ADJACENCY = ("GCN", "GraphSAGE")
"""These multiply by a sparse matrix several times faster than they pass messages."""


def network(
    graph: Graph,
    X: Matrix,
    y: Labels,
    validation: Labels,
    seed: int,
    model: str,
    width: int = 64,
    depth: int = 2,
    dropout: float = 0.5,
    skip: bool = False,
    options: dict[str, Any] | None = None,
    **training: Any,
) -> Matrix:
    """Train a `model` of `torch_geometric.nn.models`, which gets the `options` as they are.

    With `skip`, a linear layer comes first, and the last one reads it beside the model's output.
    That keeps a node's own features, which matters where edges join unlike nodes.
    """
    if model not in geometric.models.__all__:
        hint = did_you_mean(model, geometric.models.__all__)
        raise InputError(f"PyTorch Geometric has no model {model!r}.{hint}")
    train, kind = Training(X, y, validation, seed, **training), getattr(geometric.models, model)
    sizes = {
        "in_channels": width if skip else X.shape[1],
        "out_channels": width if skip else train.n_classes,
        "hidden_channels": width,
        "num_layers": depth,
        "num_nodes": len(X),
        "dropout": dropout,
    }
    named = inspect.signature(kind).parameters
    if skip and "out_channels" in named and named["out_channels"].default is None:
        del sizes["out_channels"]  # a GAT would give that many to each of its heads
    inner = kind(**{key: sizes[key] for key in sizes if key in named} | (options or {}))
    edges = _edges(graph, train.device, as_matrix=model in READ_ADJACENCY)
    given = [edges] if "edge_index" in inspect.signature(inner.forward).parameters else []
    if not skip:
        dense = model not in READ_SPARSE_INPUT
        return train(_Composed(lambda x: inner(x.to_dense() if dense else x, *given), inner))
    first = nn.Sequential(nn.Linear(X.shape[1], width), nn.ReLU())
    last = nn.Sequential(nn.ReLU(), nn.Dropout(dropout), nn.Linear(2 * width, train.n_classes))

    def forward(x: Tensor) -> Tensor:
        own = first(x)
        return last(torch.hstack([own, inner(own, *given)]))

    return train(_Composed(forward, first, inner, last))


def appnp(
    graph: Graph,
    X: Matrix,
    y: Labels,
    validation: Labels,
    seed: int,
    alpha: float = 0.1,
    steps: int = 10,
    width: int = 64,
    dropout: float = 0.5,
    **training: Any,
) -> Matrix:
    """Train a perceptron through personalised PageRank (Gasteiger et al., 2019)."""
    train = Training(X, y, validation, seed, **training)
    perceptron, edges = train.perceptron(width, dropout), _edges(graph, train.device, False)
    page_rank = geometric.APPNP(steps, alpha, cached=True)
    return train(_Composed(lambda x: page_rank(perceptron(x), edges), perceptron))


def correct_and_smooth(
    graph: Graph,
    X: Matrix,
    y: Labels,
    validation: Labels,
    seed: int,
    correction: float = 0.8,
    smoothing: float = 0.8,
    steps: int = 50,
    **training: Any,
) -> Matrix:
    """Spread a perceptron's errors, and then its corrected predictions (Huang et al., 2021)."""
    scores = torch.tensor(mlp(X, y, validation, seed, **training)).float()
    spreading = geometric.CorrectAndSmooth(steps, correction, steps, smoothing)
    labeled = torch.tensor(y != UNLABELED)
    known = torch.tensor(y[y != UNLABELED]).long(), labeled, _edges(graph, scores.device, False)
    scores = spreading.smooth(spreading.correct(scores, *known), *known).double().numpy() + 1e-12
    return scores / scores.sum(axis=1, keepdims=True)


def _edges(graph: Graph, device: torch.device, as_matrix: bool) -> Tensor:
    """Return the edges without their weights, which most of the models cannot read."""
    edges = sparse.csr_array(graph > 0)
    if as_matrix:
        return to_torch(edges, device)
    return torch.tensor(np.array(edges.nonzero()), device=device).long()


class _Composed(nn.Module):
    """A function of the features, with the modules that it uses."""

    def __init__(self, forward: Callable[[Tensor], Tensor], *parts: nn.Module) -> None:
        super().__init__()
        self.forward, self.parts = forward, nn.ModuleList(parts)
