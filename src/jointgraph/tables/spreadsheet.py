"""Write CSV files in which no cell can become a formula."""

import csv
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from jointgraph.files import atomic

_FORMULA_START = re.compile(r"\s*[=+\-@＝＋－＠]")
_FORMULA_AMONG = re.compile(rf"\x00(?!-[0-9.]++\x00){_FORMULA_START.pattern}")
_SIGNED_NUMBER = re.compile(r"\s*[+-][$€£]?[\d.,\s]*([eE][+-]?\d+)?[%€]?")


def spreadsheet_safe(cell: str) -> str:
    """Put an apostrophe before a cell that a spreadsheet would evaluate. Numbers stay as typed."""
    if _FORMULA_START.match(cell) and not _SIGNED_NUMBER.fullmatch(cell):
        return "'" + cell
    return cell


def undo_spreadsheet_safe(cell: str) -> str:
    if cell.startswith("'") and spreadsheet_safe(cell[1:]) == cell:
        return cell[1:]
    return cell


def write_csv(path: str | Path, columns: Mapping[str, Sequence[str]]) -> None:
    """Write the columns as UTF-8 with commas, whole or not at all."""
    write_parts(path, [*columns], [columns])


def write_parts(
    path: str | Path, names: Sequence[str], parts: Iterable[Mapping[str, Sequence[str]]]
) -> None:
    """A part may lack some columns, which are empty in its rows."""
    with atomic(path) as partial, partial.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(spreadsheet_safe, names))
        for part in parts:
            empty = [""] * len(next(iter(part.values()), ()))
            writer.writerows(zip(*(_safe_cells(part.get(n, empty)) for n in names), strict=True))


def _safe_cells(cells: Sequence[str]) -> Iterable[str]:
    """Most columns have no cell that starts like a formula, which one search shows."""
    joined = "\0".join(["", *cells, ""])
    may_have = joined.count("\0") > len(cells) + 1 or _FORMULA_AMONG.search(joined)
    return map(spreadsheet_safe, cells) if may_have else cells
