"""How the rival networks are trained, and the one that reads no graph."""

from typing import Any, Literal

import numpy as np
import torch
from sklearn.metrics import roc_auc_score
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, dropout

from jointgraph.arrays import UNLABELED, Labels, Matrix
from jointgraph.checks import check_count
from jointgraph.classifiers.epochs import Epoch, train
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
        measure: Literal["accuracy", "roc_auc"] = "accuracy",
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
        self.measure = measure
        self.adam = {"lr": learning_rate, "weight_decay": weight_decay}
        self.input_dropout, self.epochs, self.patience = input_dropout, epochs, patience

    def __call__(self, network: nn.Module, groups: list[dict] | None = None) -> Matrix:
        """Return the probabilities of the best epoch on validation, or else of the last one.

        `groups` are Adam's, for parameters with settings of their own.
        """
        network.to(self.device)
        optimiser = torch.optim.Adam(groups or network.parameters(), **self.adam)

        def epoch() -> tuple[Epoch, Tensor]:
            optimiser.zero_grad()
            logits = network.train()(self._dropped_input())
            (loss := cross_entropy(logits, self.y, ignore_index=UNLABELED)).backward()
            optimiser.step()
            with torch.no_grad():
                logits = network.eval()(self.x)
            return Epoch(loss.item(), *self._judged(logits)), logits

        return train(epoch, self._rule, self.epochs).cpu().double().softmax(dim=1).numpy()

    def _rule(self, history: list[Epoch]) -> tuple[bool, bool]:
        """Stop when neither the error nor the loss has reached a new low for `patience` epochs."""
        _, errors, losses = np.nan_to_num(history, nan=np.inf).T
        age = min(len(errors) - 1 - errors.argmin(), losses[::-1].argmin())
        return history[-1][1:] <= min(each[1:] for each in history), age >= self.patience

    def _dropped_input(self) -> Tensor:
        if not self.x.is_sparse_csr:
            return dropout(self.x, self.input_dropout)
        return with_values(self.x, dropout(self.x.values(), self.input_dropout))

    def _judged(self, logits: Tensor) -> tuple[float, float]:
        """Return the error and the loss. The error is 1 less the `measure`."""
        rows = self.validation != UNLABELED
        if not rows.any():
            return 0, 0
        logits, truth = logits[rows], self.validation[rows]
        error = (logits.argmax(dim=1) != truth).float().mean().item()
        if self.measure == "roc_auc" and len(truth.unique()) == 2:
            lead = logits.diff().nan_to_num()
            error = 1 - roc_auc_score(truth.cpu(), lead.cpu())
        return error, cross_entropy(logits, truth).item()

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
    trained = Training(X, y, validation, seed, **training)
    return trained(trained.perceptron(width, dropout))
