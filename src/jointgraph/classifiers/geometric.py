"""Rivals from PyTorch Geometric. Keywords that a function does not name go to `Training`."""

import inspect
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn

from jointgraph.arrays import UNLABELED, Graph, Labels, Matrix
from jointgraph.classifiers.networks import Training, mlp
from jointgraph.errors import InputError, did_you_mean

try:
    import torch_geometric.nn as geometric
    from torch_geometric.nn.conv.gcn_conv import gcn_norm
    from torch_geometric.utils import to_torch_csr_tensor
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
    """Train a node classifier of `torch_geometric.nn.models`, built with the `options`.

    With `skip`, a linear layer comes first, and the last one reads it beside the model's output.
    That keeps a node's own features, which matters where edges join unlike nodes.
    """
    if model not in geometric.models.__all__:
        hint = did_you_mean(model, geometric.models.__all__)
        raise InputError(f"PyTorch Geometric has no model {model!r}.{hint}")
    train, kind = Training(X, y, validation, seed, **training), getattr(geometric.models, model)
    width = (options or {}).get("hidden_channels", width)
    sizes = {
        "in_channels": width if skip else X.shape[1],
        "out_channels": width if skip else train.n_classes,
        "hidden_channels": width,
        "num_layers": depth,
        "depth": depth,
        "num_nodes": len(X),
        "dropout": dropout,
    }
    named = inspect.signature(kind).parameters
    if skip and model == "GAT":
        del sizes["out_channels"]  # it would give that many to each of its heads
    inner = kind(**{key: sizes[key] for key in sizes if key in named} | (options or {}))
    given = _graph_arguments(inner, model, graph, train.device)
    if not skip:
        dense = model not in READ_SPARSE_INPUT
        return train(_Composed(lambda x: inner(x.to_dense() if dense else x, **given), inner))
    first = nn.Sequential(nn.Linear(X.shape[1], width), nn.ReLU())
    last = nn.Sequential(nn.ReLU(), nn.Dropout(dropout), nn.Linear(2 * width, train.n_classes))

    def forward(x: Tensor) -> Tensor:
        own = first(x)
        return last(torch.hstack([own, inner(own, **given)]))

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
    perceptron, edges = train.perceptron(width, dropout), edges_of(graph, train.device)
    page_rank = geometric.APPNP(steps, alpha, cached=True)
    return train(_Composed(lambda x: page_rank(perceptron(x), *edges), perceptron))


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
    # The library normalises only a graph that has no weights.
    edges = gcn_norm(*edges_of(graph, scores.device), len(y), add_self_loops=False)
    known = torch.tensor(y[y != UNLABELED]).long(), labeled, *edges
    scores = spreading.smooth(spreading.correct(scores, *known), *known).double().numpy() + 1e-12
    return scores / scores.sum(axis=1, keepdims=True)


def _graph_arguments(
    network: nn.Module, model: str, graph: Graph, device: torch.device
) -> dict[str, Tensor]:
    """Return what the network's `forward` names. Few of the models can read weights."""
    named, (edges, weights) = inspect.signature(network.forward).parameters, edges_of(graph, device)
    n, given = graph.shape[0], {}
    if "edge_weight" in named and getattr(network, "supports_edge_weight", True):
        given["edge_weight"] = weights
    elif "edge_index" in named and len(weights) >= n * (n - 1):
        raise InputError(f"{model} reads no weights, so a complete graph tells it nothing.")
    if model in READ_ADJACENCY:
        edges = as_adjacency(edges, given.pop("edge_weight", torch.ones_like(weights)), n)
    if "batch" in named and named["batch"].default is not None:
        given["batch"] = torch.zeros(n, dtype=torch.long, device=device)
    return given | ({"edge_index": edges} if "edge_index" in named else {})


def edges_of(graph: Graph, device: torch.device) -> tuple[Tensor, Tensor]:
    """Return the ends, and the weights in units of the largest: the models add loops of 1."""
    edges = sparse.coo_array(graph)
    weights = torch.tensor(edges.data / edges.data.max(initial=1e-300), device=device).float()
    return torch.tensor(np.array(edges.coords), device=device).long(), weights


def as_adjacency(ends: Tensor, weights: Tensor, n: int) -> Tensor:
    with warnings.catch_warnings(action="ignore"):  # "CSR support is in beta"
        return to_torch_csr_tensor(ends, weights, n)


class _Composed(nn.Module):
    """A function of the features, with the modules that it uses."""

    def __init__(self, forward: Callable[[Tensor], Tensor], *parts: nn.Module) -> None:
        super().__init__()
        self.forward, self.parts = forward, nn.ModuleList(parts)
