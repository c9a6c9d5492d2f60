"""Ways to divide the labeled points into training, validation and test points."""

from dataclasses import dataclass

import numpy as np

from jointgraph.arrays import UNLABELED, Indices, Labels
from jointgraph.errors import InputError


@dataclass(frozen=True)
class Split:
    """Row numbers. A row in none of the three stays in the graph, unlabeled and unscored."""

    train: Indices
    validation: Indices
    test: Indices


def by_ratio(labels: Labels, classes: list[str], seed: int, unlabeled: float) -> Split:
    """Hide a share of each class's labels, and deal those evenly to validation and test."""
    train, hidden = [], []
    for name, members in zip(classes, shuffled_classes(labels, seed), strict=True):
        kept = round((1 - unlabeled) * len(members))
        if kept == 0:
            raise InputError(
                f"With {unlabeled:g} unlabeled, none of the {len(members)} points of class "
                f"{name!r} keeps its label. Choose a lower ratio."
            )
        train.append(members[:kept])
        hidden.append(members[kept:])
    rest = np.concatenate(hidden)
    if len(rest) < 2:
        raise InputError(
            f"With {unlabeled:g} unlabeled, too few points are left for validation and test. "
            "Choose a higher ratio."
        )
    return Split(np.concatenate(train), validation=rest[1::2], test=rest[::2])


def shuffled_classes(labels: Labels, seed: int) -> list[Indices]:
    """Return each class's rows, in an order that depends on the seed alone."""
    rng = np.random.default_rng(seed)
    return [rng.permutation(np.flatnonzero(labels == c)) for c in range(labels.max() + 1)]


def only(labels: Labels, rows: Indices) -> Labels:
    """Return the labels of `rows`, with every other point unlabeled."""
    visible = np.full(len(labels), UNLABELED)
    visible[rows] = labels[rows]
    return visible
