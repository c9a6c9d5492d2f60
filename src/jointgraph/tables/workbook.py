"""Read one sheet of an xlsx workbook."""

import logging
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape

from jointgraph.errors import InputError, did_you_mean
from jointgraph.tables.grid import table_from_rows
from jointgraph.tables.stored import as_cell
from jointgraph.tables.table import Row, Table, check_size, fold, listing, name_key

log = logging.getLogger(__name__)

_UNCALCULATED = re.compile(rb"</f>(<v ?/>|<v></v>|</c>)")
_DAMAGE = (zipfile.BadZipFile, zlib.error, KeyError, OSError, SyntaxError, TypeError, ValueError)


def read_workbook(path: Path, sheet: str | None, expected: Sequence[str]) -> Table:
    try:
        with zipfile.ZipFile(path) as archive:
            check_size(path.name, size=sum(member.file_size for member in archive.infolist()))
            sheets = (name for name in archive.namelist() if name.startswith("xl/worksheets/"))
            uncalculated = any(_UNCALCULATED.search(archive.read(name)) for name in sheets)
        with ExitStack() as stack, warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # of styles that it cannot keep

            def load(results: bool) -> Any:
                file = stack.enter_context(path.open("rb"))
                return openpyxl.load_workbook(file, read_only=True, data_only=results)

            chosen = _choose(load(results=True).worksheets, sheet, expected, path.name)
            formulas = load(results=False)[chosen.title] if uncalculated else None
            rows = _rectangular(_rows(chosen, formulas), path.name)
            return table_from_rows(rows, path.name, expected, "row")
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError(
            f"{path.name} is cut off, damaged or not an xlsx workbook ({error}). "
            "Save it again as xlsx or CSV."
        ) from None


def _choose(sheets: list[Any], name: str | None, expected: Sequence[str], source: str) -> Any:
    titles = [sheet.title for sheet in sheets]
    if name is not None:
        if fold(name) in map(fold, titles):
            return sheets[[*map(fold, titles)].index(fold(name))]
        if name.isdecimal() and 1 <= int(name) <= len(sheets):
            return sheets[int(name) - 1]
        raise InputError(
            f"{source} has no sheet {name!r}. Its sheets are: {listing(titles, 30)}."
            + did_you_mean(name, titles)
        )
    keys = {name_key(column) for column in expected}
    tops = {
        sheet: {name_key(cell) for row in islice(_rows(sheet), 30) for cell in row.cells}
        for sheet in sheets
        if sheet.sheet_state == "visible"
    }
    filled = [sheet for sheet, cells in tops.items() if cells]
    fitting = [sheet for sheet in filled if keys <= tops[sheet]] or filled or sheets[:1]
    if len(fitting) > 1:
        raise InputError(
            f"{source} has several sheets that could be meant: "
            f"{listing([sheet.title for sheet in fitting], 30)}. Choose one with --sheet."
        )
    if len(filled) > 1:
        log.info("%s: reading the sheet %r", source, fitting[0].title)
    return fitting[0]


def _rows(sheet: Any, formulas: Any = None) -> Iterator[Row]:
    """Yield the filled rows. A formula that no spreadsheet has calculated is taken as text."""
    warned = False
    for number, (stored, typed) in enumerate(zip_longest(_cells(sheet), _cells(formulas)), 1):
        cells = [_as_shown(cell) for cell in stored]
        for position, cell in enumerate(typed or ()):
            if cell.data_type == "f" and stored[position].data_type == "n" and not cells[position]:
                cells[position] = str(cell.value)
                if not warned:
                    log.warning(
                        "Formulas with no stored result, as in %s, are read as text",
                        cell.coordinate,
                    )
                warned = True
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield Row(number, cells)


def _cells(sheet: Any) -> Iterator[Any]:
    if sheet is not None:
        sheet.reset_dimensions()  # some programs state them wrongly
        yield from sheet.iter_rows()


def _as_shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, str):
        return unescape(value) if "_x00" in value else value
    # 007 is often the number 7 in the format 000.
    if type(value) is int and re.fullmatch("00+", cell.number_format or ""):
        return str(value).zfill(len(cell.number_format))
    return as_cell(value)


def _rectangular(rows: Iterator[Row], source: str) -> Iterator[Row]:
    """Pad the rows to one width: a sheet does not store the empty cells at a row's end."""
    kept: list[Row] = []
    width = 0
    for row in rows:
        kept.append(row)
        width = max(width, len(row.cells))
        check_size(source, rows=len(kept) - 30, columns=width)
    return (Row(row.line, row.cells + [""] * (width - len(row.cells))) for row in kept)
