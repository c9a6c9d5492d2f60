"""Read a user's edge list. The rows' ids tell its separator, its header and its columns."""

import logging
import re
import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice, starmap
from os import PathLike
from pathlib import Path
from statistics import mode
from typing import Any

from jointgraph.errors import InputError, LimitError
from jointgraph.tables.delimited import split_rows, stated_delimiter
from jointgraph.tables.graph_files import of_networkx, read_graph_file
from jointgraph.tables.grid import TITLE_ROWS, Row
from jointgraph.tables.ids import Ids
from jointgraph.tables.link_checks import refuse_other_numbers
from jointgraph.tables.link_columns import (
    SOURCE,
    TARGET,
    WEIGHT,
    end_columns,
    is_unnamed,
    named_ends,
    told_columns,
)
from jointgraph.tables.link_weights import with_roles
from jointgraph.tables.numbers import is_number
from jointgraph.tables.read import File, read_file
from jointgraph.tables.stored import read_json, read_parquet, table_from_frame
from jointgraph.tables.table import MAX_BYTES, MAX_CELLS, Table, listing, tidy
from jointgraph.tables.workbook import read_sheets

log = logging.getLogger(__name__)

MAX_LINKS = 5_000_000

_COMMENT = re.compile(r"[#%](?<![^\r\n].)(?![,;|\t])[^\r\n]*")
_ATTRIBUTES = re.compile(r"\{(?:\}|'[^\r\n]*\})(?![^\r\n])")  # networkx's {'weight': 2}


def read_edge_list(
    given: Any, ids: Ids, encoding: str | None = None, columns: str | None = None
) -> Table:
    """Return the columns source, target and any weight of a file, a data frame or a graph.

    `columns` names them, as --link-columns does.
    """
    if not len(table := _all_columns(given, ids, encoding)):
        raise InputError(f"{table.source} holds no links. It needs a line with two ids for each.")
    if columns:
        return told_columns(table, columns.split(","))
    refuse_other_numbers(table, ends := end_columns(table, ids), ids)
    return with_roles(table, ends)


def _all_columns(given: Any, ids: Ids, encoding: str | None) -> Table:
    if hasattr(given, "iloc") and hasattr(given, "columns"):
        return _of_frame(given, ids)
    if hasattr(given, "nodes") and hasattr(given, "edges"):
        return of_networkx(given, "The graph", ids)
    if not isinstance(given, str | PathLike):
        raise InputError(
            f"links takes a pandas data frame, a networkx graph or a path, not "
            f"{type(given).__name__}. Try pandas.DataFrame(pairs)."
        )
    file = read_file(Path(given), encoding, _check_size, may_be_graph=True)
    if (graph := read_graph_file(file.text, file.source, ids, _check_size)) is not None:
        return graph
    match file.format:
        case "workbook":
            return _of_rows(starmap(Row, enumerate(_sheet(file), 1)), ids, file.source, "row")
        case "parquet":
            return read_parquet(file.content, file.source, _check_size)
        case "json":
            return read_json(file.text, file.source, _check_size)
    return _of_text(file.text, ids, file.source)


def _of_frame(frame: Any, ids: Ids) -> Table:
    header = [*map(str, frame.columns)]
    if len(frame) > 3 and sorted(header) == sorted(map(str, frame.index)):  # an adjacency matrix
        rows, columns = (weights := frame.fillna(0).to_numpy()).nonzero()
        ends = {SOURCE: frame.index[rows], TARGET: frame.columns[columns]}
        frame = type(frame)(ends | {WEIGHT: weights[rows, columns] * 1})
    table = table_from_frame(frame, "The data frame of links", _check_size)
    if sum(name in ids for name in table.columns) > 1 and not is_unnamed(table):
        raise InputError(
            f"{table.source}: the column names {listing(header[:2])} are ids, so the first link "
            "was taken for a header. Read the file with header=None, or give its path."
        )
    return table


