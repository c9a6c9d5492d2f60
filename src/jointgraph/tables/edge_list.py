"""Find the two ends and the weight of each link in a user's edge list.

The rows' ids tell the separator and the header. Every line below the header counts as a link.
"""

import logging
import re
import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice, starmap
from os import PathLike
from pathlib import Path
from typing import Any

from jointgraph.errors import InputError, LimitError
from jointgraph.tables.delimited import split_rows, stated_delimiter
from jointgraph.tables.grid import TITLE_ROWS, Row
from jointgraph.tables.numbers import is_number
from jointgraph.tables.read import File, read_file
from jointgraph.tables.stored import read_json, read_parquet, table_from_frame
from jointgraph.tables.table import MAX_BYTES, MAX_CELLS, Table, listing, name_key, tidy
from jointgraph.tables.workbook import read_sheets

log = logging.getLogger(__name__)

MAX_LINKS = 5_000_000
SOURCE, TARGET, WEIGHT = ROLES = ("source", "target", "weight")

_NAMES = {
    SOURCE: re.compile(r"(source|src|from)(_?node)?(_?id)?"),
    TARGET: re.compile(r"(target|dst|dest|destination|to)(_?node)?(_?id)?"),
    WEIGHT: re.compile(r"((edge|link)_?)?weights?"),
}
_INDEX = re.compile(r"|unnamed: \d+|__index.*")
_COMMENT = re.compile(r"[#%](?<![^\r\n].)(?![,;|\t])[^\r\n]*")
_ATTRIBUTES = re.compile(r"\{(?:\}|'[^\r\n]*\})(?![^\r\n])")  # networkx's {'weight': 2}
_NAME_THEM = "Name the columns in a first row: source, target and, if there is one, weight."


def read_edge_list(given: Any, ids: Collection[str], encoding: str | None = None) -> Table:
    """Return the columns source, target and any weight of a file or a data frame."""
    if isinstance(given, Table):
        return given
    if hasattr(given, "iloc") and hasattr(given, "columns"):
        return _of_stored(table_from_frame(given, "The data frame of links", _check_size), ids)
    if not isinstance(given, str | PathLike):
        raise InputError(
            f"links takes a pandas data frame or a path, not {type(given).__name__}. Try "
            "pandas.DataFrame(pairs), or networkx.to_pandas_edgelist(graph)."
        )
    file = read_file(Path(given), encoding, _check_size)
    match file.format:
        case "workbook":
            return _of_rows(starmap(Row, enumerate(_sheet(file), 1)), ids, file.source, "row")
        case "parquet":
            return _of_stored(read_parquet(file.content, file.source, _check_size), ids)
        case "json":
            return _of_stored(read_json(file.text, file.source, _check_size), ids)
    return _of_text(file.text, ids, file.source)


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
    grids = read_sheets(file.content, file.source, None, lambda top: any(map(_names_ends, top)))
    if len(titles := [*grids]) > 1:
        raise InputError(
            f"{file.source} has several sheets that could hold the links: {listing(titles)}. "
            "Name the columns source and target in just one, or save it as a file of its own."
        )
    return grids[titles[0]] if titles else []


def _of_text(text: str, ids: Collection[str], source: str) -> Table:
    delimiter, text = stated_delimiter(text)
    header, text = _commented_header(text), _without_comments(text, ids)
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
        return sum(min(2, sum(tidy(cell) in ids for cell in cells)) for cells in split), len(split)

    delimiter = delimiter or max("\t;,| ", key=fit)
    table = _of_rows(chain(header, rows(text, delimiter)), ids, source, "line")
    return replace(table, likely_decimal="." if delimiter in ", " else None)


def _commented_header(text: str) -> list[Row]:
    """NumPy's savetxt and SNAP put the column names in a comment."""
    lines = enumerate(text[:10_000].splitlines(), 1)
    rows = (Row(n, re.findall(r"[^\s,;|]+", line[1:])) for n, line in lines if _COMMENT.match(line))
    return [row for row in rows if _names_ends(row.cells[:2])][:1]


def _without_comments(text: str, ids: Collection[str]) -> str:
    """Empty the lines that start with # or %. Where ids do too, a space must follow it."""
    starts = {name[:length] for name in ids if name[0] in "#%" for length in (1, 2)}

    def kept(line: re.Match[str]) -> str:
        start = line[0][: 2 if line[0][1:2] == " " and line[0][0] not in ids else 1]
        return line[0] if start in starts else ""

    return _COMMENT.sub(kept, text)


def _weight_among_attributes(attributes: re.Match[str]) -> str:
    weight = re.search(r"'weight': (?:np\.\w+\()?([^,)}]+)", attributes[0])
    return weight[1] if weight else "1"


