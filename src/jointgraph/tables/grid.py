"""Find the table in a grid of cells: its header, and the rows below that hold data."""

import logging
from collections.abc import Iterable, Sequence
from itertools import islice, zip_longest
from statistics import mode
from typing import NamedTuple

from jointgraph.errors import InputError
from jointgraph.tables.asides import asides, is_total
from jointgraph.tables.numbers import is_number
from jointgraph.tables.table import MAX_CELLS, MAX_ROWS, Table, check_size, name_key, tidy

log = logging.getLogger(__name__)

TITLE_ROWS = 30


class Row(NamedTuple):
    line: int
    cells: list[str]
    stated: bool = False
    """Whether it is a row even if empty: that is what "" means in a file of one column."""
    joined: Sequence[str] = ()
    """Its lines as typed, if quotation marks join several."""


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
    if not (body := _without_asides(header, body, expected, f"{source}, {unit}")):
        raise InputError(f"{source} has column names in {unit} {header.line} and no rows below.")
    _check_widths(body, header, f"{source}, {unit}", unit)

    columns: dict[str, list[str]] = {}
    grid = zip_longest(header.cells, *(row.cells for row in body), fillvalue="")
    for position, (typed, *cells) in enumerate(islice(grid, width)):
        typed = tidy(typed)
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


def _without_asides(header: Row, body: list[Row], expected: Sequence[str], where: str) -> list[Row]:
    named = {at for at, cell in enumerate(header.cells) if names_found([cell], expected)}
    causes = dict(asides(header.cells, [row.cells for row in body], named))
    for position, cause in sorted(causes.items())[:5]:
        log.warning("%s %d %s and is left out", where, body[position].line, cause)
    body = [row for position, row in enumerate(body) if position not in causes]
    if body and is_total(body[-1].cells) and any(map(is_number, body[-1].cells)):
        message = "%s %d may hold totals, but they do not add up, so it is read as data"
        log.warning(message, where, body[-1].line)
    return body


def _check_widths(body: list[Row], header: Row, where: str, unit: str) -> None:
    width = len(header.cells)
    uneven = [row for row in body if len(row.cells) != width]
    for line, cells, *_ in uneven:
        # One row with one more separator has shifted cells, even if its last cell is empty.
        if len(cells) > width and (len(uneven) < len(body) / 2 or "".join(cells[width:]).strip()):
            raise InputError(
                f"{where} {line} has {len(cells)} cells, but {unit} {header.line} names {width} "
                "columns. Quote a cell that holds the separator, or name the extra column."
            )
    if short := [row.line for row in uneven if len(row.cells) < width]:
        message = "%s %d has fewer than %d cells; the rest count as empty (such rows: %d)"
        log.warning(message, where, short[0], width, len(short))
