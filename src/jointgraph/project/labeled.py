"""The record's table as it stands: the cells that were read, with the labels given since."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from jointgraph.project.classes import ClassList
from jointgraph.project.record import GIVEN, Event, Record
from jointgraph.tables.label_cells import class_key, label_cells
from jointgraph.tables.labels import LabeledTable, label_column, tag_syntax, with_labels
from jointgraph.tables.table import Table, name_key
from jointgraph.tables.tags import TagSyntax


def labeled_table(
    record: Record,
    label: str,
    marker: str | None,
    features: Sequence[str],
    multi_label: bool | None,
    named: Iterable[str],
) -> tuple[LabeledTable, int]:
    """Record any labels that are new, and return the table and how many events it shows.

    `features` are known not to reject labels, and `named` to be classes.
    """
    keys, table = record.rows
    table = _with_columns(table, record.label_columns)
    column = label_column(table, label)
    cells, verdicts = label_cells(
        table, column, [*map(table.find, features)], has_tags=bool(multi_label)
    )
    # Cells become labels when their column is first named, or a marker no longer is.
    known, empty = record.latest(column), ("", class_key(marker or ""))
    source = next(reversed(record.fact("tables", {})), "the table")
    new = (
        (k, c)
        for k, c in zip(keys, cells, strict=True)
        if k not in known and class_key(c) not in empty
    )
    record.add_events(column, [Event(key, cell, GIVEN, source) for key, cell in new])
    last_event = len(record.events)
    for other in (name for name in record.label_columns if name_key(name) != name_key(column)):
        table = relabeled(table, keys, other, record.latest(other, last_event))[0]
    table, cells = relabeled(table, keys, column, record.latest(column, last_event), cells)
    earlier = record.separator(column)
    syntax = tag_syntax(table, column, cells, multi_label, earlier, named)
    if syntax and syntax.separator != earlier and any(syntax.split(c)[1:] for c in {*cells}):
        record.set_separator(column, syntax.separator)
    return with_labels(table, column, cells, verdicts, marker, syntax), last_event


def relabeled(
    table: Table,
    keys: list[str],
    label: str,
    latest: Mapping[str, Event],
    read: list[str] | None = None,
) -> tuple[Table, list[str]]:
    """Return the table and its labels. A cell whose label is still as `read` stays as typed."""
    table = _with_columns(table, [label])
    cells = table.columns[column := table.find(label)].copy()
    labels = (read or label_cells(table, column, quiet=True)[0]).copy()
    for row, event in enumerate(map(latest.get, keys)):
        if event and event.label != labels[row]:
            cells[row] = labels[row] = event.label
    return replace(table, columns=table.columns | {column: cells}), labels


def _with_columns(table: Table, names: list[str]) -> Table:
    there = {*map(name_key, table.columns)}
    new = {name: [""] * len(table) for name in names if name_key(name) not in there}
    return replace(table, columns=table.columns | new)


def recorded_syntax(record: Record, column: str) -> TagSyntax | None:
    """Return how the last round read the column's tags, if it had any. Renamed ones stay known."""
    options = record.fact("options", {})
    if not (options.get("multi_label") and name_key(options["label"]) == name_key(column)):
        return None
    names = [change.old for change in ClassList.of(record, column).changes]
    names += options["classes"] or ()
    return TagSyntax.of(record.labels(column).values(), True, record.separator(column), names)
