"""A linear model of the classes' logits."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import softmax

from jointgraph.arrays import Matrix, Vector, blocks
from jointgraph.joint.pseudo_labels import ridge_inverse


@dataclass(frozen=True)
class LinearModel:
    weights: Matrix
    """Classes × d."""
    intercepts: Vector

    @classmethod
    def imitating(cls, points: Matrix, logits: Matrix) -> Self:
        """Return the ridge regression of these logits."""
        mean, level = points.mean(axis=0, dtype=float), logits.mean(axis=0, dtype=float)
        centred = points - mean
        weights = (ridge_inverse(centred) @ (centred.T @ logits)).T
        return cls(weights, level - weights @ mean)

    def logits(self, points: Matrix) -> Matrix:
        logits = np.empty((len(points), len(self.weights)))
        for block in blocks(*points.shape):
            logits[block] = points[block] @ self.weights.T + self.intercepts
        return logits

    def __call__(self, points: Matrix) -> Matrix:
        """Return each point's class probabilities."""
        return softmax(self.logits(points), axis=1)
