"""Read CSV and TSV."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice, tee
from typing import Any

from jointgraph.errors import InputError
from jointgraph.tables.grid import (
    TOP_ROWS,
    Row,
    filled_rows,
    find_header,
    names_found,
    table_from_rows,
)
from jointgraph.tables.spreadsheet import undo_spreadsheet_safe
from jointgraph.tables.stray_quotes import stray_quotes, told
from jointgraph.tables.table import MAX_BYTES, MAX_CELLS, MAX_ROWS, Table


def read_delimited(
    text: str,
    source: str,
    expected: Sequence[str],
    delimiter: str | None = None,
    header: Row | None = None,
    line: int = 1,
    is_last: bool = True,
) -> Table:
    """The last four are for a part of a file. After the first, it needs that one's `header`."""
    if not (delimiter and header):
        delimiter, text = delimiter_of(text, expected)
    table = table_from_rows(
        _rows(text, delimiter, source, line), source, expected, "line", header, is_last
    )
    # Made anew, a column's cells lie side by side in memory, and every later pass is far quicker.
    joined = {name: "\0".join(table.columns.pop(name)) for name in [*table.columns]}
    table.columns.update((name, cells.split("\0")) for name, cells in joined.items())
    # Where the decimal mark is a comma, spreadsheets do not separate with commas.
    return replace(
        table, likely_decimal="." if delimiter == "," and len(table.columns) > 1 else None
    )


def delimiter_of(text: str, expected: Sequence[str]) -> tuple[str, str]:
    """Return also the text after any line that states it."""
    stated, text = stated_delimiter(text)
    return stated or max("\t;,|", key=lambda each: _fit(text[:2_000_000], each, expected)), text


def header_of(text: str, source: str, expected: Sequence[str]) -> Row:
    delimiter, text = delimiter_of(text, expected)
    return find_header(
        [*islice(filled_rows(_rows(text, delimiter, source, 1)), TOP_ROWS)], expected
    )


def _rows(text: str, delimiter: str, source: str, line: int) -> Iterable[Row]:
    """Where quotation marks join nothing but rows, they are text: many programs never quote."""
    rows: list[Row] = []
    unclosed, cells = None, 0
    try:
        for row in split_rows(text, delimiter, source, line=line):
            rows += [row] * (row.stated or any(map(str.strip, row.cells)))
            cells += len(row.cells) * any(row.cells)
            if len(rows) > 2 * MAX_ROWS or cells > 2 * MAX_CELLS:  # which is refused
                return rows
    except InputError as error:
        unclosed = error
    strays = stray_quotes(rows, delimiter, source)
    has_true_breaks = len(strays) < sum(bool(row.joined) for row in rows)
    if unclosed and (has_true_breaks or delimiter != "\t"):
        raise unclosed
    if strays and has_true_breaks:
        raise InputError(f"{told(strays[0], source)}. Delete that mark, and any others like it.")
    return split_rows(text, delimiter, source, False, line) if strays or unclosed else rows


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


def split_rows(
    text: str, delimiter: str, source: str, may_join: bool = True, line: int = 1
) -> Iterator[Row]:
    csv.field_size_limit(MAX_BYTES)
    # Many programs write TSV without quoting: there a quotation mark never joins two lines.
    counts = (line.count("\t") for line in islice(_lines(text), MAX_ROWS) if line.strip())
    unquoted = delimiter == "\t" and len(tabs := set(counts)) == 1 and tabs != {0}
    (lines, again), number = tee(_lines(text)), line
    for first in lines:
        spaced = '"' in first and bool(re.search(f'(^|{re.escape(delimiter)}) +"', first))
        rest = chain([first], lines if may_join and not unquoted else ())
        reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=spaced, strict=True)
        try:
            cells = next(reader)
        except csv.Error:
            is_text = delimiter == "\t" or not may_join
            if reader.line_num > 1 or (not is_text and first.count('"') % 2):
                raise InputError(
                    f"{source}, line {number}: a quotation mark opens a cell and does not close "
                    'it. Close it, and write quotation marks inside a cell twice ("").'
                ) from None
            quoting: Any = csv.QUOTE_NONE if is_text else csv.QUOTE_MINIMAL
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
