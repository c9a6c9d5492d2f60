"""Choose each row's k nearest candidates, so that neither rounding nor the row order has a say."""

from collections.abc import Callable

import numpy as np

from jointgraph.arrays import Indices, Matrix, Vector
from jointgraph.compiled import compiled, unsigned

TIE = 1e-11
"""Squared distances within this share of each other are tied. Sums and rotations in float64 err by
about 1e-15, and rows that differ in one bit of a float32 lie about 1e-8 apart."""


def choose(
    rows: Indices, columns: Indices, distances: Vector, n: int, k: int, ranks: Callable[[], Indices]
) -> tuple[Indices, Matrix]:
    """Return the k nearest columns of each of n rows, and their distances.

    Among tied columns the lowest rank wins. `ranks` is called only if there is a tie.
    """
    rows = unsigned(rows)
    chosen = _smallest(rows, distances, unsigned(columns), n, k)
    levels = _levels(rows, distances, distances[chosen])
    if _any_tie(levels, chosen):
        chosen = _smallest(rows, levels, unsigned(ranks()[columns]), n, k)
    return columns[chosen].astype(np.int32), distances[chosen]


def _any_tie(levels: Vector, chosen: Indices) -> bool:
    left_out = np.count_nonzero(np.isfinite(levels)) > chosen.size
    return bool(left_out or (levels[chosen[:, 1:]] == levels[chosen[:, :-1]]).any())


@compiled
def _levels(rows: Indices, distances: Vector, least: Matrix) -> Vector:
    """Return the distance at which each pair's tie starts, or infinity if that is past `least`.

    Ties are formed from the nearest on, so they are the same for every k. `least` is overwritten.
    """
    for starts in least:
        for place in range(1, len(starts)):
            if starts[place] <= starts[place - 1] * (1 + TIE):
                starts[place] = starts[place - 1]
    levels = np.full(len(rows), np.inf)
    for pair in range(len(rows)):
        row, place = rows[pair], least.shape[1] - 1
        if distances[pair] <= least[row, place] * (1 + TIE):
            while least[row, place] > distances[pair]:
                place -= 1
            levels[pair] = least[row, place]
    return levels


@compiled
def _smallest(rows: Indices, values: Vector, ranks: Indices, n: int, k: int) -> Indices:
    """Return the positions of the k smallest values in each of n rows. Ranks order equal ones."""
    chosen, counts = np.empty((n, k), np.uint64), np.zeros(n, np.int64)
    for pair in range(len(rows)):
        row, entry = rows[pair], (values[pair], ranks[pair])
        place = counts[row]
        while place and entry < (values[chosen[row, place - 1]], ranks[chosen[row, place - 1]]):
            if place < k:
                chosen[row, place] = chosen[row, place - 1]
            place -= 1
        if place < k:
            chosen[row, place] = pair
        counts[row] = min(counts[row] + 1, k)
    for count in counts:
        if count < k:
            raise ValueError("Too few neighbours were found: some distances are NaN.")
    return chosen.view(np.int64)
