"""The simpler models that the joint graph is compared with, on the same folds."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from jointgraph.arrays import UNLABELED, Indices, Labels, Mask, Matrix
from jointgraph.classifiers.adjacency import normalised
from jointgraph.classifiers.inputs import one_hot
from jointgraph.classifiers.spreading import spread
from jointgraph.estimator.linear import LinearModel, linear_models
from jointgraph.graphs.knn import knn_graph
from jointgraph.labeling.calibration import fit_power

STRENGTHS = (0.3, 3.0, 30.0, 300.0)
"""scikit-learn's C, for rows of length about 1."""
TRADE_OFFS = (0.5, 0.9)
NEIGHBORS = 10


@dataclass(frozen=True)
class Folds:
    """Which labeled rows are held out, and in which fold."""

    y: Labels
    rows: Indices
    fold_of: Indices

    @property
    def truth(self) -> Labels:
        return self.y[self.rows]

    def __iter__(self) -> Iterator[tuple[Mask, Labels]]:
        """Yield each fold's share of `rows`, and the labels with that share hidden."""
        for fold in np.unique(self.fold_of):
            held, visible = self.fold_of == fold, self.y.copy()
            visible[self.rows[held]] = UNLABELED
            yield held, visible

    def blank_scores(self, copies: int) -> Matrix:
        return np.zeros((copies, len(self.rows), self.y.max() + 1))


def tuned_logistic(X: Matrix, folds: Folds, balanced: bool) -> tuple[LinearModel, Matrix]:
    """Return the fit to all labels at the best strength, and its held-out probabilities."""
    scores = folds.blank_scores(len(STRENGTHS))
    classes = scores.shape[2]
    for held, visible in folds:
        models = _logistic_path(X, visible, classes, balanced)
        scores[:, held] = [model(X[folds.rows[held]]) for model in models]
    # Calibrated log loss is less noisy than accuracy.
    best = int(np.argmin([fit_power(choice, folds.truth)[1] for choice in scores]))
    return [*_logistic_path(X, folds.y, classes, balanced)][best], scores[best]


def _logistic_path(X: Matrix, y: Labels, classes: int, balanced: bool) -> Iterator[LinearModel]:
    """Yield a model in the units of X for each strength. `balanced` divides out the prior."""
    X, y = X[y != UNLABELED], y[y != UNLABELED]
    centre = X.mean(axis=0)
    length = np.sqrt(X.var(axis=0).sum()) or 1.0
    log_prior = np.log(np.maximum(np.bincount(y, minlength=classes), 1)) if balanced else 0
    for model in linear_models((X - centre) / length, y, classes, STRENGTHS):
        weights = model.weights / length
        yield LinearModel(weights, model.intercepts - weights @ centre - log_prior)


def knn_spreading(X: Matrix, folds: Folds) -> Matrix:
    """Return held-out probabilities of Label Spreading on the input features' own graph."""
    graph = normalised(knn_graph(X, min(NEIGHBORS, len(X) - 1)))
    scores = folds.blank_scores(len(TRADE_OFFS))
    for held, visible in folds:
        results = spread(graph, one_hot(visible, scores.shape[2]), TRADE_OFFS, 1e-6)
        scores[:, held] = [result.probabilities[folds.rows[held]] for result in results]
    return max(scores, key=lambda choice: np.mean(choice.argmax(axis=1) == folds.truth))
