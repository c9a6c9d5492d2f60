"""Blend the graph's probabilities G with the linear model's P, calibrated on held-out labels.

p(c) ∝ weight(c) π(c) (G(c) / π(c))^a (P(c) / π(c))^b,        with π the classes' shares
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from jointgraph.arrays import Labels, Matrix, Vector

DEFAULT_POWERS = (1.5, 0.4)
"""a and b, before any held-out label is seen."""
STIFFNESS = 1.0
"""The weight of the squared distance from the default powers, against the summed log loss."""
DOUBT = 0.01
"""The share of π mixed into G and P, so that neither can rule a class out alone."""


@dataclass(frozen=True)
class Blend:
    prior: Vector
    class_weights: Vector
    powers: tuple[float, float] = DEFAULT_POWERS

    def __call__(self, graph: Matrix, linear: Matrix) -> Matrix:
        logits = self.powers[0] * self._evidence(graph)
        logits += self.powers[1] * self._evidence(linear)
        logits += np.log(self.prior * self.class_weights)
        return softmax(logits, axis=1)

    def fitted(self, graph: Matrix, linear: Matrix, y: Labels) -> Self:
        """Choose a, b ≥ 0 by the log loss of held-out probabilities. The problem is convex."""
        evidence = np.stack([self._evidence(graph), self._evidence(linear)])
        rows, weights = np.arange(len(y)), self._row_weights(y)
        offsets = np.log(self.prior * self.class_weights)

        def loss(powers: Vector) -> tuple[float, Vector]:
            logs = log_softmax(np.tensordot(powers, evidence, 1) + offsets, axis=1)
            residuals = np.exp(logs)
            residuals[rows, y] -= 1
            shift = powers - DEFAULT_POWERS
            value = STIFFNESS * shift @ shift / 2 - weights @ logs[rows, y]
            return value, STIFFNESS * shift + np.einsum("snc,nc,n->s", evidence, residuals, weights)

        a, b = minimize(loss, DEFAULT_POWERS, jac=True, bounds=[(0, None)] * 2).x
        return replace(self, powers=(float(a), float(b)))

    def losses(self, graph: Matrix, linear: Matrix, y: Labels) -> Vector:
        """Return each row's weighted Brier score, which is less noisy than its being wrong."""
        residuals = self(graph, linear)
        residuals[np.arange(len(y)), y] -= 1
        return self._row_weights(y) * np.sum(residuals**2, axis=1)

    def _evidence(self, probabilities: Matrix) -> Matrix:
        return np.log((1 - DOUBT) / self.prior * probabilities + DOUBT)

    def _row_weights(self, y: Labels) -> Vector:
        return self.class_weights[y] / (self.prior @ self.class_weights)
