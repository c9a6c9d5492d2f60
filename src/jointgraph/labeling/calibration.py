"""Turn a model's scores into probabilities that held-out labels bear out."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.optimize import minimize, minimize_scalar
from scipy.special import expit, log_softmax, logit, softmax

from jointgraph.arrays import Labels, Matrix, Vector

_FLOOR = 1e-6
_PRIOR_DEVIATIONS = {"slope": 0.5, "shared offset": 1.0, "class offset": 0.5}


def sharpened(scores: Matrix, power: float) -> Matrix:
    """Raise scores to a power and normalise them: temperature scaling."""
    return softmax(power * np.log(scores + _FLOOR), axis=1)


def fit_power(scores: Matrix, y: Labels) -> tuple[float, float]:
    """Return the power with the least log loss, and that loss.

    The labels are smoothed as Platt's are, or a few rows without an error would yield certainty.
    """
    n, classes = scores.shape
    doubt = 1 / (n + 2)
    targets = np.full(scores.shape, doubt / (classes - 1))
    targets[np.arange(n), y] = 1 - doubt
    logs = np.log(scores + _FLOOR)

    def loss(log_power: float) -> float:
        return -np.sum(targets * log_softmax(np.exp(log_power) * logs, axis=1)) / n

    best = minimize_scalar(loss, bounds=(-4, 5), method="bounded")
    return float(np.exp(best.x)), float(best.fun)


@dataclass(frozen=True)
class Confidence:
    """The chance that the top class is right: σ(slope · logit(top probability) + its offset)."""

    slope: float
    offsets: list[float]

    @classmethod
    def fit(cls, probabilities: Matrix, y: Labels) -> Self:
        """Fit to held-out rows, with a Gaussian prior that leaves the probabilities as they are."""
        n, classes = probabilities.shape
        top = probabilities.argmax(axis=1)
        design = np.column_stack([_top_logit(probabilities), np.ones(n), np.eye(classes)[top]])
        doubt = 1 / (n + 2)
        right = np.where(top == y, 1 - doubt, doubt)
        prior = np.zeros(classes + 2)
        prior[0] = 1
        precision = np.repeat([*_PRIOR_DEVIATIONS.values()], [1, 1, classes]) ** -2.0

        def loss_and_gradient(weights: Vector) -> tuple[float, Vector]:
            logits, pull = design @ weights, precision * (weights - prior)
            loss = np.sum(np.logaddexp(0, logits) - right * logits) + pull @ (weights - prior) / 2
            return loss, design.T @ (expit(logits) - right) + pull

        bounds = [(0.05, None)] + [(None, None)] * (classes + 1)
        slope, shared, *own = minimize(loss_and_gradient, prior, jac=True, bounds=bounds).x
        return cls(float(slope), [float(shared + offset) for offset in own])

    @classmethod
    def unchecked(cls, classes: int) -> Self:
        """Return the top probability as it is, for want of held-out labels."""
        return cls(1.0, [0.0] * classes)

    def __call__(self, probabilities: Matrix) -> Vector:
        offsets = np.array(self.offsets)[probabilities.argmax(axis=1)]
        return expit(self.slope * _top_logit(probabilities) + offsets)

    def in_classes(self, probabilities: Matrix, y: Labels) -> Vector:
        """Return the chance of each row's class in `y`. The other classes share the top's doubt."""
        confidence, top = self(probabilities), probabilities.argmax(axis=1)
        others = np.maximum(1 - probabilities.max(axis=1), _FLOOR)
        share = np.minimum(probabilities[np.arange(len(y)), y] / others, 1)
        return np.where(y == top, confidence, (1 - confidence) * share)


def _top_logit(probabilities: Matrix) -> Vector:
    return logit(np.minimum(probabilities.max(axis=1), 1 - _FLOOR))
