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
    levels = _levels(distances[chosen])
    left_out = distances <= (1 + TIE) * levels[:, -1].take(rows)
    left_out[chosen] = False
    if left_out.any() or (levels[:, 1:] == levels[:, :-1]).any():
        pairs = np.append(chosen, np.flatnonzero(left_out))
        values = np.append(levels, levels[rows[left_out], -1])
        chosen = pairs[_smallest(rows[pairs], values, unsigned(ranks()[columns[pairs]]), n, k)]
    return columns[chosen].astype(np.int32), distances[chosen]


@compiled
def _levels(distances: Matrix) -> Matrix:
    """Lower each of a row's sorted distances to the first of its tie.

    Ties are formed from the nearest on, so they are the same for every k.
    """
    levels = distances.copy()
    for row in levels:
        for place in range(1, len(row)):
            if row[place] <= (1 + TIE) * row[place - 1]:
                row[place] = row[place - 1]
    return levels


@compiled
def _smallest(rows: Indices, values: Vector, ranks: Indices, n: int, k: int) -> Indices:
    """Return the positions of the k smallest values in each of n rows. Ranks order equal ones."""
    chosen, least = np.empty((n, k), np.int64), np.empty((n, k))
    counts = np.zeros(n, np.int64)
    for pair in range(len(rows)):
        row, value = rows[pair], values[pair]
        place = counts[row]
        while place and value <= least[row, place - 1]:
            if value == least[row, place - 1] and ranks[pair] >= ranks[chosen[row, place - 1]]:
                break
            if place < k:
                least[row, place] = least[row, place - 1]
                chosen[row, place] = chosen[row, place - 1]
            place -= 1
        if place < k:
            least[row, place], chosen[row, place] = value, pair
        counts[row] = min(counts[row] + 1, k)
    for count in counts:
        if count < k:
            raise ValueError("Too few neighbours were found: some distances are NaN.")
    return chosen
