"""The radial graph, which is also the optimum of the paper's entropy term."""

import numpy as np

from jointgraph.arrays import Matrix
from jointgraph.checks import check_not_negative
from jointgraph.graphs.distances import Metric, Scaling, in_metric, squared_distances, unit_points


def radial_graph(
    X: Matrix, gamma: float, scaling: Scaling = "mean", metric: Metric = "euclidean"
) -> Matrix:
    """Return the dense weights exp(−γ Z), with 0 on the diagonal."""
    check_not_negative("gamma", gamma)
    weights = squared_distances(unit_points(in_metric(X, metric), scaling))
    weights *= -gamma
    np.exp(weights, out=weights)
    np.fill_diagonal(weights, 0)
    return weights
