"""The k smallest float32 distances of each row, with their positions.

An entry is an int64: a distance's bits, and then its position. Floats from 0 up sort like their
bits, so entries sort by distance, and equal distances by position.
"""

import numpy as np

from jointgraph.arrays import Indices, Matrix, Vector
from jointgraph.compiled import compiled

_NONE = 0x7F800000_FFFFFFFF  # infinitely far, at position -1
_RUN = 32  # scores that are ruled out at once, in a few vector instructions


def no_entries(n_rows: int, k: int) -> Indices:
    return np.full((n_rows, k), _NONE, np.int64)


def positions(entries: Indices) -> Indices:
    return entries.astype(np.int32)


@compiled
def to_entries(scores: Matrix, offsets: Vector) -> Indices:
    """Return an entry for each distance scores[i, j] + offsets[i], at position j."""
    entries = np.empty(scores.shape, np.int64)
    for i in range(len(scores)):
        for j in range(scores.shape[1]):
            entries[i, j] = _entry(scores[i, j] + offsets[i], j)
    return entries


@compiled
def keep_smallest(
    best: Indices, rows: Indices, columns: Indices, scores: Matrix, offsets: Vector
) -> None:
    """Offer each distance scores[i, j] + offsets[i], at position columns[j], to best[rows[i]].

    The rows of `best` stay sorted.
    """
    last = best.shape[1] - 1
    for i in range(len(rows)):
        row, offset = rows[i], offsets[i]
        for first in range(0, len(columns), _RUN):
            run = scores[i][first : first + _RUN]
            bound, hits = np.int32(best[row, last] >> 32).view(np.float32), np.int32(0)
            for j in range(len(run)):
                hits = np.int32(hits + np.int32(run[j] + offset <= bound))
            for j in range(len(run) if hits else 0):
                if run[j] + offset > bound:
                    continue
                entry, place = _entry(run[j] + offset, columns[first + j]), last
                if entry < best[row, last]:
                    while place and entry < best[row, place - 1]:
                        best[row, place] = best[row, place - 1]
                        place -= 1
                    best[row, place] = entry


@compiled
def _entry(distance: float, position: int) -> np.int64:
    return np.int64(max(np.float32(distance).view(np.int32), np.int32(0))) << 32 | position
