"""A ridge regression on features that are first spread over a graph, with self-training."""

import numpy as np

from jointgraph.arrays import Graph, Labels, Matrix, unit_rows
from jointgraph.classifiers.inputs import one_hot, standardised
from jointgraph.joint.feedback import LeftOut
from jointgraph.joint.plus import NARROW
from jointgraph.joint.pseudo_labels import ANCHOR, as_probabilities, pseudo_labels, ridge, smoothed

# These were chosen on validation labels of the citation graphs and of Photo.
TRADE_OFF, ROUNDS = 0.85, 2
PENALTY = 2.0
"""In units of a row's squared length."""


class SmoothedRidge:
    """Only building it reads the graph, so each further set of labels costs little."""

    def __init__(self, S: Graph, points: Matrix) -> None:
        points = smoothed(S, points, TRADE_OFF)
        self.points = standardised(unit_rows(points)) if points.shape[1] > NARROW else points
        self.left_out = LeftOut(self.points)

    def __call__(self, y: Labels) -> Matrix:
        """Return class probabilities. Each round regresses the last one's, of the other points."""
        Y = one_hot(y).astype(np.float32)
        weights = ridge(self.points, Y, PENALTY * self.points.shape[1])
        scores = anchor = standardised(self.points @ weights.astype(np.float32))
        for _ in range(ROUNDS):
            _, others = self.left_out(pseudo_labels(scores, Y))
            scores = standardised(standardised(others) + ANCHOR * anchor)
        return as_probabilities(scores)
