"""Read a table of any length a part at a time, with the readers of whole files."""

import codecs
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from jointgraph.errors import InputError
from jointgraph.tables.delimited import delimiter_of, header_of, read_delimited, split_rows
from jointgraph.tables.grid import TOP_ROWS
from jointgraph.tables.numbers import shown_marks
from jointgraph.tables.read import PARQUET, as_file, as_table, read_table, whole_content
from jointgraph.tables.stored import parquet_parts, read_json
from jointgraph.tables.table import MAX_BYTES, Table, check_cells
from jointgraph.tables.text import undecodable
from jointgraph.tables.unpacking import unpacked

PART_BYTES, PART_CELLS = 16_000_000, 4_000_000
_BLOCK = 1 << 20
_RECORD = re.compile(r"\s*\{.*\}\s*[\r\n]")


def read_parts(
    path: Path,
    most_rows: int,
    *,
    sheet: str | None = None,
    expected: Sequence[str] = (),
    decimal: str | None = None,
    encoding: str | None = None,
) -> Iterator[Table]:
    """Do as `read_table`. Only CSV, TSV, JSON Lines and Parquet are never in memory whole.

    A part has every column that an earlier one had, and goes by its decimal mark.
    """
    if path.is_dir() or sheet is not None:
        yield read_table(path, sheet=sheet, expected=expected, decimal=decimal, encoding=encoding)
        return
    names, likely = dict[str, None](), None
    with unpacked(path) as stream:
        for part in filter(len, _parts(stream, path.name, most_rows, expected, encoding)):
            names |= dict.fromkeys(part.columns)
            columns = {name: part.columns.get(name, [""] * len(part)) for name in names}
            part = replace(check_cells(part), columns=columns, decimal=decimal, folder=path.parent)
            yield replace(part, likely_decimal=likely or part.likely_decimal)
            if not likely and len(marks := shown_marks(part)) == 1:
                likely = marks.pop()
    if not names:
        raise InputError(f"{path.name} is empty: it has no rows.")


def _parts(
    stream: Any, source: str, most_rows: int, expected: Sequence[str], encoding: str | None
) -> Iterator[Table]:
    start = stream.read(PART_BYTES) + stream.readline(PART_BYTES)
    start += stream.read(1) if stream.peek(1)[:1] == b"\0" else b""  # the rest of UTF-16's newline
    is_all = not stream.peek(1)
    if start.startswith(PARQUET):
        file = io.BytesIO(start) if is_all else stream
        yield from parquet_parts(
            file, source, most_rows=most_rows, most_bytes=PART_BYTES, most_cells=PART_CELLS
        )
        return
    file = as_file(start, source, encoding)
    is_short = is_all and max(map(file.text.count, "\r\n")) <= most_rows
    if is_short or file.content or (file.format == "json" and not _RECORD.match(file.text)):
        file = file if is_all else as_file(whole_content(stream, source, start), source, encoding)
        rows = np.arange(len(table := as_table(file, None, expected)))
        cuts = range(most_rows, len(table), most_rows)
        yield from map(table.of_rows, np.split(rows, cuts)) if cuts else [table]
        return
    name = "utf-8" if file.encoding == "ascii" else str(file.encoding)
    lines = _lines(chain([start], iter(partial(stream.read, _BLOCK), b"")), name, source)
    if file.format == "json":
        for text, line, _ in _pieces(lines, most_rows, None):
            yield from [read_json(text, source, line=line)] if text.strip() else []
        return
    delimiter, header = delimiter_of(file.text, expected)[0], None
    width = max(each.count(delimiter) for each in file.text[:_BLOCK].splitlines()[:TOP_ROWS]) + 1
    most_rows = min(most_rows, max(PART_CELLS // width, TOP_ROWS))
    for text, line, is_last in _pieces(lines, most_rows, delimiter):
        yield read_delimited(text, source, expected, delimiter, header, line, is_last)
        header = header or header_of(text, source, expected)


def _lines(blocks: Iterator[bytes], encoding: str, source: str) -> Iterator[str]:
    rest, count = "", 0
    try:
        for text in codecs.iterdecode(blocks, encoding):
            text = (rest + text.replace("\0", "")).lstrip("\ufeff" * (not count))
            *lines, rest = [*io.StringIO(text, newline="")] or [""]
            count += len(lines)
            yield from lines
    except UnicodeDecodeError as error:
        raise undecodable(error, source, encoding, count + rest.count("\n") + 1) from None
    yield rest.rstrip("\x1a")


def _pieces(
    lines: Iterator[str], most_rows: int, delimiter: str | None
) -> Iterator[tuple[str, int, bool]]:
    """Yield texts of whole rows, each with the number of its first line and whether it is last."""
    taken, size, first, room = list[str](), 0, 1, 1
    for line in lines:
        if len(taken) >= room * most_rows or size >= room * PART_BYTES:
            count = _whole_lines(taken, delimiter) if size < MAX_BYTES else len(taken)
            room = 1 if count else 2 * room  # one row fills it, or a quotation mark is not closed
            if count:
                yield "".join(taken[:count]), first, False
                first, taken = first + count, taken[count:]
                size = sum(map(len, taken))
        taken.append(line)
        size += len(line)
    yield "".join(taken), first, True


def _whole_lines(lines: list[str], delimiter: str | None) -> int:
    """Count those up to the end of a row. The last quarter only shows how the quoting goes on."""
    most = len(lines) - len(lines) // 4
    if delimiter is None or '"' not in (text := "".join(lines)):
        return most
    count = 0
    with suppress(InputError):
        for row in split_rows(text, delimiter, ""):
            if (end := row.line + max(len(row.joined) - 1, 0)) > most:
                break
            count = end
    return count
