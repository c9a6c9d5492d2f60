"""Triplets (i, j, k) of labeled points, where j shares i's class and k does not."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np

from jointgraph.arrays import UNLABELED, Indices, Labels, Matrix
from jointgraph.compiled import unsigned
from jointgraph.graphs.search.neighbors import nearest

_SMALL_CLASS = 24
"""Classes of up to this many labels share one search for impostors."""


@dataclass(frozen=True)
class Triplets:
    """Triplets, stored as the pairs that they share, so that each distance is computed once."""

    points: Indices
    """The rows that occur in a triplet."""
    ends: Indices
    """Pairs × 2, as positions in `points`."""
    near: Indices
    """Each triplet's pair (i, j)."""
    far: Indices
    """Each triplet's pair (i, k)."""

    @classmethod
    def from_rows(cls, rows: Indices) -> Self:
        """Index an array with one row (i, j, k) for each triplet."""
        points, local = np.unique(rows, return_inverse=True)
        i, j, k = local.reshape(-1, 3).T
        other = np.concatenate([j, k])
        anchor = np.concatenate([i, i])
        keys = np.minimum(anchor, other) * len(points) + np.maximum(anchor, other)
        pairs, pair_of = np.unique(keys, return_inverse=True)
        ends = np.column_stack(np.divmod(pairs, max(len(points), 1)))
        return cls(points, unsigned(ends), near=pair_of[: len(i)], far=pair_of[len(i) :])

    def __len__(self) -> int:
        return len(self.near)


def nearest_triplets(X: Matrix, y: Labels, targets: int = 3, impostors: int = 8) -> Indices:
    """Combine each labeled point's nearest targets with its nearest impostors."""
    labeled = np.flatnonzero(y != UNLABELED)
    neighbors = cache(lambda: labeled[nearest(X[labeled], _SMALL_CLASS + impostors)[0]])

    def choose(same: Indices, others: Indices) -> tuple[Indices, Indices]:
        near = same[nearest(X[same], targets)[0]]
        if len(same) > _SMALL_CLASS:
            return near, others[nearest(X[others], impostors, queries=X[same])[0]]
        found = neighbors()[np.searchsorted(labeled, same)]
        others_first = np.argsort(y[found] == y[same[0]], axis=1, kind="stable")
        return near, np.take_along_axis(found, others_first[:, : min(impostors, len(others))], 1)

    return _combine(y, choose)


def random_triplets(y: Labels, seed: int, targets: int = 2, impostors: int = 3) -> Indices:
    """Combine targets and impostors that are drawn for each labeled point, without replacement."""
    rng = np.random.default_rng(seed)

    def draw(rows: int, population: int, size: int) -> Indices:
        size = min(size, population)
        return np.array([rng.choice(population, size, replace=False) for _ in range(rows)])

    def choose(same: Indices, others: Indices) -> tuple[Indices, Indices]:
        offsets = 1 + draw(len(same), len(same) - 1, targets)  # never 0, the point itself
        near = (np.arange(len(same))[:, None] + offsets) % len(same)
        return same[near], others[draw(len(same), len(others), impostors)]

    return _combine(y, choose)


def _combine(y: Labels, choose: Callable[[Indices, Indices], tuple[Indices, Indices]]) -> Indices:
    """Return a row (i, j, k) for every target j and impostor k that `choose` gives to point i."""
    labeled = np.flatnonzero(y != UNLABELED)
    rows = [np.empty((0, 3), dtype=np.int64)]
    for label in np.unique(y[labeled]):
        same, others = labeled[y[labeled] == label], labeled[y[labeled] != label]
        if len(same) > 1 and len(others) > 0:
            near, far = choose(same, others)
            columns = np.broadcast_arrays(same[:, None, None], near[:, :, None], far[:, None, :])
            rows.append(np.stack(columns, axis=-1).reshape(-1, 3))
    return np.concatenate(rows)
