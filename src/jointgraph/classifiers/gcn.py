"""The graph convolutional network of Kipf and Welling (2017), equation (7) of the paper.

Y = softmax(L max(0, L X H0) H1),  L = D^-½ (W + λI) D^-½
"""

import warnings
from collections.abc import Callable
from typing import Any, Literal

import numpy as np
import torch
from scipy import sparse
from torch import Tensor
from torch.nn.functional import cross_entropy

from jointgraph.arrays import UNLABELED, Graph, Labels, Matrix
from jointgraph.checks import check_choice, check_count, check_not_negative
from jointgraph.classifiers.adjacency import normalised
from jointgraph.classifiers.epochs import Epoch, train
from jointgraph.classifiers.inputs import standardised
from jointgraph.errors import InputError
from jointgraph.graphs.product import product

InputScaling = Literal["standardised", "row-normalised", "none"]
Stopping = Literal["patience", "kipf", "never"]
Multiplier = Callable[[Tensor], Tensor]

SELF_LOOPS = 1.0
TYPICAL_INPUT = 0.3
"""The size of a standardised entry. Mean word vectors have 0.01, too little for 200 epochs."""
NEGLIGIBLE = 1e-8
"""Entries of L below this are lost in float32 sums."""
LEARNED, GENERALISED = 0.8, 0.95
"""Below these shares of the loss of guessing, training and validation have left their plateau."""


def gcn(
    graph: Graph,
    X: Matrix,
    y: Labels,
    validation: Labels,
    seed: int,
    epochs: int = 200,
    device: str = "cpu",
    *,
    input_scaling: InputScaling = "standardised",
    stopping: Stopping = "patience",
    patience: int | None = None,
    width: int = 16,
    dropout: float = 0.5,
    learning_rate: float = 0.01,
    weight_decay: float = 5e-4,
) -> Matrix:
    """Train on `y`, and return the class probabilities of all points.

    Kipf's code is `input_scaling="row-normalised", stopping="kipf"`. Weight decay is on H0 only.

    `stopping="patience"` returns the epoch with the lowest validation loss. It stops once that is
    `patience` (30) epochs old, but not while either loss is near that of guessing.
    "kipf" stops when the validation loss exceeds its mean over the `patience` (10) epochs before.
    It returns the last epoch, as does "never", and any rule without validation labels.
    """
    check_choice("stopping", stopping, Stopping)
    if patience is None:
        patience = 10 if stopping == "kipf" else 30
    for name, count in {"epochs": epochs, "patience": patience, "width": width}.items():
        check_count(name, count, least=1)
    check_not_negative("learning_rate", learning_rate)
    check_not_negative("weight_decay", weight_decay)
    check_not_negative("dropout", dropout)
    if dropout >= 1:
        raise InputError(f"dropout must be below 1, not {dropout!r}.")
    if np.all(validation == UNLABELED):
        stopping = "never"

    where, rng = usable_device(device), np.random.default_rng(seed)
    network = Network(graph, scaled(X, input_scaling), where)
    labeled, held_out = network.rows(y), network.rows(validation)
    classes = int(max(y.max(), validation.max())) + 1
    H0, H1 = (
        to_torch(_glorot(rng, *shape), where).requires_grad_()
        for shape in [(X.shape[1], width), (width, classes)]
    )
    optimiser, drop = Adam([H0, H1], learning_rate), Dropout(dropout, rng)

    shares = np.unique(y[y != UNLABELED], return_counts=True)[1] / len(labeled[1])
    guessing = -shares @ np.log(shares)

    def epoch() -> tuple[Epoch, Any]:
        loss, judged = network.loss(labeled, H0, H1, drop), 0.0
        optimiser.step(loss + weight_decay / 2 * H0.square().sum())
        with torch.no_grad():
            if stopping != "never":
                judged = network.loss(held_out, H0, H1).item()
            if stopping == "kipf":  # whose validation loss includes the weight decay
                judged += weight_decay / 2 * H0.square().sum().item()
            return Epoch(loss.item(), 0, judged), (H0.clone(), H1.clone())

    def rule(history: list[Epoch]) -> tuple[bool, bool]:
        losses = [each.loss for each in history]
        if stopping != "patience":
            is_late = stopping == "kipf" and len(losses) > patience + 1
            return True, bool(is_late and losses[-1] > np.mean(losses[-patience - 1 : -1]))
        age = len(losses) - 1 - int(np.argmin(losses))
        worst = max(history[-1].training_loss / LEARNED, min(losses) / GENERALISED)
        return age == 0, bool(age >= patience and worst < guessing)

    kept = train(epoch, rule, epochs)
    with torch.no_grad():
        return network.logits(network.L, *kept).cpu().double().softmax(dim=1).numpy()


def scaled(X: Matrix, how: InputScaling) -> Matrix:
    check_choice("input_scaling", how, InputScaling)
    if how == "standardised":
        return TYPICAL_INPUT * standardised(X)
    if how == "row-normalised":
        sums = np.abs(X).sum(axis=1, keepdims=True)
        return X / np.where(sums > 0, sums, 1)
    return X


def usable_device(name: str) -> torch.device:
    try:
        return torch.empty(0, device=name).device
    except (AssertionError, RuntimeError) as error:
        raise InputError(f"torch cannot use the device {name!r}: {error}") from error


