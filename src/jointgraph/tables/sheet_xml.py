"""Read in a workbook's XML what calamine loses, and refuse a sheet that it could not hold."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial, reduce
from itertools import takewhile
from typing import Any, NamedTuple
from xml.etree import ElementTree
from zipfile import ZipFile

from jointgraph.errors import LimitError
from jointgraph.tables.table import MAX_BYTES

Place = tuple[int, int]
"""A row and a column, from 1."""
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


class Span(NamedTuple):
    """A merged cell. Rows and columns count from 0."""

    sheet: str
    top: int
    column: int
    bottom: int


def xlsx_as_typed(archive: ZipFile, title: str, where: str) -> Iterator[tuple[Place, str]]:
    """Yield the cells that calamine loses: 7 shown as 007, errors, formulas with no result."""
    find, corner = partial(_find, archive), (0, 0)
    formats = {f.get("numFmtId"): f.get("formatCode") for f in find("styles.xml", ".//{*}numFmt")}
    shown = [formats.get(xf.get("numFmtId"), "") for xf in find("styles.xml", "{*}cellXfs/*")]
    for place, cell in _xlsx_cells(archive, title):
        corner = _farther(corner, place, where)
        value, kind = cell.findtext("{*}v", ""), cell.get("t", "n")
        zeros = shown[int(cell.get("s", 0))] if shown else ""
        if kind == "n" and not value and (formula := cell.findtext("{*}f")):
            yield place, f"={formula}"
        elif kind == "e":
            yield place, value
        elif kind == "n" and value.lstrip("-").isdigit() and re.fullmatch("0+", zeros):
            yield place, value.zfill(len(zeros))


def xlsx_top(archive: ZipFile, title: str, rows: int) -> list[list[str]]:
    """Return the filled cells of a sheet's first rows, however large it is."""
    shared, top = _find(archive, "sharedStrings.xml", "*"), defaultdict(list)
    for (row, _), cell in takewhile(lambda each: each[0][0] <= rows, _xlsx_cells(archive, title)):
        holder = shared[int(cell.findtext("{*}v"))] if cell.get("t") == "s" else cell
        top[row].append("".join(holder.itertext()))
    return [*top.values()]


def _xlsx_cells(archive: ZipFile, title: str) -> Iterator[tuple[Place, Any]]:
    parts = {
        to.get("Id"): to.get("Target") for to in _find(archive, "_rels/workbook.xml.rels", "*")
    }
    for sheet in _find(archive, "workbook.xml", "{*}sheets/*"):
        if sheet.get("name") != title:
            continue
        part = next(parts[value] for key, value in sheet.items() if key.endswith("}id"))
        for _, cell in ElementTree.iterparse(archive.open("xl/" + part.removeprefix("/xl/"))):
            if at := len(cell) and re.fullmatch(r"([A-Z]+)(\d+)", cell.get("r", "")):
                yield (int(at[2]), reduce(lambda n, c: 26 * n + ord(c) - 64, at[1], 0)), cell
                cell.clear()


def _find(archive: ZipFile, part: str, path: str) -> list[Any]:
    is_there = (name := f"xl/{part}") in archive.namelist()
    return ElementTree.parse(archive.open(name)).findall(path) if is_there else []


def ods_spans(archive: ZipFile, source: str) -> Iterator[Span]:
    """Yield the merged cells of all sheets, and check their sizes: calamine reads all at once."""
    if "content.xml" not in archive.namelist():
        return

    def count(element: Any, what: str) -> int:
        value = element.get(f"{_ODS}number-{what}", "")
        return int(value) if value.isdecimal() else 1

    sheet, top, corner = "", 0, (0, 0)
    for event, element in ElementTree.iterparse(archive.open("content.xml"), ("start", "end")):
        if (event, element.tag) == ("start", f"{_ODS}table"):
            sheet, top, corner = element.get(f"{_ODS}name", ""), 0, (0, 0)
        if (event, element.tag) == ("end", f"{_ODS}table-row"):
            below, column = top + count(element, "rows-repeated"), 0
            for cell in element:
                if (rows := count(cell, "rows-spanned")) > 1:
                    yield Span(sheet, top, column, top + rows - 1)
                column += count(cell, "columns-repeated")
                if len(cell) or any(key.endswith("}value-type") for key in cell.attrib):
                    corner = _farther(corner, (below, column), f"{source}, sheet {sheet!r}")
            top = below
            element.clear()


def _farther(corner: Place, cell: Place, where: str) -> Place:
    """Extend the rectangle of filled cells. calamine takes 32 bytes for each place in it."""
    rows, columns = map(max, corner, cell)
    if 32 * rows * columns > MAX_BYTES:
        raise LimitError(
            f"{where} is past the limit of {MAX_BYTES // 32:,} cells: it reaches row {rows:,} and "
            f"column {columns:,}. Delete any stray cell out there, or save the table as CSV."
        )
    return rows, columns
