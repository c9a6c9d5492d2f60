"""Columns of amounts: gaps imputed, far outliers pulled in, and each column standardised."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Self

import numpy as np

from jointgraph.arrays import Indices, Matrix, Vector
from jointgraph.errors import InputError
from jointgraph.features.blocks.block import Block, Settings
from jointgraph.features.profiles import Amounts, Profile, Shares
from jointgraph.stored_keys import stored_as
from jointgraph.tables.numbers import read_numbers, some_numbers
from jointgraph.tables.table import Table, listing

log = logging.getLogger(__name__)

_LARGEST_FLOATS = float(np.finfo(np.float32).max), float(np.finfo(float).max)
"""np.nan_to_num writes these for infinity, and rasters for no data."""
_GAP_CODE = re.compile(r"(-9|-?99+)(\.9+)?|-?(777+|888+|99+[78])|-?3276[78]|65535|-?214748364[78]")


@stored_as("columns", "median", "low", "high", "mean", "scale", "gap_codes")
@dataclass(frozen=True)
class Numbers(Block):
    """The arrays have an entry for each column."""

    kind = "numeric"
    median: Vector
    low: Vector
    high: Vector
    mean: Vector
    scale: Vector
    gap_codes: Sequence[list[float]] = ()
    """Such as -999. Each counts as a gap, and has an indicator in case it means more."""

    @classmethod
    def fit(cls, table: Table, columns: list[str], settings: Settings) -> tuple[Self, Matrix]:
        values = _read(table, columns)
        for name, column in zip(columns, values.T, strict=True):
            require_a_number(table, name, column)
        codes = [*map(_gap_codes, values.T)]
        for name, found in zip(columns, codes, strict=True):
            if found:
                message = "%s in the column %r lies far from its other values, and is no amount"
                log.info(message, " and ".join(f"{code:.10g}" for code in found), name)
        median, low, high, mean, scale = np.transpose([*map(_scaling, _uncoded(values, codes).T)])
        block = cls(columns, median, low, high, mean, scale, codes)
        return block, block._scaled(values)

    def transform(self, table: Table) -> Matrix:
        return self._scaled(_read(table, self.columns))

    def profiles(self, table: Table, rows: Indices) -> list[Profile]:
        profiles: list[Profile] = []
        for name in self.columns:
            values = some_numbers(table, table.find(name), rows)
            # Zeros stay the same in any unit, and so would hide a change of unit.
            counts = {"": int(np.isnan(values).sum()), "0": int(np.sum(values == 0))}
            measure = " value other than 0" * (counts["0"] > len(rows) / 10)
            profiles.append(Amounts.of(name, values[values != 0], measure))
            profiles.append(Shares(name, len(rows), counts, is_single=False))
        return profiles

    def _scaled(self, values: Matrix) -> Matrix:
        gaps = zip(self.columns, np.isnan(values).sum(axis=0), strict=True)
        if counts := [f"{name} ({count})" for name, count in gaps if count]:
            log.warning(
                "Missing or infinite numbers are imputed with the column's median: %s",
                listing(counts),
            )
        marks = [np.isin(values[:, at], codes) for at, codes in enumerate(self.gap_codes) if codes]
        values = _uncoded(values, self.gap_codes)
        imputed = np.where(np.isnan(values), self.median, values)
        scaled = (np.clip(imputed, self.low, self.high) - self.mean) / self.scale
        return np.column_stack([scaled, *marks])


def require_a_number(table: Table, column: str, values: Matrix) -> None:
    if np.isnan(values).all():
        raise InputError(f"{table.source}: the column {column!r} holds no number. Ignore it.")


def _read(table: Table, columns: list[str]) -> Matrix:
    return np.column_stack([read_numbers(table, table.find(name)) for name in columns])


def _uncoded(values: Matrix, gap_codes: Sequence[list[float]]) -> Matrix:
    values = values.copy()
    for column, codes in zip(values.T, gap_codes, strict=False):
        column[np.isin(column, codes)] = np.nan
    return values


def _gap_codes(values: Vector) -> list[float]:
    is_largest = np.isclose(abs(values[:, None]), _LARGEST_FLOATS, rtol=0.001).any(axis=1)
    if not len(others := values[~is_largest & ~np.isnan(values)]):
        return []
    return [*np.unique(values[is_largest]).tolist(), *_codes_apart(others)]


def _codes_apart(values: Vector) -> list[float]:
    """Return the repeated values such as -999 that stand apart at either end."""
    distinct, counts = np.unique(values, return_counts=True)
    for way in (1, -1):
        ordered = distinct[::way]
        codes = len([*takewhile(_GAP_CODE.fullmatch, (f"{each:.10g}" for each in ordered[:4]))])
        if len(rest := ordered[codes:]) > 1 and counts[::way][:codes].sum() > 1:
            code = ordered[codes - 1]
            if abs(code - rest[0]) > 2 * np.ptp(rest) or code < 0 <= rest.min():
                return ordered[:codes].tolist()
    return []


def _scaling(values: Vector) -> Vector:
    known = np.sort(values[~np.isnan(values)])
    # Without this, one cell of 99999 would own the variance and flatten the column.
    tail = max(1, len(known) // 100) if len(known) >= 10 else 0
    low, high = known[tail], known[-1 - tail]
    low, high = (known[0], known[-1]) if low == high else (2 * low - high, 2 * high - low)
    clipped = np.clip(known, low, high)
    span = np.ptp(clipped) or 1.0
    # A column that is nearly always 0 has a tiny deviation: the floor keeps it from ruling.
    scale = span * max(np.std((clipped - clipped[0]) / span), 1 / 6)
    return np.array([np.median(known), low, high, clipped.mean(), scale])
