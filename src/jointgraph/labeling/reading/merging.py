"""Gather a table's labels: its own, those of a review's journal, and those of --labels."""

import logging
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from jointgraph.arrays import UNLABELED
from jointgraph.features.column_kinds import id_column
from jointgraph.labeling.journal import Entry, journal_beside, replayed
from jointgraph.labeling.output.folder import table_path
from jointgraph.labeling.reading.options import Options
from jointgraph.tables.labels import LabeledTable, with_labels
from jointgraph.tables.more_labels import with_more_labels
from jointgraph.tables.own_columns import KEPT, without_own_columns
from jointgraph.tables.read import read_table
from jointgraph.tables.stored import as_frame, table_from_frame
from jointgraph.tables.table import Table, listing, tidy

log = logging.getLogger(__name__)


def with_all_labels(
    source: Any,
    table: Table,
    options: Options,
    journal: list[Entry],
    more: list[Any],
    encoding: str | None,
) -> LabeledTable:
    """If the `source` of the table is a data frame, the labels of `more` go into it too."""
    before = table.columns[column := table.find(options.label)]
    if journal:
        table = replayed(table, column, journal)
    if more:
        id = id_column(table, options.id)
        files = [_label_table(each, options.label, encoding) for each in more]
        table = with_more_labels(table, column, files, id, options.unlabeled_marker)
        if not isinstance(source, Path):
            _write_labels(source, column, before, table.columns[column])
    data = with_labels(table, options.label, options.unlabeled_marker, options.category)
    _warn_of_rejected(data, before)
    return data


def _label_table(source: Any, label: str, encoding: str | None) -> Table:
    if not isinstance(source, str | PathLike):
        return without_own_columns(table_from_frame(as_frame(source)), label)
    journal = journal_beside(path := table_path(source))
    table = read_table(path, expected=[label], encoding=encoding)
    # By its path, since two rounds' workbooks have one name.
    table = replace(without_own_columns(table, label), source=str(path))
    return replayed(table, table.find(label), journal) if journal else table


def _write_labels(frame: Any, column: str, before: list[str], after: list[str]) -> None:
    """Put merged labels into our copy of the data frame, in the type of its own."""
    name = {tidy(str(each)).removesuffix(KEPT): each for each in frame.columns[::-1]}.get(
        column, column
    )
    values = dict(zip(before, frame.get(name, before), strict=True))
    frame[name] = [values.get(cell, cell) for cell in after]


def _warn_of_rejected(data: LabeledTable, before: list[str]) -> None:
    cells = data.table.columns[data.label]
    unlabeled = np.flatnonzero(data.y == UNLABELED).tolist() if data.verdicts else []
    if lost := [row for row in unlabeled if cells[row] not in ("", before[row])]:
        log.warning(
            "%d of the new labels do not count, since %s rejects their rows; the first is in %s",
            len(lost),
            listing([*data.verdicts]),
            data.table.where(lost[0]),
        )
