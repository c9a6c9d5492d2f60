"""Rounds in which the graph's predictions move Θ, and Θ moves the graph.

Self-training confirms itself, because each point is fitted to its own pseudo-label. Here each
point is placed by a regression of all the other points' pseudo-labels:

    G = (HP − diag(H) P) / (1 − diag(H))

P holds the centred, class-balanced probabilities, and H is the hat matrix of a ridge regression
on the whitened input. G joins the smooth directions as further coordinates.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from jointgraph.arrays import Graph, Matrix
from jointgraph.classifiers.adjacency import normalised
from jointgraph.features.principal import principal_axes
from jointgraph.joint.plus import PlusFit
from jointgraph.joint.projection import Projection
from jointgraph.joint.pseudo_labels import pseudo_labels, ridge_inverse, spread_with_linear

FEEDBACK = 0.7
"""The length of G against that of the smooth directions."""
MAX_DIMENSIONS = 128


@dataclass(frozen=True)
class FeedbackRound:
    projection: Projection
    """It places a new point, which has no pseudo-label to leave out."""
    embedding: Matrix
    graph: Graph
    scores: Matrix
    """Standardised, n × classes."""


def feedback_rounds(first: PlusFit, fixed_graph: bool) -> Iterator[FeedbackRound]:
    """Yield rounds without end, from joint-plus's first. `fixed_graph` keeps that round's W."""
    plus, embedding, graph = first.plus, first.embedding, first.graph
    Y, whitened = first.Y.astype(np.float32), plus.whitened
    theta = start = first.theta
    smooth = whitened @ start.T
    regression = LeftOut(whitened)
    scores = first.scores.astype(np.float32)
    while True:
        yield FeedbackRound(plus.projection(theta), embedding, graph, scores)

        weights, G = regression(pseudo_labels(scores, Y))
        scale = FEEDBACK * np.linalg.norm(smooth) / (np.linalg.norm(G) or 1)
        points = np.hstack([smooth, scale * G])
        axes = _widest_axes(points)
        theta = axes.T @ np.vstack([start, scale * weights.T])
        embedding = plus.scaled(points @ axes)
        if not fixed_graph:
            graph = plus.graph_of(embedding)
        scores = spread_with_linear(normalised(graph).astype(np.float32), Y, embedding)


class LeftOut:
    """Ridge regression on all points, with each point's own target left out of its fit."""

    def __init__(self, whitened: Matrix) -> None:
        self.whitened = whitened
        self.inverse = ridge_inverse(whitened).astype(whitened.dtype)
        self.leverage = np.einsum("nd,nd->n", whitened @ self.inverse, whitened)[:, None]

    def __call__(self, targets: Matrix) -> tuple[Matrix, Matrix]:
        """Return the weights of the fit to all points, and the left-out predictions G."""
        weights = self.inverse @ (self.whitened.T @ targets)
        return weights, (self.whitened @ weights - self.leverage * targets) / (1 - self.leverage)


def _widest_axes(points: Matrix) -> Matrix:
    """Return d × at most `MAX_DIMENSIONS` orthonormal axes. Many classes would add too many."""
    if points.shape[1] <= MAX_DIMENSIONS:
        return np.eye(points.shape[1], dtype=points.dtype)
    return principal_axes(points.T @ points, MAX_DIMENSIONS)[1][:, ::-1]
