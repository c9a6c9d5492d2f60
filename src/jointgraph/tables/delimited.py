"""Split CSV and TSV text into rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from jointgraph.errors import InputError
from jointgraph.tables.grid import table_from_rows
from jointgraph.tables.spreadsheet import undo_spreadsheet_safe
from jointgraph.tables.table import MAX_BYTES, Row, Table, name_key

_DELIMITERS = "\t;,|"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
_SAMPLE_ROWS = 200


def read_delimited(text: str, source: str, expected: Sequence[str]) -> Table:
    csv.field_size_limit(MAX_BYTES)
    if hint := _EXCEL_HINT.match(text):
        delimiter, text = hint[1], text[hint.end() :]
    else:
        sample = text[:2_000_000]
        delimiter = max(_DELIMITERS, key=lambda choice: _fit(sample, choice, expected))
    table = table_from_rows(_rows(text, delimiter, source), source, expected, unit="line")
    if len(table.columns) == 1:
        return table
    # Where the decimal mark is a comma, spreadsheets do not separate with commas.
    return replace(table, likely_decimal="." if delimiter == "," else None)


def _fit(sample: str, delimiter: str, expected: Sequence[str]) -> tuple[int, float, bool, bool]:
    """Rank a delimiter: by the expected names it brings out, then by how even its rows are."""
    rows: list[list[str]] = []
    with suppress(InputError):
        for row in islice(_rows(sample, delimiter, ""), _SAMPLE_ROWS):
            if any(row.cells):
                rows.append(row.cells)
    keys = {name_key(name) for name in expected}
    found = max((len(keys.intersection(map(name_key, cells))) for cells in rows[:30]), default=0)
    # A table of one column is believable only if that column is the expected one.
    widths = Counter(len(cells) for cells in rows if len(cells) > 1 or found)
    if not widths:
        return found, 0, False, delimiter == ","
    width, count = widths.most_common(1)[0]
    evenness = round(count / len(rows), 1) if width > 1 else float(count == len(rows))
    return found, evenness, width > 1, len(rows[0]) == width


def _rows(text: str, delimiter: str, source: str) -> Iterator[Row]:
    lines = io.StringIO(text, newline="")
    # Many programs write TSV without quoting: there a quotation mark never joins two lines.
    one_row_a_line = delimiter == "\t" and _has_even_tabs(text)
    number = 1
    while first := lines.readline():
        if '"' not in first:
            cells, taken = first.rstrip("\r\n").split(delimiter), 1
        else:
            rest = iter(()) if one_row_a_line else lines
            cells, taken = _split_quoted(first, rest, delimiter, f"{source}, line {number}")
        if "'" in first or taken > 1:
            cells = [undo_spreadsheet_safe(cell) for cell in cells]
        yield Row(number, cells, stated=first.strip() == '""')
        number += taken


def _has_even_tabs(text: str) -> bool:
    counts = {line.count("\t") for line in io.StringIO(text, newline="") if line.strip()}
    return len(counts) == 1 and counts != {0}


def _split_quoted(
    first: str, rest: Iterator[str], delimiter: str, where: str
) -> tuple[list[str], int]:
    """Return the cells of the row that starts with the line `first`, and its number of lines."""

    def lines() -> Iterator[str]:
        yield first
        # Not `yield from`, which would close the file along with this generator.
        while line := next(rest, ""):
            yield line

    spaced = re.search(f'(^|{re.escape(delimiter)}) +"', first) is not None
    reader = csv.reader(lines(), delimiter=delimiter, skipinitialspace=spaced, strict=True)
    try:
        return next(reader), reader.line_num
    except csv.Error:
        if reader.line_num == 1 and delimiter == "\t":
            return first.rstrip("\r\n").split(delimiter), 1
        if reader.line_num == 1 and first.count('"') % 2 == 0:
            return next(csv.reader([first], delimiter=delimiter, skipinitialspace=True)), 1
    raise InputError(
        f"{where}: a quotation mark opens a cell and does not close it. "
        'Close it, and write quotation marks inside a cell twice ("").'
    )
