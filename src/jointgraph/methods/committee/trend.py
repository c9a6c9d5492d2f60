"""The part of a fit's logits that is a formula of the row alone, and so holds for any row."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import softmax

from jointgraph.arrays import Matrix, Vector, blocks
from jointgraph.classifiers.forest import Forest
from jointgraph.joint.pseudo_labels import ridge_inverse
from jointgraph.methods.candidate import ForestCandidate
from jointgraph.methods.committee.asking import Votes, centred_logs
from jointgraph.methods.committee.weighing import Weighing, shrinkage
from jointgraph.stored_keys import stored_as

LEAST_TREE_SHARE = 0.02
"""Trees with less of the weight are not worth their time and space."""


@stored_as("weights", "intercepts")
@dataclass(frozen=True)
class LinearModel:
    weights: Matrix
    """Classes × d."""
    intercepts: Vector

    @classmethod
    def imitating(cls, points: Matrix, logits: Matrix) -> Self:
        """Return the ridge regression of these logits."""
        mean, level = points.mean(axis=0, dtype=float), logits.mean(axis=0, dtype=float)
        centred = points - mean
        weights = np.zeros((len(level), len(mean)))
        if centred.any():
            weights = (ridge_inverse(centred) @ (centred.T @ logits)).T
        return cls(weights, level - weights @ mean)

    def logits(self, points: Matrix) -> Matrix:
        logits = np.empty((len(points), len(self.weights)))
        for block in blocks(*points.shape):
            logits[block] = points[block] @ self.weights.T + self.intercepts
        return logits

    def __call__(self, points: Matrix) -> Matrix:
        """Return each point's class probabilities."""
        return softmax(self.logits(points), axis=1)


@dataclass(frozen=True)
class WithTrees(LinearModel):
    """The trees' own vote, and a linear model of the other experts'."""

    forest: Forest
    power: float

    def logits(self, points: Matrix) -> Matrix:
        logits = super().logits(points)
        for block in blocks(*points.shape):
            logits[block] += self.power * centred_logs(self.forest(points[block]))
        return logits


def trend_of(votes: Votes, weighing: Weighing, logits: Matrix) -> LinearModel:
    points, weights = votes.sample.merged.points, weighing.weights
    for (_, candidate, _), weight in zip(votes.answers, weights, strict=True):
        forest = candidate.forest if isinstance(candidate, ForestCandidate) else None
        counts = weight > LEAST_TREE_SHARE * weights.sum()
        if forest and counts and forest.shares.shape[1] == logits.shape[1]:
            logs = centred_logs(forest(points))
            spread = np.sqrt(logs.var(axis=0, dtype=float).mean()) or 1.0
            power = float(weight * shrinkage(votes.n_labels) / spread)
            rest = LinearModel.imitating(points, logits - power * logs)
            return WithTrees(rest.weights, rest.intercepts, forest, power)
    return LinearModel.imitating(points, logits)
