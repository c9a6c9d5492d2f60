"""Read numbers as people write them: 1,5 and 1.5, 1,234.5 and 1 234,5, $12, (12), 12%."""

import logging
import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from jointgraph.arrays import Indices, Vector
from jointgraph.errors import InputError
from jointgraph.tables.own_columns import OWN_COLUMNS
from jointgraph.tables.table import StoredNumber, Table, fold, name_key, shorten

log = logging.getLogger(__name__)

_MISSING = re.compile(
    r"|[-–—?.]+|n\.?/?a\.?|null|none|missing|unknown|\\n|<na>|#[a-z/0]+[!?]?"
    r"|[+-]?(nan|inf|infinity|∞)"
)
_CURRENCY = re.compile(r"\s*([$€£¥₹]|\b(usd|eur|gbp|chf)\b)\s*")
_WITH_UNIT = re.compile(r"[+-]?[\d.,]+\s*((?:[^\W\d_]|[°/]){1,8})")
_GROUPED = {
    ".": r"[1-9]\d{0,2}([, '’]\d{3})+|[1-9]\d?(,\d\d)+,\d{3}",  # the second is India's 12,34,567
    ",": r"[1-9]\d{0,2}([. '’]\d{3})+",
}
_WRITTEN_WITH = {
    mark: re.compile(rf"[+-]?((\d+|{grouped})([{mark}]\d*)?|[{mark}]\d+)(e[+-]?\d+)?")
    for mark, grouped in _GROUPED.items()
}
_PLAIN = re.compile(r"-?+[0-9]++(?:\.[0-9]++)?+(?:[eE][+-]?+[0-9]++)?+")
_PLAIN_LINES = re.compile(rf"(?:(?:{_PLAIN.pattern})?+\n)*+")


class Readings(NamedTuple):
    """A cell's value under each decimal mark; None where it is not a number under that mark."""

    point: float | None
    comma: float | None


def is_missing(cell: str) -> bool:
    return _MISSING.fullmatch(fold(cell)) is not None


def is_number(cell: str) -> bool:
    return bool(_PLAIN.fullmatch(cell)) or readings(cell) != (None, None)


def are_plain(cells: list[str]) -> bool:
    """Tell quickly whether every cell is empty, or a number as programs write it."""
    if not all(map(_PLAIN.fullmatch, filter(None, cells[:3]))):
        return False
    lines = "\n".join(cells) + "\n"
    return lines.count("\n") == len(cells) and bool(_PLAIN_LINES.fullmatch(lines))


def without_unit(cells: list[str]) -> list[str]:
    """Drop a unit that most of the cells end in. A cell in another unit stays as it is."""
    filled = [cell for cell in cells[:1000] if cell.strip()]
    units = Counter(found[1] for cell in filled if (found := _WITH_UNIT.fullmatch(cell.strip())))
    for unit, count in units.most_common(1):
        if count > len(filled) / 2:
            return [cell.strip().removesuffix(unit) for cell in cells]
    return cells


def readings(cell: str) -> Readings:
    if isinstance(cell, StoredNumber) or (cell.isdecimal() and cell.isascii()):
        return Readings(float(cell), float(cell))
    if len(cell) > 64:
        return Readings(None, None)
    text = _CURRENCY.sub("", fold(cell)).replace("−", "-")
    if text.startswith("(") and text.endswith(")"):
        text = "-" + text[1:-1]
    elif text.endswith("-"):
        text = "-" + text[:-1]
    divisor = 100 if text.endswith("%") else 1
    text = text.removesuffix("%").strip()

    def value(mark: str) -> float | None:
        if not _WRITTEN_WITH[mark].fullmatch(text):
            return None
        return float(re.sub(rf"[^\de+\-{mark}]", "", text).replace(",", ".")) / divisor

    return Readings(value("."), value(","))


def _marks_shown(read: Iterable[Readings]) -> set[str]:
    """Return the decimal marks of the cells that can be read in only one way."""
    return {
        "." if comma is None else "," for point, comma in read if (point is None) != (comma is None)
    }


def shown_marks(table: Table) -> set[str]:
    """Return those at the top of the columns of numbers."""
    tops = (c[:200] for name, c in table.columns.items() if name_key(name) not in OWN_COLUMNS)
    numeric = (top for top in tops if all(is_number(cell) or is_missing(cell) for cell in top))
    return _marks_shown(readings(cell) for top in numeric for cell in top)


def some_numbers(table: Table, column: str, rows: Indices) -> Vector:
    """Do as `read_numbers` for these rows. The others are read only if they may settle a mark."""
    if column not in table.numbers:
        values = _plain_values([table.columns[column][row] for row in rows])
        if values is not None:
            return values
    return read_numbers(table, column, quiet=True)[rows]


def read_numbers(table: Table, column: str, *, quiet: bool = False) -> Vector:
    """Return a column's values, with NaN for cells that are missing, infinite or not numbers."""
    cells = table.columns[column]
    if (values := table.numbers.get(column)) is None and (values := _plain_values(cells)) is None:
        values = _plain_values(bare := without_unit(cells))
        values = _read_cell_by_cell(table, column, bare) if values is None else values
    table.numbers[column] = values
    gaps = [] if quiet else np.flatnonzero(np.isnan(values)).tolist()
    cells = without_unit(cells) if gaps else cells
    if unread := [row for row in gaps if not is_missing(cells[row])]:
        log.warning(
            "%s: %r in the column %r is not a number and counts as missing (such cells: %d)",
            table.where(unread[0]),
            shorten(cells[unread[0]], 40),
            column,
            len(unread),
        )
    return values.copy()


def _plain_values(cells: list[str]) -> Vector | None:
    """Return them if `float` reads them all, and any point in them is surely a decimal point."""
    if not are_plain(cells):
        return None
    with_point = (readings(cell) for cell in cells if "." in cell)
    if "." in "".join(cells) and not any(comma in (None, point) for point, comma in with_point):
        return None
    return _finite([float(cell or "nan") for cell in cells])


def _finite(values: list[float | None]) -> Vector:
    array = np.array(values, dtype=float)
    return np.where(np.isinf(array), np.nan, array)


def _read_cell_by_cell(table: Table, column: str, cells: list[str]) -> Vector:
    read = [readings(cell) for cell in cells]
    two_ways = [row for row, both in enumerate(read) if None not in both and both[0] != both[1]]
    mark = _decimal_mark(table, column, read, two_ways[0]) if two_ways else "."
    preferred = read if mark == "." else (both[::-1] for both in read)
    return _finite([b if a is None else a for a, b in preferred])


def _decimal_mark(table: Table, column: str, read: list[Readings], row: int) -> str:
    """Settle whether 1,234 is about one or about a thousand: from the column, else the file."""
    if table.decimal:
        return table.decimal
    marks = _marks_shown(read)
    if not marks:
        marks = shown_marks(table)
        if len(marks) != 1 and table.likely_decimal:
            return table.likely_decimal
    if len(marks) == 1:
        return marks.pop()
    cell = table.columns[column][row]
    # If every cell is like this one, the two readings differ only by a unit, which scaling undoes.
    if not marks and all(both[0] != both[1] for both in read if both != (None, None)):
        mark = "," if "," in cell else "."
        log.info("%s: %r is read with %r as its decimal mark", table.where(row), cell, mark)
        return mark
    raise InputError(
        f"{table.where(row)}: {cell!r} in the column {column!r} could be {read[row].point:g} "
        f"or {read[row].comma:g}. Say which with --decimal point or --decimal comma."
    )
