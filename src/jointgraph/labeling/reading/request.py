"""What one round works on: the record's rows and labels, read as the options say."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from jointgraph.arrays import Indices, Mask
from jointgraph.errors import InputError, did_you_mean
from jointgraph.features.column_kinds import ColumnKinds, choose_columns
from jointgraph.labeling.output.folder import FoundFiles
from jointgraph.labeling.reading.class_file import with_named_classes
from jointgraph.labeling.reading.options import Options
from jointgraph.labeling.reading.remembered import ROLES
from jointgraph.project.labeled import labeled_table
from jointgraph.project.record import CONFIRMED, SKIPPED, Record
from jointgraph.tables.labels import LabeledTable, class_key
from jointgraph.tables.links import Links, table_links
from jointgraph.tables.table import Table, listing

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class RoundRequest:
    record: Record
    options: Options
    keys: list[str]
    data: LabeledTable
    last_event: int
    """The labels are as this many of the record's events left them."""
    skipped: Mask
    confirmed: Mask
    kinds: ColumnKinds
    name_texts: list[str] | None
    """For each class, its name and description in words."""
    links: Links | None
    groups: Indices | None
    find: int | None
    """The class to look for, once it has a label or a name."""
    earlier: Options | None
    """The last round's."""
    history: list[dict[str, Any]]
    by_priority: bool
    frame: Any = None
    """The data frame that was given, with any labels and rows that came from elsewhere."""
    inputs: Sequence[Any] = ()
    """No output may overwrite those that are files."""
    found: FoundFiles = field(default_factory=FoundFiles)

    @property
    def table_name(self) -> str:
        return self.record.fact("name") or self.data.table.source


def request_of(record: Record, options: Options) -> RoundRequest:
    keys, folder = record.rows.keys, options.image_folder
    data, last_event = labeled_table(
        record, options.label, options.unlabeled_marker, options.category
    )
    table = replace(data.table, decimal=options.decimal, folder=Path(folder) if folder else None)
    data, name_texts = replace(data, table=table), None
    if options.classes:
        data, name_texts = with_named_classes(data, options.classes)
    kinds = choose_columns(
        table,
        data.label,
        **{role: getattr(options, role) for role in (*ROLES, "id", "group", "image")},
        has_links=bool(options.links),
        verdicts=data.verdicts,
    )
    stored, latest = record.fact("options"), record.latest(data.label, last_event)
    earlier = replace(Options.of(), **stored) if stored else None
    actions = np.array([latest[key].action if key in latest else "" for key in keys])
    is_new = not (earlier and earlier.find == options.find)
    return RoundRequest(
        record,
        # The next round's table may be sorted, and must ignore the same columns.
        replace(options, ignore=options.ignore + kinds.counting_up),
        keys,
        data,
        last_event,
        actions == SKIPPED,
        actions == CONFIRMED,
        kinds,
        name_texts,
        table_links(record.links, table, options.id) if options.links else None,
        _groups(table, options.group) if options.group else None,
        _class_to_find(data, options.find, is_new) if options.find else None,
        earlier,
        record.history(data.label),
        record.is_by_priority(data.label),
    )


def _class_to_find(data: LabeledTable, name: str, is_new: bool) -> int | None:
    keys = [*map(class_key, data.classes)]
    if class_key(name) in keys:
        return keys.index(class_key(name))
    fault = f"No row has the label {name!r}, which --find names.{did_you_mean(name, data.classes)}"
    if is_new and len(keys) > 1:
        raise InputError(
            f"{fault} The classes are: {listing(data.classes, 30)}. Label one row first."
        )
    log.warning("%s Until one has, the rows are ranked as usual", fault)
    return None


def _groups(table: Table, column: str) -> Indices:
    """Number the groups. A row that names none is a group of its own."""
    cells = zip(map(class_key, table.columns[table.find(column)]), table.ranks(), strict=True)
    return np.unique([cell[:200] or f" {rank}" for cell, rank in cells], return_inverse=True)[1]
