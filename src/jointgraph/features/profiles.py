"""What a column holds in some rows, kept small, and how other rows differ from that.

A difference must be large as well as significant, since among many rows any is significant.
"""

import warnings
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import comb
from typing import NamedTuple, Self

import numpy as np

from jointgraph.arrays import Vector
from jointgraph.stored_keys import stored_as
from jointgraph.tables.table import listing, shorten

LEAST_GAP, LEAST_UNSEEN = 0.25, 0.08
"""Between two shares of the rows, and between two shares with new values."""
BY_CHANCE = 0.002
"""The chance that rows of one population are said to differ, in any of their columns."""
MOST_ROWS, MOST_AMOUNTS, MOST_VALUES = 2000, 200, 1000


class Contrast(NamedTuple):
    gap: float
    p: float
    new: str
    old: str
    """The two are like "its value is mostly 3 to 5 in" and "mostly 300 to 500 in"."""


@stored_as("column", "measure", "values")
@dataclass(frozen=True)
class Amounts:
    column: str
    measure: str
    """What is measured, if not the cell itself: " length"."""
    values: list[float]
    """Evenly spaced quantiles."""

    @classmethod
    def of(cls, column: str, values: Vector, measure: str = "") -> Self:
        return cls(
            column, measure, evenly(np.sort(values[~np.isnan(values)]), MOST_AMOUNTS).tolist()
        )

    def contrasts(self, new: Self) -> Iterator[Contrast]:
        """Kolmogorov and Smirnov's test, which also sees new values that lie within the old."""
        if comb(len(self.values) + len(new.values), len(new.values)) < 1 / BY_CHANCE:
            return  # no p could be small enough, and one row at a time must be quick
        both = np.r_[self.values, new.values]
        ours, theirs = (
            np.searchsorted(v, both, "right") / len(v) for v in (self.values, new.values)
        )
        if abs(ours - theirs).max() > LEAST_GAP - 1e-9:  # the test itself is slow
            from scipy.stats import ks_2samp

            with warnings.catch_warnings(action="ignore"):  # of falling back on an approximation
                gap, p = ks_2samp(self.values, new.values)
            yield Contrast(gap, p, f"its{self.measure or ' value'} is {new._usual}", self._usual)

    @property
    def _usual(self) -> str:
        ends = np.quantile(self.values, [0.1, 0.9], method="nearest")
        low, high = (f"{float(f'{end:.4g}'):,.12g}" for end in ends)
        return f"mostly {low}" + f" to {high}" * (low != high) + " in"


@stored_as("column", "rows", "counts", "is_single")
@dataclass(frozen=True)
class Shares:
    column: str
    rows: int
    counts: dict[str, int]
    """The rows that have each of the commonest values or words, commonest first."""
    is_single: bool
    """Whether each row has exactly one."""

    @classmethod
    def of_values(cls, column: str, values: Sequence[str], most: int = MOST_VALUES) -> Self:
        return cls(column, len(values), _commonest(values, most), True)

    @classmethod
    def of_words(cls, column: str, texts: Sequence[Collection[str]]) -> Self:
        words = (word for text in texts for word in set(text))
        return cls(column, len(texts), _commonest(words, MOST_VALUES), False)

    def contrasts(self, new: Self) -> Iterator[Contrast]:
        """Fisher's test, of the values that are new and of each value's share."""
        if self.is_single and (unseen := self.unseen(new)):
            yield unseen
        values = sorted({*self.counts, *new.counts})
        if comb(self.rows + new.rows, new.rows) < len(values) / BY_CHANCE:
            return
        for value in values:
            here, there = (each._count(value) for each in (new, self))
            if abs(here / new.rows - there / self.rows) >= LEAST_GAP:
                gap, p, *shares = _fisher(here, new.rows, there, self.rows)
                yield Contrast(gap, p * len(values), f"{_named(value)} is {shares[0]}", shares[1])

    def unseen(self, new: Self) -> Contrast | None:
        """After Good and Turing, as many rows should have a new value as here have a unique one."""
        example = next((value for value in new.counts if value not in self.counts), None)
        here = new.rows - sum(new.counts.get(value, 0) for value in self.counts)
        there = self.rows - sum(count for count in self.counts.values() if count > 1)
        if example is None or here / new.rows < there / self.rows + LEAST_UNSEEN:
            return None
        gap, p, share, _ = _fisher(here, new.rows, there, self.rows)
        # A column with a few fixed values gets no new one by chance, so one row is enough.
        p *= gap < 0.5 or there > 0 or self.rows < 50 * len(self.counts)
        return Contrast(
            gap, p, f"values such as {shorten(example, 40)!r} are {share}", "in none of"
        )

    def _count(self, value: str) -> int:
        is_cut = len(self.counts) == MOST_VALUES
        return self.counts.get(value, is_cut * next(reversed(self.counts.values()), 0))


Profile = Amounts | Shares


def differences(old: Sequence[Profile], new: Sequence[Profile], names: tuple[str, str]) -> str:
    """Say which columns differ and how, the clearest first, or nothing. `names` are of the rows."""
    found: dict[str, Contrast] = {}
    for before, after in zip(old, new, strict=True):
        for each in before.contrasts(after):  # type: ignore[arg-type]
            is_clear = each.p < BY_CHANCE / len(old)
            if is_clear and each.gap > found.setdefault(before.column, each).gap + 1e-9:
                found[before.column] = each
    columns = sorted(found, key=lambda column: -found[column].gap)
    told = [
        f"in the column {column!r}, {found[column].new} {names[1]}, and "
        f"{found[column].old} {names[0]}"
        for column in columns[:2]
    ]
    return "; ".join(told) + f" (other such columns: {listing(columns[2:])})" * (len(columns) > 2)


def evenly(items: np.ndarray, most: int = MOST_ROWS) -> np.ndarray:
    """Return at most so many items, evenly spaced."""
    count = min(len(items), most)
    return items[(2 * np.arange(count) + 1) * len(items) // max(2 * count, 1)]


def _commonest(values: Iterable[str], most: int) -> dict[str, int]:
    return dict(sorted(Counter(values).items(), key=lambda item: (-item[1], item[0]))[:most])


def _fisher(new: int, of_new: int, old: int, of_old: int) -> tuple[float, float, str, str]:
    from scipy.stats import hypergeom

    drawn = new, of_new + of_old, new + old, of_new
    p = 2 * min(hypergeom.cdf(*drawn), hypergeom.sf(new - 1, *drawn[1:]))
    here, there = new / of_new, old / of_old
    return abs(here - there), p, f"in {here:.0%} of", f"in {there:.0%} of"


def _named(value: str) -> str:
    return repr(shorten(value, 40)) if value else "a gap"
