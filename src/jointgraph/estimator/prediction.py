"""Predict new points from the fitted ones, without refitting."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from jointgraph.arrays import Matrix, blocks
from jointgraph.estimator.blend import Blend
from jointgraph.estimator.linear import LinearModel
from jointgraph.estimator.preparation import Preparation
from jointgraph.graphs.neighbors import nearest
from jointgraph.joint.projection import Projection

NEIGHBORS = 10


@dataclass(frozen=True)
class Predictor:
    preparation: Preparation
    projection: Projection
    embedding: Matrix
    """Of the distinct fitted points."""
    spread: Matrix
    """The graph's probabilities for those points."""
    linear: LinearModel
    blend: Blend

    def transform(self, X: Any) -> Matrix:
        return self.projection(self.preparation(X))

    def probabilities(self, X: Any) -> Matrix:
        points = self.preparation(X)
        return self.blend(self._interpolate(self.projection(points)), self.linear(points))

    def _interpolate(self, queries: Matrix) -> Matrix:
        """Average the neighbours by inverse squared distance, so a fitted point gets its own."""
        neighbors, distances = nearest(self.embedding, NEIGHBORS, queries=queries)
        distances = distances + 1e-100
        weights = distances[:, :1] / distances
        weights /= weights.sum(axis=1, keepdims=True)
        result = np.empty((len(queries), self.spread.shape[1]))
        for block in blocks(len(queries), NEIGHBORS * result.shape[1]):
            result[block] = np.einsum("nk,nkc->nc", weights[block], self.spread[neighbors[block]])
        return result
