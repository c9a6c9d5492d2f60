"""Bound the rows on which settings are chosen and Θ is learned, however large the data is."""

import numpy as np

from jointgraph.arrays import UNLABELED, Indices, Labels

MAX_ROWS = 6000
MAX_LABELED = 4000


def working_sample(y: Labels, rng: np.random.RandomState) -> Indices:
    """Return at most `MAX_ROWS` rows in order, with labeled rows first in line."""
    if len(y) <= MAX_ROWS:
        return np.arange(len(y))
    unlabeled = rng.permutation(np.flatnonzero(y == UNLABELED))
    labeled = labeled_sample(y, max(MAX_LABELED, MAX_ROWS - len(unlabeled)), rng)
    return np.sort(np.concatenate([labeled, unlabeled[: MAX_ROWS - len(labeled)]]))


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
