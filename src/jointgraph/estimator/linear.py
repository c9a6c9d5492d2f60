"""Logistic regression on the prepared rows: a second opinion beside the graph's."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from jointgraph.arrays import Labels, Matrix, Vector, blocks

STRENGTHS = (3.0, 20.0, 300.0)
"""The values of C to try, for rows of length about 1."""
DEFAULT_STRENGTH = 20.0


@dataclass(frozen=True)
class LinearModel:
    weights: Matrix
    """Classes × d."""
    intercepts: Vector
    """Minus infinity for a class that had no label."""

    def __call__(self, points: Matrix) -> Matrix:
        """Return each point's class probabilities."""
        probabilities = np.empty((len(points), len(self.weights)))
        for block in blocks(*points.shape):
            probabilities[block] = softmax(points[block] @ self.weights.T + self.intercepts, axis=1)
        return probabilities


def linear_models(
    X: Matrix, y: Labels, n_classes: int, strengths: Sequence[float]
) -> Iterator[LinearModel]:
    """Yield a model for each C, each starting from the one before."""
    present = np.unique(y)
    X = X.astype(np.float64)
    solver = LogisticRegression(max_iter=200, warm_start=True)
    for strength in strengths:
        weights, intercepts = np.zeros((n_classes, X.shape[1])), np.full(n_classes, -np.inf)
        intercepts[present] = 0
        if len(present) > 1:
            with warnings.catch_warnings():
                # The budget only regularises further, and cross-validation judges the result.
                warnings.simplefilter("ignore", ConvergenceWarning)
                warnings.filterwarnings("ignore", "The number of unique classes")
                solver.set_params(C=strength).fit(X, y)
            fitted = present[-len(solver.coef_) :]  # of two classes, only the second has weights
            weights[fitted], intercepts[fitted] = solver.coef_, solver.intercept_
        yield LinearModel(weights, intercepts)
