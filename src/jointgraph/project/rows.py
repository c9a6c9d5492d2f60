"""Take a file's rows into the record."""

import logging
from dataclasses import replace
from math import isnan

from jointgraph.errors import InputError
from jointgraph.project.damage import is_damaged
from jointgraph.project.keys import completed
from jointgraph.project.matching import Comparison
from jointgraph.project.record import Record
from jointgraph.project.returned import ReturnedFile
from jointgraph.tables.numbers import read_numbers, readings
from jointgraph.tables.own_columns import keys_shown, row_column, without_own_columns
from jointgraph.tables.table import StoredNumber, Table, fold, listing, name_key

log = logging.getLogger(__name__)


def start_rows(
    record: Record, file: Table, label: str, source: str, marker: str | None
) -> ReturnedFile:
    """Give a record that has no rows those of the file, under the keys that it shows."""
    table = without_own_columns(file, label)
    record.set_rows(keys := completed(keys_shown(file), table, label), table, is_file=True)
    return ReturnedFile(record, Comparison(record, file, None), [*keys], source, marker)


def replace_rows(record: Record, compared: Comparison, label: str, lasting: set[str]) -> list[str]:
    """Take the file for the table, and return its keys. Of other rows, the `lasting` ones stay."""
    keys, file = _keys(compared, label), _without_damage(compared)
    there = set(keys)
    kept = [row for row, key in enumerate(compared.keys) if key in lasting and key not in there]
    ours = {name_key(name): cells for name, cells in compared.table.columns.items()}
    columns = (
        {
            name: cells
            + [ours[key][row] if (key := name_key(name)) in ours else "" for row in kept]
            for name, cells in file.columns.items()
        }
        if kept
        else file.columns
    )
    record.set_rows(
        keys + [compared.keys[row] for row in kept], replace(file, columns=columns), not kept
    )
    added = {*record.fact("added", [])}
    if labeled := [row for row in kept if compared.keys[row] not in added]:
        log.warning(
            "%d rows that are not in %s stay, at the end, since their labels are not from that "
            "file; the first was in %s. To drop them, empty their labels in predictions.csv",
            len(labeled),
            file.source,
            compared.table.where(labeled[0]),
        )
    return keys


def add_rows(record: Record, compared: Comparison, label: str, takes_cells: bool) -> list[str]:
    """Append the new lines, and return the file's keys. With `takes_cells`, change the others."""
    keys, ours = _keys(compared, label), compared.table
    new = [line for line, row in enumerate(compared.rows) if row is None]
    if not (new or takes_cells):
        return keys
    file = _in_our_decimals(_without_damage(compared), ours)
    theirs = {name_key(name): name for name in file.columns}
    if not compared.names and not compared.is_export:
        raise InputError(
            f"{file.source} has none of the project's columns: {listing([*ours.columns], 30)}. "
            "Name its columns alike."
        )
    if new and (
        missing := [
            n for n in ours.columns if name_key(n) not in theirs.keys() | compared.label_columns
        ]
    ):
        log.warning(
            "%s lacks these columns, so its new rows are empty there: %s",
            file.source,
            listing(missing),
        )
    columns = {name: cells + [""] * len(new) for name, cells in ours.columns.items()}
    known = {
        *map(name_key, columns),
        row_column(ours) * compared.is_export,
        *compared.label_columns,
    }
    if takes_cells:
        columns |= {theirs[n]: [""] * (len(ours) + len(new)) for n in theirs if n not in known}
    rows, changed = compared.rows.copy(), set()
    for row, line in enumerate(new, len(ours)):
        rows[line] = row
    for name, cells in columns.items():
        holds_labels = name_key(name) in compared.label_columns
        # An export's labels may be damaged, so they come in only as events.
        if name_key(name) in theirs and not (holds_labels and compared.is_export):
            given = file.columns[theirs[name_key(name)]]
            for line in range(len(file)) if takes_cells and not holds_labels else new:
                if cells[row := rows[line] or 0] != given[line]:
                    cells[row] = given[line]
                    changed.add(row)
    record.set_facts(added=record.fact("added", []) + [keys[line] for line in new])
    record.set_rows(compared.keys + [keys[line] for line in new], replace(ours, columns=columns))
    changes = sum(row < len(ours) for row in changed)
    log.info("%s: new rows: %d; changed rows: %d", file.source, len(new), changes)
    return keys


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
        is_edit = (
            fold(ours) == fold(theirs) and theirs not in ("TRUE", "FALSE") and not compared.numbers
        )
        if is_damaged(ours, theirs) and not is_edit:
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
