"""The graph convolutional network of Kipf and Welling (2017), with their training recipe.

Y = softmax(L max(0, L X H0) H1),  L = D^-½ (W + λI) D^-½
"""

import warnings
from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch.nn.functional import cross_entropy
from torch.optim.adam import adam

from jointgraph.arrays import UNLABELED, Graph, Labels, Matrix
from jointgraph.classifiers.adjacency import normalised
from jointgraph.classifiers.inputs import standardised
from jointgraph.errors import InputError

HIDDEN_UNITS = 16
SELF_LOOPS = 1.0
LEARNING_RATE = 0.01
WEIGHT_DECAY = 5e-4
"""On the first layer only."""
PATIENCE = 10
"""Epochs without a lower validation loss, after which training stops."""
INPUT_SCALE = 0.3
"""The typical input entry. Mean word vectors have 0.01, from which 200 epochs learn little."""
NEGLIGIBLE = 1e-8


def gcn(
    graph: Graph,
    X: Matrix,
    y: Labels,
    validation: Labels,
    seed: int,
    epochs: int = 200,
    device: str = "cpu",
) -> Matrix:
    """Train on `y`, and return the class probabilities of the epoch that is best on `validation`.

    With no validation labels, those of the last epoch.
    """
    where = usable_device(device)
    rng = np.random.default_rng(seed)
    L = _to_torch(_thinned(normalised(graph, SELF_LOOPS)), where)
    inputs = _to_torch(INPUT_SCALE * standardised(X), where)
    train, held_out = (
        torch.from_numpy(labels.astype(np.int64)).to(where) for labels in (y, validation)
    )
    classes = int(max(y.max(), validation.max())) + 1
    layers = [
        _to_torch(_glorot(rng, *shape), where).requires_grad_()
        for shape in [(X.shape[1], HIDDEN_UNITS), (HIDDEN_UNITS, classes)]
    ]
    optimiser = _Adam(layers)

    stops_early = bool(np.any(validation != UNLABELED))
    best_loss, best_epoch, best = np.inf, 0, torch.zeros(len(X), classes)
    for epoch in range(epochs):
        loss = cross_entropy(forward(L, inputs, layers, rng), train, ignore_index=UNLABELED)
        optimiser.step(loss + WEIGHT_DECAY / 2 * layers[0].square().sum())
        with torch.no_grad():
            logits = forward(L, inputs, layers)
        current = float(cross_entropy(logits, held_out, ignore_index=UNLABELED))
        if not stops_early or current < best_loss:
            best_loss, best_epoch, best = current, epoch, logits
        elif epoch - best_epoch >= PATIENCE:
            break
    return best.double().softmax(dim=1).cpu().numpy()


def forward(
    L: torch.Tensor,
    X: torch.Tensor,
    layers: list[torch.Tensor],
    dropout: np.random.Generator | None = None,
) -> torch.Tensor:
    """Return the logits. Each layer's weights come before L, which then multiplies few columns."""
    hidden = _Propagate.apply(L, _dense(X, layers[0], dropout)).relu()
    return _Propagate.apply(L, _dense(hidden, layers[1], dropout))


def usable_device(name: str) -> torch.device:
    try:
        return torch.empty(0, device=name).device
    except (AssertionError, RuntimeError) as error:
        raise InputError(f"torch cannot use the device {name!r}: {error}") from error


def _dense(X: torch.Tensor, H: torch.Tensor, dropout: np.random.Generator | None) -> torch.Tensor:
    """Return XH, dropping half of X's entries if a generator is given."""
    if dropout is None:
        return X @ H
    # One random bit an entry: torch's dropout would take most of the epoch.
    noise = np.frombuffer(dropout.bytes(X.numel() // 8 + 1), dtype=np.uint8)
    kept = torch.from_numpy(np.unpackbits(noise, count=X.numel())).to(X.device).view(X.shape)
    return (X * kept) @ (2 * H)


class _Propagate(torch.autograd.Function):
    """Multiply by a symmetric matrix, which spares autograd a sparse transpose in every epoch."""

    @staticmethod
    def forward(context: Any, L: torch.Tensor, signals: torch.Tensor) -> torch.Tensor:
        context.L = L
        return _times(L, signals)

    @staticmethod
    def backward(context: Any, gradient: torch.Tensor) -> tuple[None, torch.Tensor]:
        return None, _times(context.L, gradient)


def _times(L: torch.Tensor, signals: torch.Tensor) -> torch.Tensor:
    """Return L @ signals. A dense product is faster with the narrow factor on the left."""
    return L @ signals if L.is_sparse_csr else (signals.T.contiguous() @ L).T


class _Adam:
    """torch's Adam without its Optimizer class, whose imports take as long as a training run."""

    def __init__(self, layers: list[torch.Tensor]) -> None:
        self.layers = layers
        self.means = [torch.zeros_like(layer) for layer in layers]
        self.squares = [torch.zeros_like(layer) for layer in layers]
        self.steps = [torch.zeros(()) for _ in layers]

    def step(self, loss: torch.Tensor) -> None:
        gradients = list(torch.autograd.grad(loss, self.layers))
        with torch.no_grad():
            adam(
                self.layers, gradients, self.means, self.squares, [], self.steps,
                lr=LEARNING_RATE, beta1=0.9, beta2=0.999, eps=1e-8,
                weight_decay=0, amsgrad=False, maximize=False,
            )  # fmt: skip


def _glorot(rng: np.random.Generator, inputs: int, outputs: int) -> Matrix:
    limit = np.sqrt(6 / (inputs + outputs))
    return rng.uniform(-limit, limit, (inputs, outputs))


def _thinned(L: Graph) -> Graph:
    """Drop the entries of a dense L that float32 sums lose anyway; few may be left."""
    if sparse.issparse(L):
        return L
    L[L < NEGLIGIBLE] = 0
    return sparse.csr_array(L) if np.count_nonzero(L) < L.size / 5 else L


def _to_torch(matrix: Graph, device: torch.device) -> torch.Tensor:
    matrix = matrix.astype(np.float32)
    if not sparse.issparse(matrix):
        return torch.from_numpy(matrix).to(device)
    with warnings.catch_warnings(action="ignore"):  # "CSR support is in beta"
        parts = (matrix.indptr, matrix.indices, matrix.data)
        return torch.sparse_csr_tensor(*map(torch.from_numpy, parts), matrix.shape).to(device)
