"""Find the table in a grid of cells: its header, and the rows below that hold data."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, zip_longest
from statistics import mode
from typing import NamedTuple

from jointgraph.errors import InputError
from jointgraph.tables.asides import asides, is_total
from jointgraph.tables.numbers import is_number
from jointgraph.tables.table import MAX_CELLS, MAX_ROWS, Table, check_size, name_key, tidy

log = logging.getLogger(__name__)

TITLE_ROWS, TOP_ROWS = 30, 200


class Row(NamedTuple):
    line: int
    cells: list[str]
    stated: bool = False
    """Whether it is a row even if empty: that is what "" means in a file of one column."""
    joined: Sequence[str] = ()
    """Its lines as typed, if quotation marks join several."""


def table_from_rows(
    rows: Iterable[Row],
    source: str,
    expected: Sequence[str],
    unit: str,
    header: Row | None = None,
    is_last: bool = True,
) -> Table:
    """Build a table. The `expected` column names tell the header from a title above it.

    Rows that go on from earlier ones come with their `header`.
    """
    rows, ends = filled_rows(rows), (header is None, is_last)
    if not ((body := list(islice(rows, TOP_ROWS))) or header):
        raise InputError(f"{source} is empty. It needs a row of column names, then the data.")
    if header is None:
        if (header := find_header(body, expected)) is not body[0]:
            log.info("%s: the column names are in %s %d", source, unit, header.line)
        body = body[body.index(header) + 1 :]
    width = len(header.cells)
    body += islice(rows, min(MAX_ROWS, MAX_CELLS // width) + 1)
    check_size(source, rows=len(body), columns=width)
    if not (body := _without_asides(header, body, expected, f"{source}, {unit}", *ends)) and all(
        ends
    ):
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


def filled_rows(rows: Iterable[Row]) -> Iterator[Row]:
    return (row for row in rows if row.stated or any(map(str.strip, row.cells)))


def names_found(cells: Iterable[str], expected: Sequence[str]) -> int:
    return len({*map(name_key, expected)}.intersection(map(name_key, cells)))


def find_header(rows: list[Row], expected: Sequence[str]) -> Row:
    """Return the first wide row that holds the most of the expected names."""
    counts = [sum(1 for cell in row.cells if cell.strip()) for row in rows]
    usual = mode(counts)

    def rank(position: int) -> tuple[bool, int, bool]:
        found = names_found(rows[position].cells, expected)
        unnamed_index = found > 0 and not rows[position].cells[0].strip()  # as pandas writes it
        filled = counts[position] + unnamed_index
        return filled > usual / 2, found, filled >= usual

    return rows[max(range(min(len(rows), TITLE_ROWS)), key=rank)]


def _without_asides(
    header: Row, body: list[Row], expected: Sequence[str], where: str, is_first: bool, is_last: bool
) -> list[Row]:
    named = {at for at, cell in enumerate(header.cells) if names_found([cell], expected)}
    causes = dict(asides(header.cells, [row.cells for row in body], named, is_first, is_last))
    for position, cause in sorted(causes.items())[:5]:
        log.warning("%s %d %s and is left out", where, body[position].line, cause)
    body = [row for position, row in enumerate(body) if position not in causes]
    if is_last and body and is_total(body[-1].cells) and any(map(is_number, body[-1].cells)):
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
