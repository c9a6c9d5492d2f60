"""Weigh several text columns, so that a name or an address does not drown the message."""

from collections.abc import Sequence

import numpy as np

from jointgraph.arrays import UNLABELED, Labels, Matrix, Vector
from jointgraph.features.profiles import evenly
from jointgraph.tables.table import Table

FULL_LENGTH = 60
"""Without labels, a column whose texts have fewer characters on average weighs less."""
BY_CHANCE, CLEAR = 2, 4
"""In standard deviations: the alignment that counts for nothing, and that lets labels decide."""
LEAST_WEIGHT = 0.15
MOST_LABELS = 1000


def text_weights(
    table: Table, columns: Sequence[str], parts: Sequence[Matrix], y: Labels | None
) -> Vector:
    """Return a weight for each column's features, the largest being 1."""
    lengths = [np.mean([*map(len, table.columns[name])]) for name in columns]
    merits = np.minimum(lengths, FULL_LENGTH)
    if len(columns) > 1 and y is not None and np.count_nonzero(y != UNLABELED) > 3:
        rows = np.argsort(table.ranks())
        rows = evenly(rows[y[rows] != UNLABELED], MOST_LABELS)
        alignments = np.array([_alignment(part[rows], y[rows]) for part in parts])
        if alignments.max() > CLEAR:
            merits = np.sqrt(np.maximum(alignments - BY_CHANCE, 0))
    return np.maximum(merits / (merits.max(initial=0) or 1), LEAST_WEIGHT).round(2)


def _alignment(points: Matrix, y: Labels) -> float:
    """Return how much more alike texts of one class are, in deviations of shuffled labels."""
    pairs = ~np.eye(len(y), dtype=bool)
    centred = (each - each.mean(axis=0) for each in (points, np.eye(y.max() + 1)[y]))
    alike, same = ((each @ each.T)[pairs] for each in centred)
    deviation = alike.std() * same.std()
    return float(np.cov(alike, same)[0, 1] / deviation * np.sqrt(len(same) / 2)) if deviation else 0
