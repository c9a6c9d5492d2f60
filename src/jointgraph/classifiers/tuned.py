"""The networks of Luo, Shi and Wu (2024): plain layers with depth, normalisation and residuals."""

from typing import Any, Literal

import torch
from torch import Tensor, nn

from jointgraph.arrays import Graph, Labels, Matrix
from jointgraph.checks import check_count
from jointgraph.classifiers.geometric import as_adjacency, edges_of, gcn_norm, geometric
from jointgraph.classifiers.networks import Training

Kind = Literal["GCN", "GraphSAGE", "GAT"]
_NORMS = {"batch": nn.BatchNorm1d, "layer": nn.LayerNorm, "none": nn.Identity}


def tuned_network(
    graph: Graph,
    X: Matrix,
    y: Labels,
    validation: Labels,
    seed: int,
    model: Kind,
    width: int = 256,
    depth: int = 3,
    dropout: float = 0.5,
    norm: Literal["batch", "layer", "none"] = "none",
    residual: bool = False,
    linear_first: bool = False,
    epochs: int = 500,
    **training: Any,
) -> Matrix:
    """Train for all epochs, and keep the best on validation. Further keywords go to `Training`."""
    check_count("depth", depth, least=1)
    plain: dict[str, Any] = {
        "input_scaling": "none",
        "input_dropout": 0,
        "epochs": epochs,
        "patience": epochs,
    }
    train = Training(X, y, validation, seed, **plain | training)
    edges, inputs = _edges_with_loops(graph, model, train.device), X.shape[1]
    parts: list[nn.Module] = []
    if linear_first:
        parts, inputs = [nn.Linear(inputs, width), nn.Dropout(dropout)], width
    for size in [inputs] + [width] * (depth - 1):
        layer = _Layer(model, size, width, edges, residual)
        parts += [layer, _NORMS[norm](width), nn.ReLU(), nn.Dropout(dropout)]
    return train(nn.Sequential(*parts, nn.Linear(width, train.n_classes)))


def _edges_with_loops(graph: Graph, model: Kind, device: torch.device) -> Tensor:
    """Multiplying by a sparse matrix is several times faster than passing messages."""
    ends, weights = gcn_norm(*edges_of(graph, device), graph.shape[0])
    if model == "GAT":
        return ends
    weights = weights if model == "GCN" else torch.ones_like(weights)
    return as_adjacency(ends, weights, graph.shape[0])


class _Layer(nn.Module):
    def __init__(self, model: Kind, inputs: int, width: int, edges: Tensor, residual: bool) -> None:
        super().__init__()
        self.model, self.edges = model, edges
        self.residual = nn.Linear(inputs, width) if residual else None
        if model == "GCN":
            self.convolution = geometric.GCNConv(inputs, width, normalize=False)
        elif model == "GAT":
            self.convolution = geometric.GATConv(inputs, width, add_self_loops=False)
        else:
            self.convolution = geometric.SAGEConv(inputs, width)

    def forward(self, x: Tensor) -> Tensor:
        passed = self.convolution(x.to_dense() if self.model == "GraphSAGE" else x, self.edges)
        return passed if self.residual is None else passed + self.residual(x)
