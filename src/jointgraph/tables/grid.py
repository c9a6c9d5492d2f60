"""Find the table in a grid of cells: its header, and the rows below that hold data."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Sequence

from jointgraph.errors import InputError
from jointgraph.tables.numbers import is_missing, is_number
from jointgraph.tables.table import (
    MAX_ROWS,
    Row,
    Table,
    check_size,
    fold,
    name_key,
    shorten,
    tidy,
)

log = logging.getLogger(__name__)

_MAX_TITLE_ROWS = 30
_TOTAL = re.compile(r"((grand |sub)?totals?|sum|summe|gesamt):?")


def table_from_rows(rows: Iterable[Row], source: str, expected: Sequence[str], unit: str) -> Table:
    """Build a table. The `expected` column names tell the header from a title above it."""
    filled = _filled_rows(rows, source)
    if not filled:
        raise InputError(f"{source} is empty. It needs a row of column names, then the data.")
    start = _header_position(filled, expected)
    header, body = filled[start], filled[start + 1 :]
    if start:
        log.info("%s: the column names are in %s %d", source, unit, header.line)
    body = _without_asides(body, header, source, unit)
    if not body:
        raise InputError(f"{source} has column names in {unit} {header.line} and no rows below.")
    check_size(source, rows=len(body), columns=len(header.cells))
    _check_widths(body, header, source, unit)

    columns: dict[str, list[str]] = {}
    for position, typed in enumerate(header.cells):
        cells = [row.cells[position] if position < len(row.cells) else "" for row in body]
        if not tidy(typed) and not any(map(str.strip, cells)):
            continue
        name = tidy(typed) or f"column {position + 1}"
        if name in columns and name_key(name) in map(name_key, expected):
            raise InputError(
                f"{source}, {unit} {header.line}: two columns are named {name!r}. Rename one."
            )
        while name in columns:
            name = f"{name} ({position + 1})"
            log.info("%s: a repeated column name becomes %r", source, name)
        columns[name] = cells
    return Table(source, columns, [row.line for row in body], unit)


def _filled_rows(rows: Iterable[Row], source: str) -> list[Row]:
    filled: list[Row] = []
    for row in rows:
        if row.stated or any(map(str.strip, row.cells)):
            filled.append(row)
            if len(filled) % 256 == 1 or len(filled) > MAX_ROWS:
                check_size(source, rows=len(filled) - _MAX_TITLE_ROWS, columns=len(row.cells))
    return filled


def _count_filled(row: Row) -> int:
    return sum(1 for cell in row.cells if cell.strip())


def _header_position(rows: list[Row], expected: Sequence[str]) -> int:
    """Return the first wide row that holds the most of the expected names."""
    usual = Counter(map(_count_filled, rows[:200])).most_common(1)[0][0]
    keys = {name_key(name) for name in expected}

    def rank(position: int) -> tuple[bool, int, bool]:
        row = rows[position]
        found = len(keys.intersection(map(name_key, row.cells)))
        unnamed_index = found > 0 and not row.cells[0].strip()  # as pandas writes it
        filled = _count_filled(row) + unnamed_index
        return filled > usual / 2, found, filled >= usual

    return max(range(min(len(rows), _MAX_TITLE_ROWS)), key=rank)


def _without_asides(body: list[Row], header: Row, source: str, unit: str) -> list[Row]:
    """Drop repeats of the header, as joined files have, a row of units, totals and footnotes."""
    names = [name_key(cell) for cell in header.cells]
    asides = {
        row.line: "repeats the column names"
        for row in body
        if name_key(row.cells[0]) == names[0] and [*map(name_key, row.cells)] == names
    }
    if len(body) > 5 and _holds_units(body[0], body[1:20]):
        asides[body[0].line] = "holds units"
    for row in reversed(body[1:][-5:]):
        first, *others = [cell for cell in row.cells if cell.strip()] or [""]
        if _TOTAL.fullmatch(fold(first)) and not any(map(str.isalpha, "".join(others))):
            # One-word texts are data; a total has figures beside it or stands under ids.
            if not others and not _stands_out(row, body):
                break
            asides[row.line] = "holds totals"
        elif not others and " " in first.strip() and _stands_out(row, body):
            asides[row.line] = f"is a note ({shorten(first, 40)!r})"
        else:
            break
    for line, cause in sorted(asides.items())[:5]:
        log.warning("%s, %s %d %s and is left out", source, unit, line, cause)
    return [row for row in body if row.line not in asides]


def _holds_units(row: Row, below: list[Row]) -> bool:
    """Tell whether a row is filled only above numbers, and only with words such as kg or -."""
    return any(cell.strip() == "-" or not is_missing(cell) for cell in row.cells) and all(
        not is_number(cell)
        and all(is_number("".join(other.cells[position : position + 1])) for other in below)
        for position, cell in enumerate(row.cells)
        if cell.strip()
    )


def _stands_out(row: Row, body: list[Row]) -> bool:
    """Tell whether a row's one cell is the first, below rows of ids or numbers and more cells."""
    above = body[: min(50, len(body) - 5)]
    return bool(row.cells[0].strip() and above) and all(
        _count_filled(other) > 1 and re.fullmatch(r"\S*\d\S*", other.cells[0].strip())
        for other in above
    )


def _check_widths(body: list[Row], header: Row, source: str, unit: str) -> None:
    width = len(header.cells)
    uneven = [row for row in body if len(row.cells) != width]
    for row in uneven:
        # One row with one more separator has shifted cells, even if its last cell is empty.
        shifted = len(row.cells) > width and len(uneven) < len(body) / 2
        if shifted or any(map(str.strip, row.cells[width:])):
            raise InputError(
                f"{source}, {unit} {row.line} has {len(row.cells)} cells, but {unit} "
                f"{header.line} names {width} columns. Put quotation marks around a cell "
                "that holds the separator, or name the extra column."
            )
    if short := [row for row in uneven if len(row.cells) < width]:
        log.warning(
            "%s, %s %d has %d of %d cells (rows that are short: %d); the rest count as empty",
            source,
            unit,
            short[0].line,
            len(short[0].cells),
            width,
            len(short),
        )
