"""Weigh several text columns, so that a name or an address does not drown the message."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from jointgraph.arrays import UNLABELED, Indices, Labels, Matrix, Vector
from jointgraph.features.blocks.vectors import leading_deviation
from jointgraph.features.profiles import evenly
from jointgraph.tables.table import Table

FULL_LENGTH = 60
"""Without labels, a column whose texts have fewer characters on average weighs less."""
BY_CHANCE, CLEAR = 2, 4
"""In standard deviations: the alignment that counts for nothing, and that lets labels decide."""
LEAST_WEIGHT = 0.15
MOST_LABELS = 1000


@dataclass(frozen=True)
class TextWeighing:
    """It can be done again with fewer labels, so that held-out ones have no say in it."""

    lengths: Vector
    widths: list[int]
    """Of each column's features, which stand side by side at the start of X."""

    @classmethod
    def of(cls, table: Table, columns: Sequence[str], parts: Sequence[Matrix]) -> Self:
        lengths = [np.mean([*map(len, table.columns[name])]) for name in columns]
        return cls(np.minimum(lengths, FULL_LENGTH), [part.shape[1] for part in parts])

    def weights(self, parts: Sequence[Matrix], y: Labels | None) -> Vector:
        """Return one for each column, the largest being 1. Few values let most folds agree."""
        merits = self.lengths
        if len(parts) > 1 and y is not None and np.count_nonzero(y != UNLABELED) > 3:
            rows = some_labeled(parts, y)
            alignments = np.array([_alignment(part[rows], y[rows]) for part in parts])
            if alignments.max() > CLEAR:
                leads = np.maximum(alignments - BY_CHANCE, 0)
                merits = np.sqrt(leads / leads.max()).round(1)
        return np.maximum((merits / (merits.max(initial=0) or 1)).round(2), LEAST_WEIGHT)

    def factors(self, weights: Vector, X: Matrix, y: Labels) -> Vector:
        """Return what turns X, which has the `weights`, into the features for these labels."""
        *parts, others = np.split(X, np.cumsum(self.widths), axis=1)
        ratios = self.weights(parts, y) / weights
        # The other columns are scaled to the texts' widest spread.
        spreads = np.array([*map(leading_deviation, parts)]) if np.any(ratios != 1) else ratios
        of_others = (ratios * spreads).max() / (spreads.max() or 1) or 1
        return np.repeat([*ratios, of_others], [*self.widths, others.shape[1]])


def some_labeled(parts: Sequence[Matrix], y: Labels) -> Indices:
    """Return a bounded number of the labeled rows, whatever the order of the rows."""
    rows = np.flatnonzero(y != UNLABELED)
    sums = sum(part[rows].sum(axis=1) / (abs(part[rows]).max() or 1) for part in parts)
    return evenly(rows[np.argsort(np.float32(sums), kind="stable")], MOST_LABELS)


def _alignment(points: Matrix, y: Labels) -> float:
    """Return how much more alike texts of one class are, in deviations of shuffled labels."""
    pairs = ~np.eye(len(y), dtype=bool)
    centred = (each - each.mean(axis=0) for each in (points, np.eye(y.max() + 1)[y]))
    alike, same = ((each @ each.T)[pairs] for each in centred)
    deviation = alike.std() * same.std()
    return float(np.cov(alike, same)[0, 1] / deviation * np.sqrt(len(same) / 2)) if deviation else 0