class Dropout:
    """NumPy draws the masks, since torch's dropout would take most of an epoch."""

    def __init__(self, rate: float, rng: np.random.Generator) -> None:
        self.rate, self.rng = rate, rng

    def product(self, X: Tensor, H: Tensor) -> Tensor:
        """Return XH, with a share of X's entries dropped and the others scaled up."""
        if X.is_sparse_csr:
            X = with_values(X, X.values() * self._kept(X.values()))
        else:
            X = self._kept(X).mul_(X)
        return X @ (H / (1 - self.rate))

    def _kept(self, entries: Tensor) -> Tensor:
        size = entries.numel()
        if self.rate == 0.5:  # one random bit an entry
            kept = np.unpackbits(np.frombuffer(self.rng.bytes(size // 8 + 1), np.uint8), count=size)
        else:
            kept = self.rng.random(size, dtype=np.float32) >= self.rate
        return torch.from_numpy(kept.astype(np.float32)).to(entries.device).view(entries.shape)


class Network:
    """The network on one graph. A loss computes the output layer at its labeled rows alone."""

    def __init__(self, graph: Graph, X: Matrix, device: torch.device) -> None:
        L = normalised(graph, SELF_LOOPS)
        if not sparse.issparse(L):
            L[L < NEGLIGIBLE] = 0
        self._L, self._device = packed(L), device
        self.L = Constant(self._L, device, symmetric=True)
        self.X = to_torch(packed(X), device)
        # Without dropout, LX is the same in every epoch. It would fill a sparse X in.
        self.LX = None if self.X.is_sparse_csr else self.L.times(self.X).contiguous()

    def rows(self, labels: Labels) -> tuple["Constant", Tensor]:
        """Return the labeled rows of L, and their labels."""
        rows = np.flatnonzero(labels != UNLABELED)
        targets = torch.from_numpy(labels[rows].astype(np.int64)).to(self._device)
        return Constant(self._L[rows], self._device), targets

    def logits(
        self, rows: "Constant", H0: Tensor, H1: Tensor, drop: Dropout | None = None
    ) -> Tensor:
        """Each layer's weights come before L, which then multiplies few columns."""
        if drop is None and self.LX is not None:
            return rows.times((self.LX @ H0).relu() @ H1)
        times = drop.product if drop else torch.matmul
        return rows.times(times(self.L.times(times(self.X, H0)).relu(), H1))

    def loss(
        self, rows: tuple["Constant", Tensor], H0: Tensor, H1: Tensor, drop: Dropout | None = None
    ) -> Tensor:
        return cross_entropy(self.logits(rows[0], H0, H1, drop), rows[1])


class Constant:
    """A matrix kept with its transpose, which spares autograd a sparse transpose in every epoch."""

    def __init__(self, matrix: Graph, device: torch.device, symmetric: bool = False) -> None:
        self.forward = _multiplier(matrix, device)
        self.backward = self.forward if symmetric else _multiplier(matrix.T, device)

    def times(self, signals: Tensor) -> Tensor:
        return _Product.apply(self.forward, self.backward, signals)


def _multiplier(matrix: Graph, device: torch.device) -> Multiplier:
    """On the CPU, torch's own product takes twice as long."""
    if device.type != "cpu":
        return to_torch(matrix, device).__matmul__
    matrix = matrix.tocsr() if sparse.issparse(matrix) else np.ascontiguousarray(matrix)
    return lambda signals: torch.from_numpy(product(matrix, signals.detach().numpy()))


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, times: Multiplier, transposed: Multiplier, signals: Tensor) -> Tensor:
        context.factors = transposed, times
        return times(signals)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[None, None, Tensor]:
        return None, None, _Product.apply(*context.factors, gradient)


class Adam:
    """torch.optim.Adam imports torch's compiler: 1.4 s in each job, more than most trainings."""

    def __init__(self, layers: list[Tensor], rate: float) -> None:
        self.layers, self.rate, self.steps = layers, rate, 0
        self.moments = [(torch.zeros_like(H), torch.zeros_like(H)) for H in layers]

    def step(self, loss: Tensor) -> None:
        self.steps += 1
        gradients = torch.autograd.grad(loss, self.layers)
        for H, gradient, (mean, square) in zip(self.layers, gradients, self.moments, strict=True):
            mean.lerp_(gradient, 0.1)
            square.lerp_(gradient.square(), 0.001)
            typical = (square / (1 - 0.999**self.steps)).sqrt_().add_(1e-8)
            H.detach().addcdiv_(mean, typical, value=-self.rate / (1 - 0.9**self.steps))


def _glorot(rng: np.random.Generator, inputs: int, outputs: int) -> Matrix:
    limit = np.sqrt(6 / (inputs + outputs))
    return rng.uniform(-limit, limit, (inputs, outputs))


def packed(matrix: Graph) -> Graph:
    """Return the matrix in float32, and sparse if few of its entries are not 0."""
    matrix = matrix.astype(np.float32)
    is_thin = sparse.issparse(matrix) or np.count_nonzero(matrix) < matrix.size / 5
    return sparse.csr_array(matrix) if is_thin else matrix


def to_torch(matrix: Graph, device: torch.device) -> Tensor:
    """Apple's GPUs have no float64 and no CSR."""
    if sparse.issparse(matrix) and device.type == "mps":
        matrix = matrix.toarray()
    if not sparse.issparse(matrix):
        return torch.from_numpy(np.ascontiguousarray(matrix, np.float32)).to(device)
    matrix = sparse.csr_array(matrix, dtype=np.float32)
    with warnings.catch_warnings(action="ignore"):  # "CSR support is in beta"
        parts = (matrix.indptr, matrix.indices, matrix.data)
        return torch.sparse_csr_tensor(*map(torch.from_numpy, parts), matrix.shape).to(device)


def with_values(matrix: Tensor, values: Tensor) -> Tensor:
    """Return a CSR matrix with other values in the same places."""
    rows, columns = matrix.crow_indices(), matrix.col_indices()
    return torch.sparse_csr_tensor(rows, columns, values, matrix.shape, check_invariants=False)
