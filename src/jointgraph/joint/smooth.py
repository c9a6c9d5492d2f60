"""A representation from unlabeled points: the directions along which a graph is smooth.

Minimising f3 alone puts all of Θ on the one smoothest direction. Holding the directions
uncorrelated, with variance 1, rules that out and leaves an eigenproblem, as in locality preserving
projections (He and Niyogi, 2003).
"""

import numpy as np

from jointgraph.arrays import Graph, Matrix
from jointgraph.joint.representations import Linear

WHITENING_FLOOR = 0.02
"""As a share of the mean variance. Fainter directions are mostly noise, and are not magnified."""


def partial_whitening(linear: Linear, k: int, power: float) -> Matrix:
    """Return the top k principal directions, each weighted by its variance to the minus `power`."""
    directions = linear.principal_directions(k)
    variances = np.sum(directions @ linear.covariance * directions, axis=1, keepdims=True)
    return directions * (variances / variances.mean() + WHITENING_FLOOR) ** -power


def smooth_directions(linear: Linear, S: Graph, k: int, power: float, ridge: float) -> Matrix:
    """Return Θ, whose k rows v maximise μ = vᵀXᵀSXv / vᵀ(XᵀX + ρI)v in turn.

    S is a normalised graph, so μ is the correlation of a direction between neighbours. Each row is
    weighted by μ to the `power`, and ρ is `ridge` times the mean eigenvalue of XᵀX.
    """
    X = linear.features
    variances, axes = np.linalg.eigh(linear.covariance.astype(np.float64))
    sphering = axes / np.sqrt(variances + ridge * variances.mean())
    between_neighbors = X.T @ (S.astype(X.dtype) @ X) / (len(X) - 1)
    correlations, rotation = np.linalg.eigh(sphering.T @ between_neighbors @ sphering)
    correlations, rotation = correlations[::-1][:k], rotation[:, ::-1][:, :k]
    weights = np.maximum(correlations, 0) ** power if correlations[0] > 0 else 1
    return (sphering @ rotation * weights).T.astype(X.dtype)
