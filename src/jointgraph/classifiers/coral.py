"""CORAL (Sun, Feng and Saenko, 2016): give the source the target's covariance, then classify."""

import numpy as np

from jointgraph.arrays import Indices, Labels, Mask, Matrix
from jointgraph.classifiers.inputs import target_rows
from jointgraph.classifiers.logistic import logistic_regression
from jointgraph.errors import InputError


def coral(X: Matrix, y: Labels, domains: Indices | None, ridge: float, C: float) -> Matrix:
    """Return the probabilities of logistic regression on the aligned features."""
    return logistic_regression(aligned(X, target_rows(domains), ridge), y, C)


def aligned(X: Matrix, target: Mask, ridge: float) -> Matrix:
    """Centre each domain, whiten the source, and colour it as the target.

    `ridge` is added to both covariances, as a multiple of the source's mean variance.
    """
    if not ridge > 0:
        raise InputError(f"CORAL's ridge must be above 0, but is {ridge}.")
    source, goal = (X[rows] - X[rows].mean(axis=0) for rows in (~target, target))
    shift = ridge * (float(np.mean(source**2)) or 1.0)
    result = np.empty(X.shape)
    result[~target] = source @ _power(source, shift, -0.5) @ _power(goal, shift, 0.5)
    result[target] = goal
    return result


def _power(centred: Matrix, shift: float, exponent: float) -> Matrix:
    """Return (covariance + shift · I) to a power."""
    variances, directions = np.linalg.eigh(centred.T @ centred / len(centred))
    return (directions * (np.maximum(variances, 0) + shift) ** exponent) @ directions.T