def _of_rows(rows: Iterable[Row], ids: Collection[str], source: str, unit: str) -> Table:
    rows = (row for row in rows if any(map(str.strip, row.cells)))
    top = list(islice(rows, 200))
    header: list[str] = []
    if (position := _header_position(top[:TITLE_ROWS], ids)) is None:
        places = dict(zip(ROLES, range(3), strict=True))
        width = len(places)
        _refuse_row_numbers([row.cells for row in top], ids, source)
    else:
        (line, header, *_), *top = top[position:]
        log.info("%s: the column names are in %s %d", source, unit, line)
        places, width = _places(header, [row.cells for row in top], ids, source), len(header)
    table = Table(source, {role: [] for role in places}, [], unit)
    columns = [(table.columns[role], place) for role, place in places.items()]
    for line, cells, *_ in chain(top, rows):
        if len(cells) != width:
            if "".join(cells[width:]).strip():
                raise InputError(
                    f"{source}, {unit} {line} has {len(cells)} cells, where a link has {width}: "
                    f"{listing(cells)}. Quote a cell that holds the separator. {_NAME_THEM}"
                )
            cells = cells + [""] * width
        if cells != header:  # as in two files that were joined
            table.lines.append(line)
            for column, place in columns:
                # Millions of links share a few ids. A stored number cannot be interned.
                column.append(sys.intern(cell) if type(cell := cells[place]) is str else cell)
    _check_size(source, rows=len(table))
    if not len(table):
        raise InputError(f"{source} holds no links. It needs a line with two ids for each.")
    return table


def _refuse_row_numbers(top: list[list[str]], ids: Collection[str], source: str) -> None:
    """Three unnamed columns may be two ends and a weight, or a row number and two ends."""
    firsts = [cells[0].strip() for cells in top]
    counts = any(firsts == [*map(str, range(start, start + len(top)))] for start in (0, 1))
    if counts and len(top) > 3 and all(tidy("".join(cells[2:])) in ids for cells in top):
        raise InputError(
            f"{source}: the first column counts the lines, so it may be row numbers and not the "
            f"links' sources. Leave row numbers out, as with pandas' index=False. {_NAME_THEM}"
        )


def _header_position(top: list[Row], ids: Collection[str]) -> int | None:
    """Return where the column names are: above any row that may be a link."""
    shapes = {re.sub(r"\d+", "0", name) for name in ids}
    unnamed = None
    for position, (_, cells, *_) in enumerate(top):
        filled = [*filter(None, map(tidy, cells))]
        if len(filled) < 2:
            continue
        are_numbers = all(map(is_number, filled[2:]))
        if not cells[0].strip() and filled == [*map(str, range(len(filled)))]:
            return position  # pandas' own names, after its index
        if filled[0] in ids and filled[1] in ids and are_numbers:
            break
        if _names_ends(cells):
            return position
        if any(re.sub(r"\d+", "0", cell) in shapes or is_number(cell) for cell in filled):
            break
        unnamed = position if unnamed is None else unnamed
    return unnamed


def _of_stored(table: Table, ids: Collection[str]) -> Table:
    header, columns = [*table.columns], [*table.columns.values()]
    if sum(name in ids for name in header[:2]) == 2 and not (
        header[:2] == ["0", "1"] or _names_ends(header)
    ):
        raise InputError(
            f"{table.source}: the column names {listing(header[:2])} are ids, so the first link "
            "was taken for a header. Read the file with header=None, or give its path."
        )
    top = [*map(list, islice(zip(*columns, strict=True), 200))]
    places = _places(header, top, ids, table.source)
    return replace(table, columns={role: columns[place] for role, place in places.items()})


def _named(header: list[str], role: str) -> list[int]:
    return [place for place, name in enumerate(header) if _NAMES[role].fullmatch(name_key(name))]


def _names_ends(header: list[str]) -> bool:
    return len(_named(header, SOURCE)) == len(_named(header, TARGET)) == 1


def _places(
    header: list[str], top: list[list[str]], ids: Collection[str], source: str
) -> dict[str, int]:
    """Tell the roles' columns by their names, or else the ends as the two that hold ids."""
    weights = _named(header, WEIGHT)
    ends = [n for n, name in enumerate(header) if not _INDEX.fullmatch(name_key(name))]
    if [header[place] for place in ends] == ["0", "1", "2"]:
        weights = ends[2:]
    others = ends = [place for place in ends if place not in weights]
    if _names_ends(header):
        ends = _named(header, SOURCE) + _named(header, TARGET)
    elif len(ends) > 2:
        known = {n: sum(tidy("".join(row[n : n + 1])) in ids for row in top) for n in ends}
        ends = [place for place in ends if known[place] > max(known.values()) / 4]
    if len(ends) != 2 or len(weights) > 1:
        raise InputError(
            f"{source} has the columns {listing(header)}, which do not show a link's two ends "
            f"and its weight. {_NAME_THEM}"
        )
    if unused := [header[place] for place in others if place not in ends]:
        hint = "" if weights else ". A weight needs the name 'weight'"
        log.info("%s: these columns are not used: %s%s", source, listing(unused), hint)
    return dict(zip(ROLES, ends + weights, strict=False))
