"""Two stray quotation marks make one cell of all that lies between them. Tell where they have."""

import logging
import re
from itertools import zip_longest
from statistics import mean

from jointgraph.tables.grid import Row

log = logging.getLogger(__name__)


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
        """A text may hold a comma, but hardly a tab, or a comma before one of the classes."""
        inner = (cells_of(line) for line in row.joined[:-1])
        fits = [cells[at] in fixed[at] for cells in inner for at in fixed if 0 < at < len(cells)]
        opens_at = row.joined[0].partition('"')[0].count(delimiter)
        has_evidence = fits and mean(fits) > 0.7 and max(fixed) > opens_at
        return bool(has_evidence or (delimiter == "\t" and max(widths) > 1))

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
