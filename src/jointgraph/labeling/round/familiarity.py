"""Tell the rows that are unlike every labeled one, and so may be of a class that has no label."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse.csgraph import connected_components

from jointgraph.arrays import UNLABELED, Graph, Indices, Labels, Mask, Matrix, Vector
from jointgraph.classifiers.adjacency import normalised
from jointgraph.classifiers.inputs import one_hot
from jointgraph.classifiers.labels import deal
from jointgraph.features.vocabulary import outlier_fence
from jointgraph.graphs.search.neighbors import nearest
from jointgraph.labeling.round.landmarks import Landmarks, NearestLandmarks, spread
from jointgraph.methods.committee.folds import FOLDS
from jointgraph.methods.committee.held_out import HeldOut
from jointgraph.methods.given.nodes import averaging
from jointgraph.stored_keys import stored_as

# These were set on development seeds. studies/labeling/unfamiliar.yaml measures them.
TRADE_OFF = 0.9
"""Of the spreading that carries the label mass."""
FALSE_ALARMS = 0.05
"""The share of held-out labeled rows that have too little mass."""
LEAST_CAUGHT = 0.3
"""Unless a class without labels would have this share of its rows flagged, mass says nothing."""
WELL_LINKED = 0.25
"""The share of held-out labeled rows whose links are too thin to make up for their features."""
ILL_LINKED = 0.02
"""The share whose links are so thin that their features do not make up for them."""
MOST_UNFAMILIAR = 0.5
"""With a larger share of such rows, the labels say little of the table as a whole."""
FAR_TRUST, THIN_TRUST = 0.5, 0.85
"""The share of its probabilities that such a row keeps. Most thin rows are of a labeled class."""


@stored_as("mass", "least_mass", "close", "widest_gap")
@dataclass(frozen=True)
class Familiarity:
    """A row is unfamiliar if it lies far from all rows, or if it is thinly labeled.

    Thinly labeled means that little label mass spreads to it, and that no label lies close by.
    """

    mass: Matrix
    """Landmarks × 1: the labels of all classes together, spread and not normalised."""
    least_mass: float
    close: float
    """The median squared distance between a labeled landmark and the next."""
    widest_gap: float

    @classmethod
    def fit(
        cls,
        landmarks: Landmarks,
        rows: Indices,
        around: NearestLandmarks,
        y: Labels,
        held_out: HeldOut | None,
    ) -> Self:
        """`rows` are the landmarks'. Without the estimator's `held_out`, no mass is too little."""
        fold = np.full(len(around.gap), FOLDS)
        if held_out is not None:
            fold[held_out.rows] = held_out.folds
        sources = np.eye(FOLDS + 1)[fold[rows]] * landmarks.labeled[:, None]
        by_fold = landmarks.spread(sources, TRADE_OFF)
        least = close = 0.0
        if held_out is not None and sources.sum() > 1:
            scaled = _from_other_folds(around.mean(by_fold)[held_out.rows], held_out.folds, sources)
            least = _quantile(scaled, FALSE_ALARMS)
            if _share_caught(landmarks, y[rows], least) < LEAST_CAUGHT:
                least = 0.0
            close = float(np.median(nearest(landmarks.points[landmarks.labeled], 1)[1]))
        return cls(
            by_fold.sum(axis=1, keepdims=True), least, close, outlier_fence(around.gap[rows])
        )

    def of(self, around: NearestLandmarks) -> Vector:
        return around.mean(self.mass)[:, 0]

    def trust(self, around: NearestLandmarks, unfamiliar: Mask) -> Vector:
        """Return how far to trust each row's probabilities: under 1 if it is unfamiliar."""
        is_far = unfamiliar | (np.minimum(around.gap, around.to_label) > self.widest_gap)
        is_thin = (self.of(around) < self.least_mass) & (around.to_label > self.close)
        return np.select([is_far, is_thin], [FAR_TRUST, THIN_TRUST], 1.0)


@stored_as("mass", "reached", "least_mass", "thin_mass")
@dataclass(frozen=True)
class LinkFamiliarity:
    """A row is familiar by its links if enough label mass has spread to the rows it links to."""

    mass: Matrix
    """Fitted rows × 1: the labels of all classes together, spread over the links."""
    reached: Mask
    """The fitted rows from which links lead to a label."""
    least_mass: float
    thin_mass: float = 0
    """With less, a linked row is unfamiliar whatever its features. Format 4 has none."""

    @classmethod
    def fit(cls, links: Graph, labeled: Indices, has_features: bool) -> Self:
        sources, folds = np.zeros((links.shape[0], FOLDS)), deal(0 * labeled, FOLDS)
        sources[labeled, folds] = 1
        by_fold = spread(normalised(links), sources, TRADE_OFF)
        scaled = _from_other_folds(averaging(links[labeled]) @ by_fold, folds, sources)
        least = _quantile(scaled[scaled > 0], WELL_LINKED if has_features else FALSE_ALARMS)
        thin = _quantile(scaled[links[labeled].sum(axis=1) > 0], ILL_LINKED)
        component = connected_components(links, directed=False)[1]
        reached = np.isin(component, component[labeled])
        return cls(by_fold.sum(axis=1, keepdims=True), reached, least, thin)

    def revised(self, trust: Vector, links: Graph) -> Vector:
        """Revise the trust that any rows' features earn. `links` go to the fitted rows."""
        mass = averaging(links) @ self.mass[:, 0]
        is_thin = (mass < self.thin_mass) & (links.sum(axis=1) > 0)
        thinned = np.minimum(trust, THIN_TRUST)
        return np.select([mass > self.least_mass, is_thin], [1.0, thinned], trust)


def _share_caught(landmarks: Landmarks, y: Labels, least: float) -> float:
    """Return how many labeled landmarks would get too little mass, had their class no label."""
    labeled = np.flatnonzero(y != UNLABELED)
    if not np.ptp(y[labeled]):
        return 0
    sources = one_hot(y)
    by_class = landmarks.around(landmarks.points[labeled]).mean(
        landmarks.spread(sources, TRADE_OFF)
    )
    return float(np.mean(_from_other_folds(by_class, y[labeled], sources) < least))


def _quantile(masses: Vector, share: float) -> float:
    return float(np.quantile(masses, share, method="lower")) if len(masses) else 0.0


def _from_other_folds(received: Matrix, own: Indices, sources: Matrix) -> Vector:
    """Return the mass that labeled rows get from outside their `own` fold, scaled up to all."""
    from_others = received.sum(axis=1) - received[np.arange(len(own)), own]
    share_of_others = 1 - sources.sum(axis=0)[own] / sources.sum()
    return from_others / np.maximum(share_of_others, 1 / FOLDS)
