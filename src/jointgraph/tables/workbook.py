"""Read one sheet of a workbook: xlsx, xlsb, xls or ods."""

import logging
import re
import zlib
from collections.abc import Iterator, Sequence
from functools import reduce
from io import BytesIO
from itertools import chain, starmap
from typing import Any
from xml.etree import ElementTree
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from jointgraph.errors import InputError, did_you_mean
from jointgraph.tables.grid import TITLE_ROWS, Row, names_found, table_from_rows
from jointgraph.tables.stored import as_cell
from jointgraph.tables.table import Table, check_size, fold, listing

log = logging.getLogger(__name__)


def read_sheets(
    content: bytes, source: str, sheet: str | None = None
) -> dict[str, list[list[str]]]:
    """Return the cells of the named sheet, or else of each visible one, by its title."""
    try:
        archive = ZipFile(BytesIO(content)) if content.startswith(b"PK") else None
        check_size(source, size=sum(part.file_size for part in archive.filelist) if archive else 0)
        book = CalamineWorkbook.from_filelike(BytesIO(content))
        return {
            title: _grid(book, archive, title, source) for title in _titles(book, sheet, source)
        }
    except (CalamineError, BadZipFile, zlib.error, SyntaxError, LookupError, OSError) as error:
        raise InputError(
            f"{source} is cut off, damaged, locked by a password or not a workbook ({error}). "
            "Save it again as xlsx or CSV."
        ) from None


def read_workbook(content: bytes, source: str, sheet: str | None, expected: Sequence[str]) -> Table:
    grids = read_sheets(content, source, sheet)
    found = {t: names_found(chain(*g[:TITLE_ROWS]), expected) for t, g in grids.items() if g}
    fitting = [title for title in found if found[title] == max(found.values())]
    if len(fitting) > 1:
        raise InputError(
            f"{source} has several sheets that could be meant: {listing(fitting, 30)}. "
            "Choose one with --sheet."
        )
    if len(found) > 1:
        log.info("%s: reading the sheet %r", source, fitting[0])
    rows = starmap(Row, enumerate(grids[fitting[0]] if fitting else [], 1))
    return table_from_rows(rows, source, expected, "row")


def _titles(book: CalamineWorkbook, name: str | None, source: str) -> list[str]:
    """Return the sheet that has this name or number, or else the visible sheets."""
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if name is None:
        return [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    titles = [sheet.name for sheet in sheets]
    known = {str(n): title for n, title in enumerate(titles, 1)} | {fold(t): t for t in titles}
    if fold(name) not in known:
        raise InputError(
            f"{source} has no sheet {name!r}. Its sheets are: {listing(titles, 30)}."
            + did_you_mean(name, titles)
        )
    return [known[fold(name)]]


def _grid(book: Any, archive: ZipFile | None, title: str, source: str) -> list[list[str]]:
    where = f"{source}, sheet {title!r}"
    typed = dict(_as_typed(archive, title, where)) if archive else {}
    if any(cell.startswith("=") for cell in typed.values()):
        log.warning("%s: formulas with no stored result are read as text", where)
    values = book.get_sheet_by_name(title).to_python(skip_empty_area=False)
    # A cell that calamine loses may lie beyond the last one that it keeps.
    height, width = map(max, zip((len(values), len(values and values[0])), *typed, strict=True))
    grid = [[*map(as_cell, row), *[""] * (width - len(row))] for row in values]
    grid += [[""] * width for _ in range(height - len(grid))]
    for (row, column), cell in typed.items():
        grid[row - 1][column - 1] = cell
    return grid


def _as_typed(archive: ZipFile, title: str, where: str) -> Iterator[tuple[tuple[int, int], str]]:
    """Yield the xlsx cells that calamine loses: 7 shown as 007, errors, formulas with no result."""

    def find(part: str, path: str) -> list[Any]:
        is_there = (name := f"xl/{part}") in archive.namelist()
        return ElementTree.parse(archive.open(name)).findall(path) if is_there else []

    formats = {f.get("numFmtId"): f.get("formatCode") for f in find("styles.xml", ".//{*}numFmt")}
    shown = [formats.get(xf.get("numFmtId"), "") for xf in find("styles.xml", "{*}cellXfs/*")]
    parts = {link.get("Id"): link.get("Target") for link in find("_rels/workbook.xml.rels", "*")}
    for sheet in find("workbook.xml", "{*}sheets/*"):
        if sheet.get("name") != title:
            continue
        part = next(parts[value] for key, value in sheet.items() if key.endswith("}id"))
        for _, cell in ElementTree.iterparse(archive.open("xl/" + part.removeprefix("/xl/"))):
            if at := len(cell) and re.fullmatch(r"([A-Z]+)(\d+)", cell.get("r", "")):
                place = int(at[2]), reduce(lambda n, letter: 26 * n + ord(letter) - 64, at[1], 0)
                check_size(where, size=32 * place[0] * place[1])  # calamine holds the rectangle
                value, kind = cell.findtext("{*}v", ""), cell.get("t", "n")
                zeros = shown[int(cell.get("s", 0))] if shown else ""
                if kind == "n" and not value and (formula := cell.findtext("{*}f")):
                    yield place, f"={formula}"
                elif kind == "e":
                    yield place, value
                elif kind == "n" and value.lstrip("-").isdigit() and re.fullmatch("0+", zeros):
                    yield place, value.zfill(len(zeros))
                cell.clear()
