"""Place new nodes: imitate the fit from a node's features and from its fitted neighbours."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.special import softmax

from jointgraph.arrays import Graph, Indices, Matrix
from jointgraph.errors import InputError
from jointgraph.graphs.product import product
from jointgraph.joint.projection import Projection
from jointgraph.joint.refinement import Belief
from jointgraph.methods.committee.prediction import Predictor
from jointgraph.methods.committee.shortfall import Shortfall
from jointgraph.methods.committee.trend import LinearModel
from jointgraph.methods.given.nodes import Nodes, averaging

MAX_ROWS = 50_000
FLOOR = 0.01
"""Added to a probability before its logarithm is taken."""
LOG_SCALE = 0.1
"""Brings logarithms to the size of the representation, for the ridge to treat them alike."""


@dataclass(frozen=True)
class Neighborhoods:
    """What a node's links to the fitted nodes say about it."""

    belief: Belief
    probabilities: Matrix
    """Of the fitted nodes. A labeled one has its label."""
    traits: Matrix
    unit: float
    """The median of the given weights."""

    def __call__(self, embedding: Matrix | None, links: Graph) -> Matrix:
        links = links / self.unit
        believed = [] if embedding is None else [links * self.belief(embedding, links)]
        P, parts = self.probabilities, []
        for weights in [links, *believed]:
            mean, log_degree = averaging(weights), np.log1p(weights.sum(axis=1))[:, None]
            shares = product(mean, P)
            parts += [shares, _logs(shares), product(mean, _logs(P)), LOG_SCALE * log_degree]
        return np.hstack([*parts, product(averaging(links), self.traits)])


@dataclass(frozen=True)
class NodePredictor:
    """Two linear models of the fit's logits: for a node with links, and for one without."""

    features: Predictor | None
    """The fit that ignored the graph. None, like the next, if no features vary."""
    projection: Projection | None
    neighborhoods: Neighborhoods
    linked: LinearModel
    alone: LinearModel

    @classmethod
    def imitating(
        cls,
        features: Predictor | None,
        nodes: Nodes,
        probabilities: Matrix,
        rows: Indices,
        by_features: Matrix,
        logits: Matrix,
    ) -> tuple[Self, Shortfall]:
        """Fit to some `rows`, whose own labels did not reach `by_features` or `logits`."""
        rows = rows[:: 1 + len(rows) // MAX_ROWS]
        P, traits = probabilities.astype(np.float32), nodes.traits
        neighborhoods = Neighborhoods(nodes.belief, P, traits, nodes.unit)
        embedding = nodes.belief.embedding[rows] if features else None
        own = _own(by_features[rows], embedding, len(rows))
        both = np.hstack([own, neighborhoods(embedding, nodes.A[rows] * nodes.unit)])
        linked = LinearModel.imitating(both, logits[rows])
        alone = LinearModel.imitating(own, logits[rows])
        shortfall = Shortfall.of(softmax(logits[rows], axis=1), linked(both))
        return cls(features, nodes.projection, neighborhoods, linked, alone), shortfall

    def reordered(self, order: Indices) -> Self:
        """Return the same model, for links to the fitted nodes in this order."""
        old = self.neighborhoods
        belief = replace(old.belief, embedding=old.belief.embedding[order])
        new = Neighborhoods(belief, old.probabilities[order], old.traits[order], old.unit)
        return replace(self, neighborhoods=new)

    @property
    def n_nodes(self) -> int:
        return len(self.neighborhoods.probabilities)

    def transform(self, X: Any) -> Matrix:
        if not (self.features and self.projection):
            raise InputError("No feature varied in the fit, so Θ reads none. Use embedding_.")
        return self.projection(self.features.preparation(X))

    def in_input_units(self, n_features: int) -> Projection | None:
        if not (self.features and self.projection):
            return None
        return replace(self.features, projection=self.projection).in_input_units(n_features)

    def probabilities(self, X: Any, links: Graph | None = None) -> Matrix:
        links = sparse.csr_array((X.shape[0], self.n_nodes)) if links is None else links
        embedding = self.transform(X) if self.features else None
        own = _own(self.features and self.features.probabilities(X), embedding, links.shape[0])
        by_links = self.linked(np.hstack([own, self.neighborhoods(embedding, links)]))
        return np.where(links.sum(axis=1)[:, None] > 0, by_links, self.alone(own))


def _own(probabilities: Any, embedding: Matrix | None, n: int) -> Matrix:
    return np.zeros((n, 0)) if embedding is None else np.hstack([_logs(probabilities), embedding])


def _logs(probabilities: Matrix) -> Matrix:
    return LOG_SCALE * np.log(probabilities + FLOOR)
