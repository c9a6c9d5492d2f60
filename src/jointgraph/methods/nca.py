"""A two-stage rival: Neighbourhood Components Analysis on the labels, then a knn graph."""

import logging

import numpy as np

from jointgraph.arrays import UNLABELED, Labels, Matrix
from jointgraph.graphs.knn import knn_graph
from jointgraph.joint.projection import Projection
from jointgraph.joint.representations import Linear
from jointgraph.methods.candidate import Candidate
from jointgraph.methods.memo import Memo

logger = logging.getLogger(__name__)


def nca_knn(
    X: Matrix, y: Labels, memo: Memo, *, k: int, spread: float, iterations: int, neighbors: int
) -> Candidate:
    """Learn k dimensions from the start that `joint` has: all points' principal directions.

    `spread` is the mean squared distance at that start, and so NCA's inverse temperature.
    """
    memo = memo.of(X, y)
    linear = memo.label_free.once("linear", lambda: Linear(X))
    start = memo.label_free.once(("start", k), lambda: linear.principal_directions(k))
    theta, embedding = memo.latest(
        "nca", (k, spread, iterations), lambda: _embed(linear, y, start, spread, iterations)
    )
    projection = Projection.about(linear.mean, theta)
    return Candidate(knn_graph(embedding, neighbors), embedding, projection=projection)


def _embed(
    linear: Linear, y: Labels, start: Matrix, spread: float, iterations: int
) -> tuple[Matrix, Matrix]:
    """Return Θ and the embedding."""
    from sklearn.neighbors import NeighborhoodComponentsAnalysis  # slow to import

    labeled = y != UNLABELED
    if np.bincount(y[labeled]).max() < 2:
        logger.warning("No class has two labels, so NCA keeps the input representation.")
        return np.eye(len(linear.mean)), linear.features
    scale = np.sqrt(spread / (2 * np.vdot(start @ linear.covariance, start)))
    X = linear.features * scale
    nca = NeighborhoodComponentsAnalysis(init=start, max_iter=iterations)
    nca.fit(X[labeled], y[labeled])
    return scale * nca.components_, nca.transform(X)
