"""Which labels are held out together."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from jointgraph.arrays import UNLABELED, Indices, Labels, Mask, Matrix
from jointgraph.classifiers.labels import deal
from jointgraph.graphs.duplicates import Merged
from jointgraph.graphs.search.neighbors import nearest
from jointgraph.methods.inputs import Inputs

FOLDS = 5
FEWER_FOLDS, MANY_LABELS = 3, 150
"""From that many labels on, two thirds of them rank the experts as well as four fifths do."""
NEIGHBORS = 8
"""Whose distances show how near is near."""
BY_CHANCE, MAX_NEARNESS = 2e-4, 0.35
"""The rough chance that an ordinary neighbour passes for a near-copy, and the largest share of the
neighbours' squared radius at which one can. A test checks that independent points hardly do."""


@dataclass(frozen=True)
class Folds:
    """The arrays have an entry for each labeled point. Near-copies share a fold, and count once."""

    points: Indices
    fold: Indices
    informative: Mask
    """Holding out a class's only label makes an error that says nothing about the experts."""
    count: int
    """0 if nothing is held out."""
    n_distinct: int
    n_informative: int
    n_groups: int | None
    """Of the given groups, which share a fold in place of near-copies."""

    @classmethod
    def of(cls, inputs: Inputs) -> Self:
        y, points = inputs.y, np.flatnonzero(inputs.y != UNLABELED)
        copies = near_copies(inputs.X, points)
        distinct = np.unique(copies, return_index=True)[1]
        together = copies
        if inputs.groups is not None:  # each goes by its first point, whatever its name
            _, first, group = np.unique(inputs.groups[points], True, True)
            together = first[group]
        _, first, together = np.unique(together, return_index=True, return_inverse=True)
        wanted = min(FEWER_FOLDS if len(distinct) >= MANY_LABELS else FOLDS, len(first))
        fold = deal(y[points[first]], wanted, np.random.RandomState(inputs.seed))[together]
        informative = in_several_folds(y[points], fold)
        n_informative = int(informative[distinct].sum())
        # A source domain's labels cannot judge a model of the target.
        count = wanted if n_informative >= FOLDS and inputs.domains is None else 0
        n_groups = None if inputs.groups is None else len(first)
        return cls(
            points, fold, informative & (count > 0), count, len(distinct), n_informative, n_groups
        )


def in_several_folds(y: Labels, fold: Indices) -> Mask:
    """Mark the labels whose class is still known while their own fold is held out."""
    return np.bincount(np.unique([y, fold], axis=1)[0])[y] > 1


def kin_of(X: Matrix, labeled: Mask, groups: Indices | None) -> Indices:
    """Return a number for each row, which the labeled rows that are held out together share."""
    if groups is not None:
        return groups
    merged = Merged.of(X)
    kin, points = np.full(len(merged.points), -1), np.unique(merged.point[labeled])
    kin[points] = near_copies(merged.points, points)
    return kin[merged.point]


def near_copies(points: Matrix, labeled: Indices) -> Indices:
    """Return a group for each of the distinct points `labeled`, which near-copies share.

    Two points are near-copies if they are far closer than their other neighbours are. What is
    far depends on the dimension m, since a share r^m of the neighbours lies within r of the radius.
    """
    if len(points) <= 2 * NEIGHBORS or not len(labeled):
        return np.arange(len(labeled))
    neighbors, distances = nearest(points, NEIGHBORS + 1, queries=points[labeled])
    radius = distances[:, -1:]
    # Half of the neighbours lie within 2^(-2/m) of the squared radius.
    half = np.median(distances[:, NEIGHBORS // 2] / np.maximum(radius[:, 0], 1e-300))
    nearness = min(half ** -np.log2(BY_CHANCE), MAX_NEARNESS)
    close = (distances < nearness * radius) & np.isin(neighbors, labeled)
    pairs = np.nonzero(close)[0], np.searchsorted(labeled, neighbors[close])
    links = sparse.coo_array((np.ones(close.sum()), pairs), shape=(len(labeled),) * 2)
    return connected_components(links, directed=False)[1]
