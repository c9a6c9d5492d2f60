"""What a round of labeling leaves to predict any rows with."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from jointgraph.arrays import Graph, Labels, Mask, Matrix, Tags, Vector
from jointgraph.graphs.given import links_to_fitted
from jointgraph.labeling.round.class_names import (
    NameModel,
    combined,
    labels_weight,
)
from jointgraph.labeling.round.familiarity import THIN_TRUST, Familiarity, LinkFamiliarity
from jointgraph.labeling.round.landmarks import (
    Landmarks,
    NearestLandmarks,
)
from jointgraph.methods.committee.blending import Blend
from jointgraph.methods.committee.held_out import widened
from jointgraph.methods.committee.placing import NodePredictor
from jointgraph.methods.committee.prediction import Predictor
from jointgraph.methods.hints.matrix import Hints, has_hints
from jointgraph.methods.hints.vote import HintVote
from jointgraph.methods.tags.vote import TagVote

UNREACHED_TRUST = 1e-6
"""Just enough to keep the order of the classes."""


@dataclass(frozen=True)
class Labeler:
    """It has at least one of a predictor, class names and hints."""

    counts: list[int]
    """Each class's labels."""
    predictor: Predictor | NodePredictor | None
    """Of the classes that have labels."""
    names: NameModel | None
    landmarks: Landmarks | None
    """None without features, and so is `familiarity`."""
    familiarity: Familiarity | None
    linked: LinkFamiliarity | None = None
    """None without links, or if they tell nothing."""
    class_weights: list[float] | None = None
    """They bear on which class is chosen, and never on the probabilities."""
    blend: Blend | None = None
    """With the evidence of a tuned encoder."""
    hint_vote: HintVote | None = None
    tag_vote: TagVote | None = None
    """With it, the classes of all the rest are the rows' `rarest_tags`."""

    def __call__(
        self,
        X: Matrix,
        unfamiliar: Mask,
        links: Graph | None = None,
        evidence: Any = None,
        hints: Hints | None = None,
    ) -> tuple[Matrix, Mask]:
        """Return any rows' probabilities, and which are unfamiliar. `links` go to fitted rows."""
        around, by_labels = self.landmarks.around(X) if self.landmarks else None, None
        if isinstance(nodes := self.predictor, NodePredictor) and links is not None:
            by_labels = nodes.probabilities(X, links_to_fitted(links, len(X), nodes.n_nodes))
        elif self.predictor:
            by_labels = self.predictor.probabilities(X)
        trust = self.trust(around, unfamiliar, links)
        if links is not None:
            trust[self.unreached(links) & ~has_hints(hints)] = UNREACHED_TRUST
        if self.tag_vote:
            return self.tag_vote(X, links, X[:, :0] if by_labels is None else by_labels), trust < 1
        probabilities = self.probabilities(X, around, by_labels)
        if self.hint_vote and hints is not None:
            probabilities = self.hint_vote(X, hints, probabilities)
        if self.blend:
            probabilities = self.blend(probabilities, evidence)
        return discounted(probabilities, trust), trust < 1

    def weighted(self, probabilities: Matrix) -> Matrix:
        return probabilities * (self.class_weights or 1)

    def choose(self, probabilities: Matrix) -> Labels | Tags:
        if self.tag_vote:
            return self.tag_vote.choice(probabilities).astype(np.int8)
        return self.weighted(probabilities).argmax(axis=1)

    def confidence(self, probabilities: Matrix, labels: Labels | Tags) -> Vector:
        """Return the chance that each row's label is right, which with tags is all of them."""
        if self.tag_vote:
            return self.tag_vote.choice.confidence(probabilities, labels == 1)
        return probabilities[np.arange(len(labels)), labels]

    def trust(
        self, around: NearestLandmarks | None, unfamiliar: Mask, links: Graph | None
    ) -> Vector:
        """Return under 1 for the rows that are unfamiliar. Clear links overrule the features."""
        trust = np.full(len(unfamiliar), THIN_TRUST)
        if self.familiarity and around:
            trust = self.familiarity.trust(around, unfamiliar)
        if self.linked and links is not None:
            trust = self.linked.revised(trust, links)
        return trust

    def unreached(self, links: Graph) -> Mask:
        """Mark the rows that have no features, and no link to a row that a label reaches."""
        if self.landmarks or self.linked is None:
            return np.zeros(links.shape[0], dtype=bool)
        return links @ self.linked.reached == 0

    def probabilities(
        self, X: Matrix, around: NearestLandmarks | None, by_labels: Matrix | None
    ) -> Matrix:
        """Those of the labels and the names. A class that has neither gets 0."""
        taught = np.array(self.counts) > 0
        by_names = self.names(X, around) if self.names and around else None
        if by_labels is None:
            return np.zeros((len(X), len(taught))) if by_names is None else by_names
        by_labels = widened(by_labels, np.flatnonzero(taught), len(taught))
        return by_labels if by_names is None else combined(by_names, by_labels, taught, self.weight)

    @property
    def weight(self) -> float:
        return labels_weight(sum(self.counts), len(self.counts))


def discounted(probabilities: Matrix, trust: Vector) -> Matrix:
    """Held-out labels say little of some rows. What is not trusted is spread over the classes."""
    return trust[:, None] * probabilities + (1 - trust[:, None]) / probabilities.shape[1]
