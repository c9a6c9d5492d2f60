"""Find the table in a grid of cells: its header, and the rows below that hold data."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice, zip_longest
from math import isclose
from statistics import mode
from typing import NamedTuple

from jointgraph.errors import InputError
from jointgraph.tables.numbers import is_number
from jointgraph.tables.table import MAX_CELLS, MAX_ROWS, Table, check_size, name_key, shorten, tidy

log = logging.getLogger(__name__)

TITLE_ROWS = 30

_UNIT = re.compile(r"[\[(]\D{1,12}[\])]|[-%$€£¥]|°[CF]|EUR|USD|[kcmµ]?[gmls]|h|min|days|years")
_SERIAL = re.compile(r"[A-Z]*[-_#]?\d+")
_TOTAL = re.compile(r"(?i)((grand |sub)?totals?|sum|summe|gesamt):?[\W\d]*")


class Row(NamedTuple):
    line: int
    cells: list[str]
    stated: bool = False
    """Whether it is a row even if empty: that is what "" means in a file of one column."""


def table_from_rows(rows: Iterable[Row], source: str, expected: Sequence[str], unit: str) -> Table:
    """Build a table. The `expected` column names tell the header from a title above it."""
    rows = (row for row in rows if row.stated or any(map(str.strip, row.cells)))
    if not (top := list(islice(rows, 200))):
        raise InputError(f"{source} is empty. It needs a row of column names, then the data.")
    header, *body = top[_header_position(top, expected) :]
    if header is not top[0]:
        log.info("%s: the column names are in %s %d", source, unit, header.line)
    width = len(header.cells)
    body += islice(rows, min(MAX_ROWS, MAX_CELLS // width) + 1)
    check_size(source, rows=len(body), columns=width)
    asides = dict(_asides(header, body, expected))
    for line, cause in sorted(asides.items())[:5]:
        log.warning("%s, %s %d %s and is left out", source, unit, line, cause)
    if not (body := [row for row in body if row.line not in asides]):
        raise InputError(f"{source} has column names in {unit} {header.line} and no rows below.")
    _check_widths(body, header, f"{source}, {unit}", unit)

    columns: dict[str, list[str]] = {}
    for position, typed in enumerate(map(tidy, header.cells)):
        cells = [row.cells[position] if position < len(row.cells) else "" for row in body]
        name = typed or f"column {position + 1}"
        if name in columns and names_found([name], expected):
            raise InputError(
                f"{source}, {unit} {header.line}: two columns are named {name!r}. Rename one."
            )
        while name in columns:
            name = f"{name} ({position + 1})"
            log.info("%s: a repeated column name becomes %r", source, name)
        if typed or any(map(str.strip, cells)):
            columns[name] = cells
    return Table(source, columns, [row.line for row in body], unit)


def names_found(cells: Iterable[str], expected: Sequence[str]) -> int:
    return len({*map(name_key, expected)}.intersection(map(name_key, cells)))


def _header_position(rows: list[Row], expected: Sequence[str]) -> int:
    """Return the first wide row that holds the most of the expected names."""
    counts = [sum(1 for cell in row.cells if cell.strip()) for row in rows]
    usual = mode(counts)

    def rank(position: int) -> tuple[bool, int, bool]:
        found = names_found(rows[position].cells, expected)
        unnamed_index = found > 0 and not rows[position].cells[0].strip()  # as pandas writes it
        filled = counts[position] + unnamed_index
        return filled > usual / 2, found, filled >= usual

    return max(range(min(len(rows), TITLE_ROWS)), key=rank)


def _asides(header: Row, body: list[Row], expected: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Name the rows that cannot be data: the header again, units, totals, and notes below ids."""
    names = [*map(name_key, header.cells)]
    if len(names) == 1:  # a text may well be the one word that names its column
        return
    for row in body:
        if name_key(row.cells[0]) == names[0] and [*map(name_key, row.cells)] == names:
            yield row.line, "repeats the column names"
    if len(body) < 6 or len(names) < 3:
        return
    units = [pair for pair in zip(body[0].cells, body[1].cells, strict=False) if pair[0].strip()]
    if units and all(_UNIT.fullmatch(cell.strip()) and is_number(below) for cell, below in units):
        yield body[0].line, "holds units"
    ids = [row.cells[0].strip() for row in body[1:-3]]
    has_ids = all(map(_SERIAL.fullmatch, ids)) and ids == sorted({*ids}, key=lambda i: (len(i), i))
    has_ids &= not names_found(header.cells[:1], expected)  # what the user names is data
    for row in reversed(body[-3:]):
        first, *others = map(str.strip, row.cells)
        if _TOTAL.fullmatch(first + " ".join(others)) and (has_ids or _adds_up(row, body)):
            yield row.line, "holds totals"
        elif has_ids and " " in first and first[0].isalpha() and not any(others):
            yield row.line, f"is a note ({shorten(first, 40)!r})"
        else:
            return


def _adds_up(total: Row, body: list[Row]) -> bool:
    for column in zip_longest(*(row.cells for row in body if row.line <= total.line), fillvalue=""):
        with suppress(ValueError):
            *parts, whole = (float(cell.replace(",", ".") or 0) for cell in column)
            if whole and isclose(sum(parts), whole):
                return True
    return False


def _check_widths(body: list[Row], header: Row, where: str, unit: str) -> None:
    width = len(header.cells)
    uneven = [row for row in body if len(row.cells) != width]
    for line, cells, _ in uneven:
        # One row with one more separator has shifted cells, even if its last cell is empty.
        if len(cells) > width and (len(uneven) < len(body) / 2 or "".join(cells[width:]).strip()):
            raise InputError(
                f"{where} {line} has {len(cells)} cells, but {unit} {header.line} names {width} "
                "columns. Quote a cell that holds the separator, or name the extra column."
            )
    if short := [row.line for row in uneven if len(row.cells) < width]:
        message = "%s %d has fewer than %d cells; the rest count as empty (such rows: %d)"
        log.warning(message, where, short[0], width, len(short))
