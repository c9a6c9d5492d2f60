"""The graph-revised convolutional network of Yu et al. (2020), a rival that learns its graph.

    Z = GCN_g(A, X),    Ã = A + top-k(Z Zᵀ),    Y = GCN_c(Ã, X)

In the paper's Fast-GRCN the k neighbours are found once, and only their weights are trained.
"""

from typing import Any, Literal

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn
from torch.nn.functional import normalize

from jointgraph.arrays import Graph, Labels, Matrix
from jointgraph.checks import check_choice
from jointgraph.classifiers.adjacency import normalised
from jointgraph.classifiers.gcn import Constant, to_torch, with_values
from jointgraph.classifiers.networks import Training
from jointgraph.graphs.knn import knn_graph
from jointgraph.methods.candidate import Candidate
from jointgraph.methods.given import given_graph

Similarity = Literal["centred cosine", "cosine", "inner product"]


def grcn(
    X: Matrix,
    y: Labels,
    validation: Labels,
    seed: int,
    graph: Graph | None,
    k: int = 50,
    dimensions: int | None = 64,
    revision_rate: float = 1e-3,
    width: int = 32,
    dropout: float = 0.5,
    similarity: Similarity = "centred cosine",
    fast: bool = True,
    **training: Any,
) -> Candidate:
    """`dimensions` and `revision_rate` are the width and the learning rate of GCN_g.

    Without `dimensions`, its weights are diagonal, as in the authors' runs. That is far slower.
    Unless it is `fast`, the neighbours are found anew for each step.
    """
    check_choice("similarity", similarity, Similarity)
    train = Training(X, y, validation, seed, **training)
    A = sparse.csr_array(given_graph(graph))
    network = Network(train, A, k, dimensions, width, dropout, similarity)
    if not fast:
        network.register_forward_pre_hook(
            lambda *_: network.find_pairs() if network.training else None
        )
    revising = {"params": network.revising.parameters(), "lr": revision_rate, "weight_decay": 0}
    scores = train(network, [revising, {"params": network.classifying.parameters()}])
    return Candidate(None, scores=scores)


class Network(nn.Module):
    def __init__(
        self,
        train: Training,
        A: Graph,
        k: int,
        dimensions: int | None,
        width: int,
        dropout: float,
        similarity: Similarity,
    ) -> None:
        super().__init__()
        self.x, self.dropout, (n, d) = train.x, nn.Dropout(dropout), train.x.shape
        self.L = Constant(normalised(A, 1).astype(np.float32), train.device, symmetric=True)
        self.A = Constant((A + sparse.eye_array(n)).astype(np.float32), train.device, True)
        if dimensions is None:
            self.x, layers = self.x.to_dense(), [torch.ones(d), torch.ones(d)]
        else:
            # The principal directions keep the features' similarities, which a random start blurs.
            directions = torch.pca_lowrank(self.x.to_dense(), min(dimensions, n, d))[2]
            layers = [directions, torch.eye(directions.shape[1])]
        self.revising, self.similarity = nn.ParameterList(layers), similarity
        self.classifying = nn.ModuleList([nn.Linear(d, width), nn.Linear(width, train.n_classes)])
        self.k = min(k, n - 1)
        self.to(train.device).find_pairs()

    @torch.no_grad()
    def find_pairs(self) -> None:
        self.pairs = to_torch(knn_graph(self.embedding().cpu().numpy(), self.k), self.x.device)

    def embedding(self) -> Tensor:
        first, second = self.revising
        apply = torch.matmul if first.ndim == 2 else torch.mul
        Z = self.L.times(apply(self.L.times(apply(self.x, first)).tanh(), second))
        Z = Z - Z.mean(dim=0) if self.similarity == "centred cosine" else Z
        return Z if self.similarity == "inner product" else normalize(Z)

    def forward(self, x: Tensor) -> Tensor:
        weights = _Similarities.apply(self.pairs, self.embedding()).relu()

        def revised(H: Tensor) -> Tensor:
            return self.A.times(H) + _Weighted.apply(self.pairs, weights, H)

        scale = revised(weights.new_ones(len(x), 1)).rsqrt()
        first, second = self.classifying
        hidden = scale * revised(scale * first(x))
        return scale * revised(scale * second(self.dropout(hidden.relu())))


# torch's own gradient of a sparse product is dense. These two stay on the symmetric `pairs`.
class _Similarities(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, pairs: Tensor, Z: Tensor) -> Tensor:
        context.save_for_backward(pairs, Z)
        return _inner_products(pairs, Z, Z)

    @staticmethod
    def backward(context: Any, symmetric_gradient: Tensor) -> tuple[None, Tensor]:
        pairs, Z = context.saved_tensors
        return None, 2 * (with_values(pairs, symmetric_gradient) @ Z)


class _Weighted(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, pairs: Tensor, weights: Tensor, H: Tensor) -> Tensor:
        context.save_for_backward(pairs, weights, H)
        return with_values(pairs, weights) @ H

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[None, Tensor, Tensor]:
        pairs, weights, H = context.saved_tensors
        both = _inner_products(pairs, torch.hstack([gradient, H]), torch.hstack([H, gradient]))
        return None, both / 2, with_values(pairs, weights) @ gradient


def _inner_products(pairs: Tensor, left: Tensor, right: Tensor) -> Tensor:
    return torch.sparse.sampled_addmm(pairs, left, right.T, beta=0).values()
