"""First guesses for the log-degree solver. The exact graph of a β does not depend on them."""

import numpy as np

from jointgraph.arrays import Matrix, Vector
from jointgraph.graphs.distances import Points, squared_norms
from jointgraph.graphs.ordering import content_order
from jointgraph.graphs.search.neighbors import nearest

_PROBES = 32


def one_node_multipliers(distances: Matrix, beta: float) -> Vector:
    """Return each point's λ if its neighbours, at these sorted distances, had the same λ.

    It solves Σ max(0, λ − z) / 2β = 1/λ, a quadratic for each count of neighbours.
    """
    count = np.arange(1, distances.shape[1] + 1)
    total = np.cumsum(distances, axis=1)
    return np.min((total + np.sqrt(total**2 + 8 * beta * count)) / (2 * count), axis=1)


def beta_for_degree(distances: Matrix, degree: float) -> float:
    """Return the β at which a typical point's one-node problem has this many neighbours."""
    k = min(max(1, round(degree)), distances.shape[1])
    reach = distances[:, k - 1 : k + 1].mean(axis=1)
    betas = reach * (k * reach - distances[:, :k].sum(axis=1)) / 2
    usable = betas[betas > 1e-9 * reach**2]  # ties make it 0
    return float(np.median(usable)) if len(usable) else 1e-3 * (float(reach.max()) ** 2 or 1)


def probe_degrees(points: Points, beta: float, by_content: bool) -> Vector:
    """Return the one-node degrees of a few evenly spread points, judged on a sample of the rest.

    Sample `by_content` where the guess shapes the graph, so that the order of the rows does not.
    """
    stride = points.shape[0] // 20_000 + 1
    sample = points[content_order(points)[::stride]] if by_content else points[::stride]
    distances = np.sort(_probe(sample), axis=1)[:, :-1]
    multipliers = one_node_multipliers(distances, beta / stride)
    return stride * np.sum(distances < multipliers[:, None], axis=1) - (stride - 1.0)


def _probe(points: Points) -> Matrix:
    """Return the distances from a few points to all; the distance to oneself is infinite."""
    probes = np.linspace(0, points.shape[0] - 1, min(_PROBES, points.shape[0])).astype(int)
    norms = squared_norms(points)
    distances = np.maximum(norms[probes, None] + norms - 2 * points[probes] @ points.T, 0)
    distances[np.arange(len(probes)), probes] = np.inf
    return distances


def landmark_multipliers(points: Points, beta: float, degree: float) -> Vector:
    """Return one-node multipliers for a graph of high degree, from a thinned set of points."""
    stride = max(1, int(degree / 16))
    landmarks = np.random.default_rng(0).permutation(points.shape[0])[::stride]
    distances = nearest(points[landmarks], 32, points, exact=True)[1]
    distances[landmarks, :-1] = distances[landmarks, 1:]  # a landmark finds itself first
    return one_node_multipliers(distances, beta / stride)
