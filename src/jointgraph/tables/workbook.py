"""Read one sheet of a workbook: xlsx, xlsb, xls or ods."""

import logging
import zlib
from collections.abc import Callable, Sequence
from io import BytesIO
from itertools import chain, starmap
from typing import Any
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from jointgraph.errors import InputError, LimitError, did_you_mean
from jointgraph.tables.grid import TITLE_ROWS, Row, names_found, table_from_rows
from jointgraph.tables.sheet_xml import Span, ods_spans, xlsx_as_typed, xlsx_top
from jointgraph.tables.stored import as_cell
from jointgraph.tables.table import Table, check_size, fold, listing

log = logging.getLogger(__name__)

Grid = list[list[str]]


def read_sheets(
    content: bytes, source: str, sheet: str | None, fit: Callable[[Grid], int]
) -> dict[str, Grid]:
    """Return the named sheet, or else the visible ones whose top rows `fit` best, by title."""
    grids, refusals = {}, {}
    try:
        archive = ZipFile(BytesIO(content)) if content.startswith(b"PK") else None
        check_size(source, size=sum(part.file_size for part in archive.filelist) if archive else 0)
        spans = [*ods_spans(archive, source)] if archive else []
        book = CalamineWorkbook.from_filelike(BytesIO(content))
        for title in _titles(book, sheet, source):
            try:
                grids[title] = _grid(book, archive, title, source, spans)
            except LimitError as error:
                assert archive
                refusals[error] = fit(xlsx_top(archive, title, TITLE_ROWS))
    except (CalamineError, BadZipFile, zlib.error, SyntaxError, LookupError, OSError) as error:
        raise InputError(
            f"{source} is cut off, damaged, locked by a password or not a workbook ({error}). "
            "Save it again as xlsx or CSV."
        ) from None
    found = {title: fit(grid[:TITLE_ROWS]) for title, grid in grids.items() if grid}
    for refusal, its_fit in refusals.items():
        if its_fit >= max(found.values(), default=0):
            raise refusal
        log.warning("%s That sheet is left out", refusal)
    fitting = {title: grids[title] for title in found if found[title] == max(found.values())}
    if len(found) > 1 == len(fitting):
        log.info("%s: reading the sheet %r", source, *fitting)
    return fitting


def read_workbook(content: bytes, source: str, sheet: str | None, expected: Sequence[str]) -> Table:
    grids = read_sheets(content, source, sheet, lambda top: names_found(chain(*top), expected))
    if len(grids) > 1:
        raise InputError(
            f"{source} has several sheets that could be meant: {listing([*grids], 30)}. "
            "Choose one with --sheet."
        )
    rows = starmap(Row, enumerate(chain(*grids.values()), 1))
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


def _grid(book: Any, archive: ZipFile | None, title: str, source: str, spans: list[Span]) -> Grid:
    where = f"{source}, sheet {title!r}"
    typed = dict(xlsx_as_typed(archive, title, where)) if archive else {}
    if any(cell.startswith("=") for cell in typed.values()):
        log.warning("%s: formulas with no stored result are read as text", where)
    sheet = book.get_sheet_by_name(title)
    values = sheet.to_python(skip_empty_area=False)
    # A cell that calamine loses may lie beyond the last one that it keeps.
    height, width = map(max, zip((len(values), len(values and values[0])), *typed, strict=True))
    grid = [[*map(as_cell, row), *[""] * (width - len(row))] for row in values]
    grid += [[""] * width for _ in range(height - len(grid))]
    for (row, column), cell in typed.items():
        grid[row - 1][column - 1] = cell
    merged = [Span(title, top, left, end[0]) for (top, left), end in sheet.merged_cell_ranges or []]
    _fill_down(grid, [span for span in merged + spans if span.sheet == title], where)
    return grid


def _fill_down(grid: Grid, merged: list[Span], where: str) -> None:
    """A cell that is merged down stands for all of its rows, and is stored in the first alone."""
    filled = 0
    for _, top, column, bottom in merged:
        for row in grid[top + 1 : bottom + 1]:
            if column < len(row) and not row[column] and any(row):
                row[column] = grid[top][column]
                filled += bool(row[column])
    if filled:
        log.info("%s: merged cells count in each of their rows (further cells: %d)", where, filled)
