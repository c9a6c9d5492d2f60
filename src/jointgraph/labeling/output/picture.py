"""Lay out the graph, or a sample of it, in the plane."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.manifold import TSNE

from jointgraph.arrays import Graph, Indices, Mask, Matrix
from jointgraph.features.principal import principal_components

MAX_NODES = 700
MAX_EDGES = 2_500
_MIN_FOR_TSNE = 30


class Picture(NamedTuple):
    rows: Indices
    positions: Matrix
    """len(rows) × 2, within the unit square."""
    edges: Indices
    """Pairs of places in `rows`, the heaviest first."""


def draw(embedding: Matrix, graph: Graph, wanted: Mask) -> Picture:
    """Draw at most `MAX_NODES` rows. The `wanted` ones get up to a third of the places first."""
    rng = np.random.default_rng(0)
    shuffled = rng.permutation(len(embedding))
    first = shuffled[wanted[shuffled]][: MAX_NODES // 3]
    rows = np.sort(np.r_[first, shuffled[~np.isin(shuffled, first)]][:MAX_NODES])
    among = sparse.triu(graph[rows][:, rows], format="coo")
    heaviest = np.argsort(-among.data, kind="stable")[:MAX_EDGES]
    edges = np.column_stack([among.row, among.col])[heaviest]
    return Picture(rows, _positions(embedding[rows], rng), edges)


def _positions(points: Matrix, rng: np.random.Generator) -> Matrix:
    centred = points - points.mean(axis=0)
    centred /= np.abs(centred).max() or 1.0
    # The jitter parts identical rows, and gives a one-dimensional embedding some height.
    plane = rng.normal(scale=0.01, size=(len(points), 2))
    plane[:, : points.shape[1]] += principal_components(centred, 2)
    if len(points) >= _MIN_FOR_TSNE:
        tsne = TSNE(perplexity=min(20, len(points) / 5), init=1e-4 * plane, max_iter=350, angle=0.8)
        plane = tsne.fit_transform(centred)
    return (plane - plane.min(axis=0)) / np.ptp(plane, axis=0)