def _check_size(source: str, *, rows: int = 0, columns: int = 0, size: int = 0) -> None:
    for count, limit, what in (
        (size, MAX_BYTES, "bytes of data"),
        (rows, MAX_LINKS, "links"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise LimitError(
                f"{source} is past the limit of {limit:,} {what}. Give each link in one direction "
                "only, drop other columns, or keep each row's strongest links."
            )


def _sheet(file: File) -> list[list[str]]:
    grids = read_sheets(file.content, file.source, None, lambda top: any(map(named_ends, top)))
    if len(titles := [*grids]) > 1:
        raise InputError(
            f"{file.source} has several sheets that could hold the links: {listing(titles)}. "
            "Name the columns source and target in just one, or save it as a file of its own."
        )
    return grids[titles[0]] if titles else []


def _of_text(text: str, ids: Ids, source: str) -> Table:
    delimiter, text = stated_delimiter(text)
    comments, text = text[:10_000], _without_comments(text, ids.names)
    if re.match(r"% bip\b", comments):  # KONECT's mark
        raise InputError(f"{source} links two kinds of thing. Give links between the table's rows.")
    if max(map(text.count, "\r\n")) > MAX_LINKS:  # refuse it before any line is split
        filled = islice(re.finditer(r"\w[^\r\n]*", text), MAX_LINKS + TITLE_ROWS + 1)
        _check_size(source, rows=sum(1 for _ in filled) - TITLE_ROWS)
    text = _ATTRIBUTES.sub(_weight_among_attributes, text)

    def rows(text: str, delimiter: str) -> Iterator[Row]:
        if delimiter != " ":
            return split_rows(text, delimiter, source)
        spaced = split_rows(text.replace("\t", " "), " ", source)
        return (Row(row.line, [*filter(None, row.cells)]) for row in spaced)

    def fit(delimiter: str) -> tuple[int, int]:
        top: list[list[str]] = []
        with suppress(InputError):
            top.extend(row.cells for row in islice(rows(text.lstrip()[:100_000], delimiter), 200))
        split = [cells for cells in top if len(cells) > 1]
        return sum(min(2, sum(cell in ids for cell in cells)) for cells in split), len(split)

    delimiter = delimiter or max("\t;,| ", key=fit)
    split = rows(text, delimiter)
    if re.search(r"(?i)\.sif\b", source):  # a node, a kind of link, and any number of other nodes
        split = (Row(n, [cells[0], other]) for n, cells, *_ in split for other in cells[2:])
    table = _of_rows(split, ids, source, "line", _commented_headers(comments, delimiter))
    return replace(table, likely_decimal="." if delimiter in ", " else None)


def _commented_headers(text: str, delimiter: str) -> list[list[str]]:
    """NumPy's savetxt and SNAP put the column names in a comment. Others there are sentences."""
    found = []
    for line in reversed(_COMMENT.findall(text)):
        names = line.lstrip("#%").removeprefix(" columns:").strip()
        words = re.findall(r"[^\s,;|]+", names)
        if re.search(r"[\t,;|_\d]|^#\w|(?i:\bweight\b)", line) or named_ends(words):
            found += [names.split(delimiter), words]
    return [names for names in found if not any(map(is_number, names))]


def _without_comments(text: str, ids: Collection[str]) -> str:
    """Empty the lines that start with # or %. Where ids do too, a space must follow it."""
    starts = {name[:length] for name in ids if name and name[0] in "#%" for length in (1, 2)}

    def kept(line: re.Match[str]) -> str:
        start = line[0][: 2 if line[0][1:2] == " " and line[0][0] not in ids else 1]
        return line[0] if start in starts else ""

    return _COMMENT.sub(kept, text)


def _weight_among_attributes(attributes: re.Match[str]) -> str:
    weight = re.search(r"'weight': (?:np\.\w+\()?([^,)}]+)", attributes[0])
    return weight[1] if weight else "1"


def _of_rows(
    rows: Iterable[Row], ids: Ids, source: str, unit: str, commented: Sequence[list[str]] = ()
) -> Table:
    rows = (row for row in rows if any(map(str.strip, row.cells)))
    top, header = list(islice(rows, 200)), None
    if (position := _header_position(top[:TITLE_ROWS], ids)) is not None:
        (line, header, *_), *top = top[position:]
        log.info("%s: the column names are in %s %d", source, unit, line)
    widths = [len(row.cells) for row in top] or [2]
    width = max(2, mode(widths), min(3, max(widths)))
    header = header or next((names for names in commented if len(names) == width), None)
    names = [*map(tidy, header)] if header else [*map(str, range(width))]
    if {*widths} == {len(names) + 1} and all(row.cells[-1].strip() for row in top):
        names.insert(0, "")  # R names no column for its row numbers
    names = [n if n and n not in names[:at] else f"unnamed: {at}" for at, n in enumerate(names)]
    table, width = Table(source, {name: [] for name in names}, [], unit), len(names)
    columns = [*table.columns.values()]
    for line, cells, *_ in islice(chain(top, rows), MAX_CELLS // width + 1):
        if len(cells) != width:
            if "".join(cells[width:]).strip():
                raise InputError(
                    f"{source}, {unit} {line} has {len(cells)} cells, where a link has {width}: "
                    f"{listing(cells)}. Quote a cell that holds the separator."
                )
            cells = cells + [""] * width
        if cells != header:  # as in two files that were joined
            table.lines.append(line)
            for column, cell in zip(columns, cells, strict=False):
                # Millions of links share a few ids. A stored number cannot be interned.
                column.append(sys.intern(cell) if type(cell) is str else cell)
    _check_size(source, rows=len(table), columns=width)
    return table


def _header_position(top: list[Row], ids: Ids) -> int | None:
    """Return where the column names are: above any row that may be a link."""
    shapes = {re.sub(r"\d+", "0", name) for name in ids.names}
    unnamed = None
    for position, (_, cells, *_) in enumerate(top):
        filled = [*filter(None, map(tidy, cells))]
        if len(filled) < 2:
            continue
        if not cells[0].strip() and filled == [*map(str, range(len(filled)))]:
            return position  # pandas' own names, after its index
        if filled[0] in ids and filled[1] in ids and all(map(is_number, filled[2:])):
            break
        if named_ends(cells):
            return position
        if any(cell in ids or is_number(cell) for cell in filled):
            break
        if any(re.sub(r"\d+", "0", cell) in shapes for cell in filled):
            below = (cell for row in top[position + 1 :][:1] for cell in row.cells[: len(filled)])
            return position if any(map(is_number, below)) else unnamed
        unnamed = position if unnamed is None else unnamed
    return unnamed
