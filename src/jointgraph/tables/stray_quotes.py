"""Two stray quotation marks make one cell of all that lies between them. Tell where they have."""

import logging
import re
from itertools import zip_longest
from statistics import mean

from jointgraph.tables.grid import Row

log = logging.getLogger(__name__)

MANY_LINES = 5
"""More lines of a text do not all look like rows by chance."""


def stray_quotes(rows: list[Row], delimiter: str, source: str) -> list[Row]:
    """Return the rows whose lines are surely rows of their own. Warn if others only may be."""
    joined = [row for row in rows if row.joined]
    plain = [row.cells for row in rows[:2000] if joined and not row.joined]
    widths = {*map(len, plain)}
    if widths == {1} and len(joined) > 2 + len(rows) / 10:  # there any line looks like a row
        return []
    columns = [column[1:] or column for column in zip_longest(*plain, fillvalue="")]
    lengths = [sorted(map(len, column)) for column in columns]
    fixed = {at: {*each, ""} for at, each in enumerate(columns) if len({*each}) <= len(each) / 2}

    def cells_of(line: str) -> list[str]:
        masked = re.sub(r'"[^"]*"', lambda cell: "x" * len(cell[0]), line)
        return masked.rstrip("\r\n").split(delimiter)

    def is_row(line: str) -> bool:
        return len(cells := cells_of(line)) in widths and all(
            usual[len(usual) // 10] / 2 <= len(cell.strip()) <= 1.5 * usual[-1] + 10
            for cell, usual in zip(cells, lengths, strict=False)
        )

    def is_sure(row: Row) -> bool:
        """A text may hold a comma, but hardly a tab, or a comma beside one of the classes."""
        opens_at, lines = (
            row.joined[0].partition('"')[0].count(delimiter),
            [*map(cells_of, row.joined)],
        )
        inside = [
            (at, cells[at])
            for at in fixed.keys() - {opens_at}
            for cells in (lines[:-1] if at > opens_at else lines[1:])
            if len(cells) == max(widths) and cells[at].strip()
        ]
        has_classes = inside and mean(cell in fixed[at] for at, cell in inside) > 0.7
        has_tab = delimiter == "\t" and any("\t" in cell for cell in row.cells)
        return bool(has_classes or has_tab or (len(lines) > MANY_LINES and max(widths) > 1))

    likely = [
        row
        for row in joined
        if is_row(row.joined[0]) and mean(map(is_row, filter(str.strip, row.joined))) > 0.7
    ]
    if not any(map(is_sure, likely)):
        for row in likely[:1]:
            log.warning("%s. If they are, delete that mark", told(row, source))
        return []
    return likely


def told(row: Row, source: str) -> str:
    return (
        f"{source}, line {row.line}: a quotation mark joins the lines up to "
        f"{row.line + len(row.joined) - 1} into one row, though they look like rows"
    )
