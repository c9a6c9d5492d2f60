"""Which labels are held out together."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from jointgraph.arrays import Indices, Labels, Matrix
from jointgraph.graphs.neighbors import nearest

NEIGHBORS = 8
BY_CHANCE = 2e-4
"""The rough chance that a neighbour drawn like the others passes for a near-copy."""
MAX_NEARNESS = 0.35


def deal(y: Labels, n_folds: int, rng: np.random.RandomState) -> Indices:
    """Return a fold for each label, dealing out one shuffled class after another like cards."""
    shuffled = rng.permutation(len(y))
    folds = np.empty(len(y), dtype=int)
    folds[shuffled[np.argsort(y[shuffled], kind="stable")]] = np.arange(len(y)) % n_folds
    return folds


def near_copies(points: Matrix, labeled: Indices) -> Indices:
    """Return a group for each of the distinct points `labeled`, which near-copies share.

    Two points are near-copies if they are far closer than their other neighbours are. What is
    far depends on the dimension m, since a share r^m of the neighbours lies within r of the radius.
    """
    if len(points) <= 2 * NEIGHBORS:
        return np.arange(len(labeled))
    neighbors, distances = nearest(points, NEIGHBORS + 1, queries=points[labeled])
    radius = distances[:, -1:]
    # Half of the neighbours lie within 2^(-2/m) of the squared radius.
    half = np.median(distances[:, NEIGHBORS // 2] / np.maximum(radius[:, 0], 1e-300))
    nearness = min(half ** -np.log2(BY_CHANCE), MAX_NEARNESS)
    close = (distances < nearness * radius) & np.isin(neighbors, labeled)
    pairs = np.nonzero(close)[0], np.searchsorted(labeled, neighbors[close])
    links = sparse.coo_array((np.ones(close.sum()), pairs), shape=(len(labeled),) * 2)
    return connected_components(links, directed=False)[1]
