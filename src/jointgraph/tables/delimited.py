"""Read CSV and TSV."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from jointgraph.errors import InputError
from jointgraph.tables.grid import Row, names_found, table_from_rows
from jointgraph.tables.spreadsheet import undo_spreadsheet_safe
from jointgraph.tables.table import MAX_BYTES, Table


def read_delimited(text: str, source: str, expected: Sequence[str]) -> Table:
    delimiter, text = stated_delimiter(text)
    delimiter = delimiter or max("\t;,|", key=lambda each: _fit(text[:2_000_000], each, expected))
    table = table_from_rows(split_rows(text, delimiter, source), source, expected, unit="line")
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
    counts = (line.count("\t") for line in io.StringIO(text, newline="") if line.strip())
    unquoted = delimiter == "\t" and len(tabs := set(counts)) == 1 and tabs != {0}
    lines, number = io.StringIO(text, newline=""), 1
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
        if "'" in first or reader.line_num > 1:
            cells = [undo_spreadsheet_safe(cell) for cell in cells]
        yield Row(number, cells, stated=first.strip() == '""')
        number += reader.line_num
