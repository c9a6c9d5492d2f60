"""Bound the rows that the experts see, however large the data is."""

import numpy as np

from jointgraph.arrays import UNLABELED, Indices, Labels

MIN_ROWS, MAX_ROWS = 10_000, 30_000
ROWS_PER_CLASS = 160
MAX_LABELED = 6000


def working_sample(y: Labels, validation: Labels, rng: np.random.RandomState) -> Indices:
    """Return rows in order, more for more classes, with labeled and then validation rows first."""
    size = int(np.clip(ROWS_PER_CLASS * (y.max() + 1), MIN_ROWS, MAX_ROWS))
    if len(y) <= size:
        return np.arange(len(y))
    unlabeled = rng.permutation(np.flatnonzero((y == UNLABELED) & (validation == UNLABELED)))
    room = max(MAX_LABELED, MIN_ROWS - len(unlabeled))
    labeled = labeled_sample(y, room, rng)
    known = np.union1d(labeled, labeled_sample(validation, room - len(labeled), rng))
    return np.union1d(known, unlabeled[: size - len(known)])


def labeled_sample(y: Labels, size: int, rng: np.random.RandomState) -> Indices:
    """Return at most `size` labeled rows, in the classes' proportions and from every class."""
    rows = np.flatnonzero(y != UNLABELED)
    if len(rows) <= size:
        return rows
    rows = rng.permutation(rows)
    rows = rows[np.argsort(y[rows], kind="stable")]
    counts = np.bincount(y[rows])
    place_in_class = np.arange(len(rows)) - (np.cumsum(counts) - counts)[y[rows]]
    return np.sort(rows[np.argsort(place_in_class / counts[y[rows]], kind="stable")[:size]])
