"""Read CSV and TSV."""

import csv
import io
import logging
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice, tee, zip_longest
from statistics import mean
from typing import Any

from jointgraph.errors import InputError
from jointgraph.tables.grid import Row, names_found, table_from_rows
from jointgraph.tables.spreadsheet import undo_spreadsheet_safe
from jointgraph.tables.table import MAX_BYTES, MAX_ROWS, Table

log = logging.getLogger(__name__)


def read_delimited(text: str, source: str, expected: Sequence[str]) -> Table:
    delimiter, text = stated_delimiter(text)
    delimiter = delimiter or max("\t;,|", key=lambda each: _fit(text[:2_000_000], each, expected))
    rows, again = tee(split_rows(text, delimiter, source))
    table = table_from_rows(rows, source, expected, unit="line")
    _warn_of_stray_quotes([*again], delimiter, source)
    # Where the decimal mark is a comma, spreadsheets do not separate with commas.
    return replace(
        table, likely_decimal="." if delimiter == "," and len(table.columns) > 1 else None
    )


def stated_delimiter(text: str) -> tuple[str | None, str]:
    """Return the delimiter that a first line names in Excel's notation, and the text after it."""
    hint = re.match(r'(?i)"?sep=(.)"?[,;\t]*(?=[\r\n])', text)
    return (hint[1], text[hint.end() :]) if hint else (None, text)


def _fit(sample: str, delimiter: str, expected: Sequence[str]) -> tuple[int, float, bool, bool]:
    """Rank a delimiter: by the expected names it brings out, then by how even its rows are."""
    rows: list[list[str]] = []
    with suppress(InputError):
        rows.extend(
            row.cells for row in islice(split_rows(sample, delimiter, ""), 200) if any(row.cells)
        )
    found = max((names_found(cells, expected) for cells in rows[:30]), default=0)
    # A table of one column is believable only if that column is the expected one.
    for width, count in Counter(len(row) for row in rows if len(row) > 1 or found).most_common(1):
        evenness = round(count / len(rows), 1) if width > 1 else float(count == len(rows))
        return found, evenness, width > 1, len(rows[0]) == width
    return found, 0, False, delimiter == ","


def split_rows(text: str, delimiter: str, source: str) -> Iterator[Row]:
    csv.field_size_limit(MAX_BYTES)
    # Many programs write TSV without quoting: there a quotation mark never joins two lines.
    counts = (line.count("\t") for line in islice(_lines(text), MAX_ROWS) if line.strip())
    unquoted = delimiter == "\t" and len(tabs := set(counts)) == 1 and tabs != {0}
    (lines, again), number = tee(_lines(text)), 1
    for first in lines:
        spaced = '"' in first and bool(re.search(f'(^|{re.escape(delimiter)}) +"', first))
        rest = chain([first], () if unquoted else lines)
        reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=spaced, strict=True)
        try:
            cells = next(reader)
        except csv.Error:
            if reader.line_num > 1 or (delimiter != "\t" and first.count('"') % 2):
                raise InputError(
                    f"{source}, line {number}: a quotation mark opens a cell and does not close "
                    'it. Close it, and write quotation marks inside a cell twice ("").'
                ) from None
            quoting: Any = csv.QUOTE_NONE if delimiter == "\t" else csv.QUOTE_MINIMAL
            cells = next(csv.reader([first], reader.dialect, strict=False, quoting=quoting))
        typed = [*islice(again, reader.line_num)]
        if "'" in first or len(typed) > 1:
            cells = [undo_spreadsheet_safe(cell) for cell in cells]
        yield Row(number, cells, first.strip() == '""', typed if len(typed) > 1 else ())
        number += len(typed)


def _lines(text: str) -> Iterator[str]:
    """A piece at a time, since StringIO takes four bytes for each character."""
    for piece in re.finditer(r"(?s).{1,1000000}[^\r\n]*\r?\n?", text):
        yield from io.StringIO(piece[0], newline="")


def _warn_of_stray_quotes(rows: list[Row], delimiter: str, source: str) -> None:
    """Two stray quotation marks make one cell of all that lies between them."""
    joined = [row for row in rows if row.joined]
    plain = [row.cells for row in rows[:2000] if joined and any(row.cells) and not row.joined]
    widths = {*map(len, plain)}
    if widths == {1} and len(joined) > 2 + len(rows) / 10:  # there any line looks like a row
        return
    lengths = [
        sorted(map(len, column[1:] or column)) for column in zip_longest(*plain, fillvalue="")
    ]

    def is_row(line: str) -> bool:
        cells = re.sub(r'"[^"]*"', lambda cell: "x" * len(cell[0]), line).split(delimiter)
        return len(cells) in widths and all(
            usual[len(usual) // 10] / 2 <= len(cell.strip()) <= 1.5 * usual[-1] + 10
            for cell, usual in zip(cells, lengths, strict=False)
        )

    for row in joined:
        if is_row(row.joined[0]) and mean(map(is_row, filter(str.strip, row.joined))) > 0.7:
            log.warning(
                "%s, line %d: a quotation mark joins the lines up to %d into one row, though they "
                "look like rows. If they are, delete that mark, and look for others below",
                source,
                row.line,
                row.line + len(row.joined) - 1,
            )
            return
