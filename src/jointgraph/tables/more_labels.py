"""Merge the labels of other files into a table, by id or by row number."""

import logging
import re
from collections.abc import Sequence
from dataclasses import replace

from jointgraph.errors import InputError
from jointgraph.tables.dates import is_date
from jointgraph.tables.labels import class_key, label_cells, unwrapped
from jointgraph.tables.numbers import readings
from jointgraph.tables.own_columns import is_own
from jointgraph.tables.table import Table, fold, name_key, shorten

log = logging.getLogger(__name__)

_ROW_NAMES = ("row", "row_number", "jointgraph_row")
COMPARED = 200
"""Characters of a cell. A workbook shortens long ones."""


def row_column(table: Table) -> str:
    """Return a name for row numbers that the table does not use itself."""
    taken = {*map(name_key, table.columns)}
    return next((name for name in _ROW_NAMES if name not in taken), _ROW_NAMES[-1])


def with_more_labels(
    table: Table, label: str, files: Sequence[Table], id: str | None, marker: str | None
) -> Table:
    """A file's label replaces the table's. Where files disagree, the row stays as it was."""
    votes: dict[int, dict[str, str]] = {}
    names: dict[str, str] = {}
    for file in files:
        cells = label_cells(file, file.find(label))[0]
        filled = [
            n for n, c in enumerate(cells) if class_key(c) not in ("", class_key(marker or ""))
        ]
        if not filled:
            log.warning("%s has no label in its column %r", file.source, label)
        for at, row in zip(filled, _rows(table, label, file, filled, id), strict=True):
            key = class_key(cells[at])
            votes.setdefault(row, {})[key] = f"{shorten(cells[at], 40)!r} in {file.where(at)}"
            names.setdefault(key, cells[at])
    old, merged = unwrapped(table, label), table.columns[label].copy()
    disputed, changed = [], []
    for row, given in sorted(votes.items()):
        if len(given) > 1:
            disputed.append(f"{table.where(row)} is {' but '.join(given.values())}")
            continue
        ((key, where),) = given.items()
        if class_key(old[row]) not in ("", key, class_key(marker or "")):
            changed.append(f"{table.where(row)} was {shorten(old[row], 40)!r} and is {where}")
        merged[row] = names[key]
    for message, rows in {
        "The files disagree on %d rows, which are left as they were: %s": disputed,
        "%d of the table's labels are replaced: %s": changed,
    }.items():
        if rows:
            log.warning(message, len(rows), "; ".join(rows[:20]))
    log.info("Labels merged from other files: %d", len(votes) - len(disputed))
    return replace(table, columns=table.columns | {label: merged})


def _rows(table: Table, label: str, file: Table, filled: list[int], id: str | None) -> list[int]:
    """Return the table's row for each of the file's `filled` rows."""
    theirs = {name_key(name): name for name in file.columns if not is_own(name)}
    shared = {n: theirs[name_key(n)] for n in table.columns if name_key(n) in theirs and n != label}

    def differences(rows: list[int]) -> list[str]:
        pairs = (
            (name, table.columns[name][row], file.columns[shared[name]][at], row, at)
            for at, row in zip(filled, rows, strict=True)
            for name in shared
        )
        found = {
            at: f"{file.where(at)} has {shorten(cell, 40)!r} in the column {name!r}, but the row "
            f"that it labels has {shorten(ours, 40)!r} ({table.where(row)})"
            for name, ours, cell, row, at in pairs
            if not _are_alike(ours, cell)
        }
        return [*found.values()]

    if id in shared:
        rows = _looked_up(table, table.columns[id], file, shared[id], filled)
        if len(found := differences(rows)) > len(rows) / 2:
            log.warning("%s. Most of its rows differ so: is it of another table?", found[0])
        return rows
    if row_column(table) in theirs:
        numbers = [str(row + 1) for row in range(len(table))]
        rows = _looked_up(table, numbers, file, theirs[row_column(table)], filled)
    elif len(file) == len(table) and shared:
        rows = filled
    else:
        raise InputError(
            f"{file.source} does not say which rows of {table.source} it labels. Give it a column "
            f"of ids that both have, and name it with --id. Or give it a column "
            f"{row_column(table)!r}, in which 1 is the first row under the header."
        )
    if found := differences(rows):
        raise InputError(
            f"{found[0]}. Use the table in the order that the file was made from, or match the "
            "rows by --id. If only that cell was edited, delete its column from the file."
        )
    if filled and not shared:
        log.warning(
            "%s has no column to check its row numbers by. They are taken to count from 1, in the "
            "present order of %s",
            file.source,
            table.source,
        )
    return rows


def _looked_up(
    table: Table, ids: list[str], file: Table, column: str, filled: list[int]
) -> list[int]:
    places: dict[str, list[int]] = {}
    exact: dict[str, list[int]] = {}
    for row, cell in enumerate(ids):
        exact.setdefault(cell, []).append(row)
        places.setdefault(class_key(cell), []).append(row)
    rows = []
    for at in filled:
        cell = file.columns[column][at]
        found = (exact.get(cell) or places.get(class_key(cell), [])) if cell.strip() else []
        if len(found) != 1:
            raise InputError(
                f"{file.where(at)}: {shorten(cell, 40)!r} in the column {column!r} names "
                f"{len(found) or 'no'} rows of {table.source}. Correct it, or empty its label."
            )
        rows += found
    return rows


def _are_alike(ours: str, theirs: str) -> bool:
    """Allow for what a spreadsheet does to a cell."""
    if len({fold(shorten(cell, 10 * COMPARED))[:COMPARED] for cell in (ours, theirs)}) == 1:
        return True
    if is_date(ours) and is_date(theirs):
        first, second = ({int(n) % 100 for n in re.findall(r"\d+", c)} for c in (ours, theirs))
        return first <= second or second <= first  # a month may be a word, and a time be dropped
    return bool({*readings(ours)} & {*readings(theirs)} - {None})
