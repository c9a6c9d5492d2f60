"""How the rival networks are trained, and the one that reads no graph."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, dropout

from jointgraph.arrays import UNLABELED, Labels, Matrix
from jointgraph.checks import check_count
from jointgraph.classifiers.gcn import (
    InputScaling,
    packed,
    scaled,
    to_torch,
    usable_device,
    with_values,
)


class Training:
    """Adam on the whole data. Building one seeds torch, so build the network after it."""

    def __init__(
        self,
        X: Matrix,
        y: Labels,
        validation: Labels,
        seed: int,
        *,
        input_scaling: InputScaling = "row-normalised",
        input_dropout: float = 0.5,
        learning_rate: float = 0.01,
        weight_decay: float = 5e-4,
        epochs: int = 300,
        patience: int = 50,
        device: str = "cpu",
    ) -> None:
        check_count("epochs", epochs, least=1)
        check_count("patience", patience, least=1)
        torch.manual_seed(seed)
        self.device = usable_device(device)
        self.x = to_torch(packed(scaled(X, input_scaling)), self.device)
        self.y, self.validation = (
            torch.tensor(labels, device=self.device).long() for labels in (y, validation)
        )
        self.n_classes = int(y.max()) + 1
        self.adam = {"lr": learning_rate, "weight_decay": weight_decay}
        self.input_dropout, self.epochs, self.patience = input_dropout, epochs, patience

    def __call__(self, network: nn.Module, groups: list[dict] | None = None) -> Matrix:
        """Return the probabilities of the best epoch on validation, or else of the last one.

        `groups` are Adam's, for parameters with settings of their own.
        """
        network.to(self.device)
        optimiser = torch.optim.Adam(groups or network.parameters(), **self.adam)
        best, lowest_loss, age = (np.inf, np.inf), np.inf, 0
        for _ in range(self.epochs):
            optimiser.zero_grad()
            logits = network.train()(self._dropped_input())
            cross_entropy(logits, self.y, ignore_index=UNLABELED).backward()
            optimiser.step()
            with torch.no_grad():
                logits = network.eval()(self.x)
            error, loss = self._judged(logits)
            age = 0 if error < best[0] or loss <= lowest_loss else age + 1
            lowest_loss = min(loss, lowest_loss)
            if (error, loss) <= best:
                best, kept = (error, loss), logits
            if age == self.patience:
                break
        return kept.cpu().double().softmax(dim=1).numpy()

    def _dropped_input(self) -> Tensor:
        if not self.x.is_sparse_csr:
            return dropout(self.x, self.input_dropout)
        return with_values(self.x, dropout(self.x.values(), self.input_dropout))

    def _judged(self, logits: Tensor) -> tuple[float, float]:
        """Return the error and the loss. Two classes go by the loss, which follows the ROC AUC."""
        rows = self.validation != UNLABELED
        if not rows.any():
            return 0, 0
        logits, truth = logits[rows], self.validation[rows]
        error = (logits.argmax(dim=1) != truth).float().mean().item()
        return error * (self.n_classes > 2), cross_entropy(logits, truth).item()

    def perceptron(self, width: int, dropout: float) -> nn.Module:
        hidden = nn.Linear(self.x.shape[1], width), nn.ReLU(), nn.Dropout(dropout)
        return nn.Sequential(*hidden, nn.Linear(width, self.n_classes))


def mlp(
    X: Matrix,
    y: Labels,
    validation: Labels,
    seed: int,
    width: int = 64,
    dropout: float = 0.5,
    **training: Any,
) -> Matrix:
    """Train a perceptron with one hidden layer. Further keywords go to `Training`."""
    train = Training(X, y, validation, seed, **training)
    return train(train.perceptron(width, dropout))
