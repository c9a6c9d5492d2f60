"""Prepare: take a bounded sample of the rows, put it in standard units, and merge equal rows."""

import logging
from dataclasses import dataclass, replace

import numpy as np

from jointgraph.arrays import UNLABELED, Indices, Labels, Mask, Vector
from jointgraph.errors import InputError
from jointgraph.features.preparation import Preparation, preparations
from jointgraph.graphs.duplicates import Merged
from jointgraph.methods.inputs import DEGREE, Inputs

logger = logging.getLogger(__name__)

# These bound a fit's time, and were not tuned for accuracy.
MIN_ROWS, MAX_ROWS, ROWS_PER_CLASS = 10_000, 30_000, 160
"""The sample has this many rows for each class, within the two bounds."""
MAX_LABELED = 6000
"""Of the sample's rows, unless too few others are left to fill it."""


@dataclass(frozen=True)
class Sample:
    rows: Indices
    """Positions in the inputs."""
    labels: Labels
    """Of those rows."""
    preparation: Preparation
    merged: Merged
    inputs: Inputs
    """Of the distinct, prepared points, which are all that the experts see."""
    prior: Vector
    """Each class's share of the labels, those outside the sample included."""
    given: Inputs
    """Of the rows, as they came."""

    def seen_by(self, y: Labels, preparation: Preparation) -> "Sample":
        """Return it as a fit would have it that knows only these labels of the points."""
        X, reweigh = self.given.X, self.given.reweigh
        factors = (
            reweigh(X, np.where(self.given.y == UNLABELED, UNLABELED, y[self.merged.point]))
            if reweigh
            else 1
        )
        if np.all(factors == 1) and preparation is self.preparation:
            return self
        points = preparation(X[self.merged.first_row] * factors)
        layers = None if self.inputs.layers is None else points.reshape(self.inputs.layers.shape)
        return replace(self, inputs=replace(self.inputs, X=points, layers=layers))


def prepare(inputs: Inputs, rng: np.random.RandomState, share: float) -> list[Sample]:
    """Return the same rows in each scaling that is worth trying."""
    logger.debug("preparing the features")
    y, validation = inputs.y, inputs.validation
    rows, seed = working_sample(y, validation, rng, share, inputs.audited), rng.randint(2**31)
    counts = np.bincount(y[y != UNLABELED]) + 1
    taken = inputs if len(rows) == len(y) else inputs.rows(rows)

    def scaled(preparation: Preparation) -> Sample:
        merged = Merged.of(X := preparation(taken.X))
        points = replace(
            replace(taken, X=X, layers=None).rows(merged.first_row),
            layers=merged.points.reshape(len(merged.points), inputs.n_layers, -1),
            y=merged.labels(taken.y),
            validation=merged.labels(taken.validation),
            seed=seed,
            degree=inputs.degree or DEGREE,
        )
        _require_variety(points)
        return Sample(rows, taken.y, preparation, merged, points, counts / counts.sum(), taken)

    return [*map(scaled, preparations(inputs.X, rng, inputs.n_layers > 1))]


def working_sample(
    y: Labels,
    validation: Labels,
    rng: np.random.RandomState,
    share: float = 1,
    first: Mask | None = None,
) -> Indices:
    """Return rows in order, more for more classes, with labeled and then validation rows first.

    The other rows take at most that `share` of the sample's size.
    """
    size = int(np.clip(ROWS_PER_CLASS * (y.max() + 1), MIN_ROWS, MAX_ROWS))
    unlabeled = np.flatnonzero((y == UNLABELED) & (validation == UNLABELED))
    if len(y) <= size and len(unlabeled) <= share * size:
        return np.arange(len(y))
    unlabeled = rng.permutation(unlabeled)[: int(share * size)]
    room = max(MAX_LABELED, MIN_ROWS - len(unlabeled))
    labeled = labeled_sample(y, room, rng, first)
    known = np.union1d(labeled, labeled_sample(validation, room - len(labeled), rng))
    return np.union1d(known, unlabeled[: size - len(known)])


def labeled_sample(
    y: Labels, size: int, rng: np.random.RandomState, first: Mask | None = None
) -> Indices:
    """Return at most `size` labeled rows, in the classes' proportions and from every class.

    The `first` ones are taken before the others.
    """
    rows = np.flatnonzero(y != UNLABELED)
    if len(rows) <= size:
        return rows
    rows = rng.permutation(rows)
    rows = rows[np.argsort(y[rows], kind="stable")]
    counts = np.bincount(y[rows])
    place_in_class = np.arange(len(rows)) - (np.cumsum(counts) - counts)[y[rows]]
    places = place_in_class / counts[y[rows]] * (1 if first is None else ~first[rows])
    return np.sort(rows[np.argsort(places, kind="stable")[:size]])


def _require_variety(points: Inputs) -> None:
    if len(points.X) < 2:
        raise InputError(
            f"The rows of X are identical in all {points.X.shape[1]} columns, so nothing tells the "
            "classes apart. Add features that vary."
        )
    if points.domains is not None and not np.ptp(points.domains):
        raise InputError(
            "The rows of one domain all repeat rows of the other, or are too few to be "
            "sampled, so there is nothing to adapt. Use a method without `domains`."
        )
