"""Decide whether n-grams go beside an encoder. They keep the rare words and forms that it blurs."""

import numpy as np

from jointgraph.arrays import UNLABELED, Labels, Matrix, Vector
from jointgraph.features.text_weights import some_labeled

WEIGHT = 0.6
"""The length of the n-grams' part, where the encoder's is 1."""
CLEAR = 2
"""In standard errors: the gain that the labels must show."""
PENALTIES, INTERCEPT = (0.1, 0.5, 2.5, 12.5), 10
"""In units of a row's squared length. With one fixed penalty, noise would pass for a better one."""


def can_tell(y: Labels) -> bool:
    labels = y[y != UNLABELED]
    return len(labels) >= 10 and len(np.unique(labels)) > 1


def ngrams_help(encoded: Matrix, ngrams: Matrix, y: Labels) -> bool:
    """Tell whether they lower a ridge regression's loss on labels that are left out one by one."""
    if not can_tell(y):
        return False
    rows = some_labeled([encoded], y)
    both = np.hstack([encoded[rows], ngrams[rows]])
    gains = _losses(encoded[rows], y[rows]) - _losses(both, y[rows])
    return bool(gains.sum() > CLEAR * gains.std() * np.sqrt(len(rows)))


def factors(start: int, end: int, X: Matrix, y: Labels) -> Vector:
    """Return 0 for the columns of n-grams, if these labels alone would not have asked for them."""
    is_kept = ngrams_help(X[:, :start], X[:, start:end], y)
    return np.repeat([1, is_kept, 1], [start, end - start, X.shape[1] - end])


def _losses(points: Matrix, y: Labels) -> Vector:
    """Return each label's, at the penalty that is best for all."""
    centred, Y = points - points.mean(axis=0, dtype=float), np.eye(y.max() + 1)[y]
    kernel = centred @ centred.T
    values, axes = np.linalg.eigh(kernel / (kernel.diagonal().mean() or 1) + INTERCEPT)
    scaled = (axes / (values + penalty) for penalty in PENALTIES)
    losses = (
        np.sum((A @ (axes.T @ Y)) ** 2, axis=1) / np.sum(A * axes, axis=1) ** 2 for A in scaled
    )
    return min(losses, key=np.sum)
