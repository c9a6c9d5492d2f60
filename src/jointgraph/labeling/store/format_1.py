"""The models that version 0.1 saved, which blended and calibrated outside the estimator."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit, softmax

from jointgraph.arrays import Labels, Matrix

_FLOOR = 1e-6


@dataclass(frozen=True)
class Format1:
    members: Sequence[tuple[Callable[[Matrix], Matrix], float]]
    """The graph, logistic regression or both, each with the power that sharpens it."""
    slope: float
    offsets: list[float]

    def __call__(self, X: Matrix) -> tuple[Labels, Matrix]:
        """Return the classes, and probabilities that give each of them its stored confidence."""
        sharp = [softmax(power * np.log(of(X) + _FLOOR), axis=1) for of, power in self.members]
        mean = np.mean(sharp, axis=0)
        labels, top = mean.argmax(axis=1), np.minimum(mean.max(axis=1), 1 - _FLOOR)
        confidence = expit(self.slope * logit(top) + np.array(self.offsets)[labels])
        probabilities = mean * ((1 - confidence) / (1 - top))[:, None]
        probabilities[np.arange(len(X)), labels] = confidence
        return labels, probabilities
