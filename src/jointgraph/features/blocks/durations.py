"""Columns of durations or times of day, as seconds."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Self

import numpy as np

from jointgraph.arrays import Indices, Matrix
from jointgraph.features.blocks.block import Settings
from jointgraph.features.blocks.numbers import Numbers
from jointgraph.features.profiles import Profile
from jointgraph.tables.numbers import is_number, without_unit
from jointgraph.tables.table import StoredNumber, Table, fold, share_of

_UNITS = {
    "w|wks?|weeks?": 604_800,
    "d|days?": 86_400,
    "h|hrs?|hours?": 3600,
    "m|mins?|minutes?": 60,
    "s|secs?|seconds?": 1,
    "ms": 0.001,
}
_AMOUNT = r"\d+(?:[.,]\d+)?"
_DURATION = re.compile(
    r"(-?)p?"
    + "".join(rf"t?(?:({_AMOUNT}) ?(?:{names})[., ]*(?:and )?)?" for names in _UNITS)
    + r"(?:\+?(?:(\d+)[.:](?=\d+:\d+:))?(\d+):(\d\d?)(?::(\d\d?))?([.,]\d+)?(?: ?([ap])\.?m\.?)?)?"
)


class Durations(Numbers):
    kind = "duration"

    @staticmethod
    def claims(cells: list[str]) -> bool:
        """Amounts that all have one unit are plain numbers, and 5 m may be metres."""
        share = share_of(cells, lambda cell: seconds(cell) is not None)
        return share >= 0.8 and share_of(without_unit(cells), is_number) < 0.95 * share

    @classmethod
    def fit(cls, table: Table, columns: list[str], settings: Settings) -> tuple[Self, Matrix]:
        return super().fit(_in_seconds(table, columns), columns, settings)

    def transform(self, table: Table) -> Matrix:
        return super().transform(_in_seconds(table, self.columns))

    def profiles(self, table: Table, rows: Indices) -> list[Profile]:
        sample = _in_seconds(table.of_rows(rows), self.columns)
        return super().profiles(sample, np.arange(len(rows)))


def seconds(cell: str) -> float | None:
    """Read 1:04:19, 4:19, 2:30 PM, 49 days 17:36:00, 1h 4m or PT1H4M."""
    text = re.sub(r"^(\d+)(?:h(\d\d)|['′](\d\d)[\"′]+)$", _as_clock, fold(cell[:64]))
    found = _DURATION.fullmatch(re.sub(r"(?<=\d),(?=\d{3} ?[a-z])", "", text))
    # 5M is millions, 3D a code and 16:9 a ratio.
    if not found or re.fullmatch(r"[\d.,]+ ?[A-Z]|\d+:\d", cell.strip()):
        return None
    sign, *amounts, days, first, second, third, fraction, half = found.groups()
    if not (first or any(amounts)):
        return None
    pairs = zip(amounts, _UNITS.values(), strict=True)
    total = sum(_number(amount) * unit for amount, unit in pairs) + 86_400 * _number(days)
    if half:
        first = str(int(first) % 12 + 12 * (half == "p"))
    parts = (first, second, third) if third or half or any(amounts) else (None, first, second)
    clock = sum(_number(part) * unit for part, unit in zip(parts, (3600, 60, 1), strict=True))
    clock += _number(fraction)
    if sign and any(amounts):  # Python writes minus an hour as -1 day, 23:00:00
        return clock - total
    return -(total + clock) if sign else total + clock


def _as_clock(found: re.Match[str]) -> str:
    return f"{found[1]}:{found[2]}:00" if found[2] else f"{found[1]}:{found[3]}"


def _number(text: str | None) -> float:
    return float(text.replace(",", ".")) if text else 0


def _in_seconds(table: Table, columns: Sequence[str]) -> Table:
    read = {}
    for name in map(table.find, columns):
        values = {cell: seconds(cell) for cell in {*table.columns[name]}}
        cells = {cell: StoredNumber(n) for cell, n in values.items() if n is not None}
        read[name] = [*map(cells.get, table.columns[name], table.columns[name])]
    return replace(table, columns=table.columns | read)
