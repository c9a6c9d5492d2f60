"""Scale numeric columns and encode categorical ones."""

from collections import Counter
from dataclasses import dataclass
from typing import Self

import numpy as np

from jointgraph.arrays import Matrix, Vector
from jointgraph.tables.table import fold

MAX_CATEGORIES = 50


@dataclass(frozen=True)
class Scaling:
    """Impute a numeric column, pull in its far outliers, and standardise it."""

    median: float
    low: float
    high: float
    mean: float
    scale: float

    @classmethod
    def fit(cls, values: Vector) -> Self:
        known = np.sort(values[~np.isnan(values)])
        # Without this, one cell of 99999 would own the variance and flatten the column.
        tail = max(1, len(known) // 100) if len(known) >= 10 else 0
        low, high = known[tail], known[-1 - tail]
        low, high = (known[0], known[-1]) if low == high else (2 * low - high, 2 * high - low)
        clipped = np.clip(known, low, high)
        span = np.ptp(clipped) or 1.0
        # A column that is nearly always 0 has a tiny deviation: the floor keeps it from ruling.
        scale = span * max(np.std((clipped - clipped[0]) / span), 1 / 6)
        return cls(*map(float, (np.median(known), low, high, clipped.mean(), scale)))

    def transform(self, values: Vector) -> Matrix:
        imputed = np.where(np.isnan(values), self.median, values)
        return ((np.clip(imputed, self.low, self.high) - self.mean) / self.scale)[:, None]


def common_categories(cells: list[str]) -> list[str]:
    """Return the most frequent values that occur at least twice. Empty is a value too."""
    counts = Counter(map(fold, cells))
    ranked = sorted(counts, key=lambda value: (-counts[value], value))
    return [value for value in ranked[:MAX_CATEGORIES] if counts[value] > 1]


def one_hot(cells: list[str], categories: list[str]) -> Matrix:
    """Return an indicator for each category; a rare or new value has none."""
    positions = {value: position for position, value in enumerate(categories)}
    indicators = np.eye(len(categories) + 1)[:, :-1]
    return indicators[[positions.get(fold(cell), -1) for cell in cells]]
