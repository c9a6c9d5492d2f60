"""Distil: keep what it takes to predict any rows from the fitted ones, without refitting."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import softmax

from jointgraph.arrays import Matrix, Vector, blocks
from jointgraph.features.preparation import Preparation
from jointgraph.graphs.search.neighbors import nearest
from jointgraph.joint.projection import Projection
from jointgraph.methods.committee.extending import Extension
from jointgraph.methods.committee.trend import LinearModel

NEIGHBORS = 10
"""The fitted points that correct a new row. Saved models rely on it staying as it is."""


@dataclass(frozen=True)
class Predictor:
    """A trend, corrected by what it misses at a row's nearest fitted points.

    With G those points' `spread` and P the trend, p ∝ exp(offsets) (G + floor)^a (P + floor)^b.
    Only models of format 1 have other powers than 1, offsets, or a floor to speak of.
    """

    preparation: Preparation
    projection: Projection
    embedding: Matrix
    """Of the distinct fitted points."""
    spread: Matrix
    linear: LinearModel
    powers: Vector
    floor: Vector
    offsets: Vector

    def transform(self, X: Any) -> Matrix:
        return self.projection(self.preparation(X))

    def in_input_units(self, n_features: int) -> Projection:
        """Return `transform` as one map, but for its treatment of outliers and sparse lengths."""
        projection, preparation = self.projection, self.preparation
        offset = projection.offset + projection.theta @ (preparation.centre / preparation.scale)
        components = preparation.in_input_units(projection.theta, n_features)
        return Projection(components, offset, projection.unit_length)

    def probabilities(self, X: Any) -> Matrix:
        points = self.preparation(X)
        spread = interpolated(self.embedding, self.spread, self.projection(points))
        return self.blend(spread, self.linear.logits(points))

    def blend(self, spread: Matrix, trend_logits: Matrix) -> Matrix:
        blended = np.empty(spread.shape)
        for block in blocks(*spread.shape):
            logits = self.powers[0] * np.log(spread[block] + self.floor) + self.offsets
            logits += self.powers[1] * np.log(softmax(trend_logits[block], axis=1) + self.floor)
            blended[block] = softmax(logits, axis=1)
        return blended


def interpolated(points: Matrix, values: Matrix, queries: Matrix) -> Matrix:
    """Average the neighbours' values by inverse squared distance, so a point gets its own."""
    neighbors, distances = nearest(points, NEIGHBORS, queries=queries)
    distances = distances + 1e-100
    weights = distances[:, :1] / distances
    weights /= weights.sum(axis=1, keepdims=True)
    result = np.empty((len(queries), values.shape[1]))
    for block in blocks(len(queries), NEIGHBORS * result.shape[1]):
        result[block] = np.einsum("nk,nkc->nc", weights[block], values[neighbors[block]])
    return result


def distil(fitted: Extension, preparation: Preparation, class_weights: Vector) -> Predictor:
    missed = fitted.logits + np.log(class_weights)
    missed -= fitted.trend_logits
    spread, zeros = softmax(missed, axis=1), np.zeros(len(class_weights))
    parts = preparation, fitted.projection, fitted.embedding, spread, fitted.trend
    return Predictor(*parts, powers=np.ones(2), floor=zeros + 1e-300, offsets=zeros)
