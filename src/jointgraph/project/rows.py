"""Take a file's rows into the record."""

import logging
from dataclasses import replace
from math import isnan
from typing import Any

import numpy as np

from jointgraph.errors import InputError
from jointgraph.project.damage import TRUTHS, is_damaged
from jointgraph.project.keys import completed
from jointgraph.project.matching import Comparison
from jointgraph.project.record import Record
from jointgraph.tables.numbers import read_numbers, readings
from jointgraph.tables.own_columns import keys_shown, without_own_columns
from jointgraph.tables.table import StoredNumber, Table, fold, listing, name_key

log = logging.getLogger(__name__)

Matched = tuple[Record, Comparison, list[str | None]]
"""A file with the key of each line's row: the first arguments of a `ReturnedFile`."""


def start_rows(record: Record, file: Table, label: str) -> Matched:
    """Give a record that has no rows those of the file, under the keys that it shows."""
    table = without_own_columns(file, label)
    record.set_rows(keys := completed(keys_shown(file), table, label), table, is_file=True)
    if record.last_round:  # a frame's, which has its rows apart
        known = {*keys_shown(file), *record.guesses(label), *record.latest(label)}
        record.add_arrivals(key for key in keys if key not in known)
    return record, Comparison(record, file, None), [*keys]


def replace_rows(record: Record, compared: Comparison, label: str, lasting: set[str]) -> Matched:
    """Take the file for the table. Of the rows that it lacks, the `lasting` ones stay."""
    keys, file = _keys(compared, label), _without_damage(compared)
    lacking = lasting - {*keys}
    kept = [row for row, key in enumerate(compared.keys) if key in lacking]
    whole = _stacked(file, compared.table.of_rows(np.array(kept, int))) if kept else file
    record.set_rows(keys + [compared.keys[row] for row in kept], whole, is_file=not kept)
    record.add_arrivals(key for key, row in zip(keys, compared.rows, strict=True) if row is None)
    added = {*record.fact("added", [])}
    if labeled := [row for row in kept if compared.keys[row] not in added]:
        log.warning(
            "%d rows that are not in %s stay, at the end, since their labels are not from that "
            "file; the first was in %s. To drop them, empty their labels in predictions.csv",
            len(labeled),
            file.source,
            compared.table.where(labeled[0]),
        )
    return record, compared, [*keys]


def add_rows(record: Record, compared: Comparison, label: str, takes_cells: bool) -> Matched:
    """Append the file's new lines. With `takes_cells`, its other cells and columns count too."""
    if not (compared.names or compared.is_export):
        raise InputError(
            f"{compared.file.source} has none of the project's columns: "
            f"{listing(compared.content, 30)}. Name its columns alike."
        )
    keys: list[Any] = _keys(compared, label)
    new = [line for line, row in enumerate(compared.rows) if row is None]
    for line in new:
        if not any(cells[line].strip() for cells in compared.shared.theirs.values()):
            keys[line] = None  # a note under the table is no row
    if not ((new := [line for line in new if keys[line]]) or takes_cells):
        return record, compared, keys
    file = _in_our_decimals(_without_damage(compared), compared.table)
    if new and (missing := [name for name in compared.content if name not in compared.names]):
        message = "%s lacks these columns, so its new rows are empty there: %s"
        log.warning(message, file.source, listing(missing))
    ours, changed = _with_cells(compared, file) if takes_cells else (compared.table, 0)
    appended = file.of_rows(np.array(new, int))
    if compared.is_export:  # its labels may be damaged, so they come in only as events
        cells = {
            n: c for n, c in appended.columns.items() if name_key(n) not in compared.label_columns
        }
        appended = replace(appended, columns=cells)
    record.set_facts(added=record.fact("added", []) + [keys[line] for line in new])
    record.set_rows(compared.keys + [keys[line] for line in new], _stacked(ours, appended))
    record.add_arrivals(keys[line] for line in new)
    log.info("%s: new rows: %d; changed rows: %d", file.source, len(new), changed)
    return record, compared, keys


def _with_cells(compared: Comparison, file: Table) -> tuple[Table, int]:
    """Return our table with the file's cells in the rows that it names, and how many change."""
    ours, changed = compared.table, set()
    columns = ours.columns | {name: [""] * len(ours) for name in compared.new_columns}
    theirs = {name_key(name): cells for name, cells in file.columns.items()}
    for name in [*compared.names, *compared.new_columns]:
        columns[name] = cells = columns[name].copy()
        for row, cell in zip(compared.rows, theirs[name_key(name)], strict=True):
            if row is not None and cells[row] != cell:
                cells[row] = cell
                changed.add(row)
    return replace(ours, columns=columns), len(changed)


def _stacked(top: Table, bottom: Table) -> Table:
    """Return the rows of both, in the columns of the first."""
    below, empty = {name_key(n): cells for n, cells in bottom.columns.items()}, [""] * len(bottom)
    columns = {
        name: cells + below.get(name_key(name), empty) for name, cells in top.columns.items()
    }
    return replace(top, columns=columns)


def _keys(compared: Comparison, label: str) -> list[str]:
    """A new row keeps a key that another copy of the project gave it."""
    taken = set(compared.keys)
    lines = zip(compared.rows, keys_shown(compared.file), strict=True)
    keys = [own * (own not in taken) if row is None else compared.keys[row] for row, own in lines]
    return completed(keys, compared.plain_file, label, taken)


def _without_damage(compared: Comparison) -> Table:
    """Return the file with our own cells where an export has come back with them rewritten."""
    file = compared.plain_file
    if not compared.is_export:
        return file
    spelled = {name_key(name): name for name in file.columns}
    columns = {name: cells.copy() for name, cells in file.columns.items()}
    for name, line, ours, theirs in compared.differences():
        is_recased = (
            fold(ours) == fold(theirs) and theirs not in TRUTHS and not compared.is_workbook
        )
        if is_damaged(ours, theirs, compared.is_narrow) and not is_recased:
            columns[spelled[name_key(name)]][line] = ours
    return replace(file, columns=columns)


def _in_our_decimals(file: Table, ours: Table) -> Table:
    """Settle numbers such as 1,234 by their own file, whose decimal mark may not be the table's."""
    columns = file.columns.copy()
    for name, cells in columns.items() if file.likely_decimal != ours.likely_decimal else ():
        unclear = [None not in (both := readings(cell)) and len({*both}) > 1 for cell in cells]
        if any(unclear):
            lines = zip(cells, read_numbers(file, name, quiet=True).tolist(), unclear, strict=True)
            columns[name] = [
                StoredNumber(v) if is_so and not isnan(v) else c for c, v, is_so in lines
            ]
    return replace(file, columns=columns)
