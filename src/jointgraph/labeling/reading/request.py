"""What one round works on: the record's rows and labels, read as the options say."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import repeat
from pathlib import Path
from typing import Any

import numpy as np

from jointgraph.arrays import UNLABELED, Indices, Mask
from jointgraph.classifiers.labels import group_numbers
from jointgraph.errors import InputError, did_you_mean
from jointgraph.features.column_kinds import ColumnKinds, choose_columns
from jointgraph.labeling.hints.reading import found_hints, read_hints
from jointgraph.labeling.hints.rules import settled
from jointgraph.labeling.hints.sources import Sources
from jointgraph.labeling.output.folder import FoundFiles
from jointgraph.labeling.reading.class_file import with_named_classes
from jointgraph.labeling.reading.label_notes import without_label_notes
from jointgraph.labeling.reading.options import Options
from jointgraph.labeling.reading.remembered import ROLES
from jointgraph.labeling.tuning.tuner import Tuner
from jointgraph.methods.hints.matrix import Hints
from jointgraph.project.classes import ClassList
from jointgraph.project.draws import AUDIT, Draw
from jointgraph.project.labeled import labeled_table
from jointgraph.project.record import CONFIRMED, SKIPPED, Record
from jointgraph.tables.label_cells import class_key
from jointgraph.tables.labels import LabeledTable
from jointgraph.tables.links import Links, table_links
from jointgraph.tables.table import Table, listing

log = logging.getLogger(__name__)

AUDIT_SHARE = 0.25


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
    class_list: ClassList
    name_texts: list[str] | None
    """For each class, its name and description in words."""
    links: Links | None
    groups: Indices | None
    find: int | None
    """The class to look for, once it has a label or a name."""
    earlier: Options | None
    """The last round's."""
    history: list[dict[str, Any]]
    draws: dict[int, Draw]
    """Why each row was labeled or skipped, in that order. Labels that came with a row have none."""
    arrivals: Indices
    """For each row, the round after which it came."""
    sources: Sources | None
    hints: Hints | None
    frame: Any = None
    """The data frame that was given, with any labels and rows that came from elsewhere."""
    inputs: Sequence[Any] = ()
    """No output may overwrite those that are files."""
    found: FoundFiles = field(default_factory=FoundFiles)
    tuner: Tuner = field(default_factory=Tuner)

    @property
    def audit_share(self) -> float:
        """It doubles for --accept, and while typical rows have shown only one class."""
        if self.options.audit is not None:
            return self.options.audit
        return AUDIT_SHARE * (2 if self.options.accept or len(self.data.classes) == 1 else 1)

    @cached_property
    def audited(self) -> Mask:
        rows = [row for row, draw in self.draws.items() if draw.reason == AUDIT]
        return np.isin(np.arange(len(self.keys)), rows)

    @property
    def table_name(self) -> str:
        return self.record.fact("name") or self.data.table.source


def request_of(record: Record, options: Options) -> RoundRequest:
    keys, folder = record.rows.keys, options.image_folder
    data, last_event = labeled_table(
        record,
        options.label,
        options.unlabeled_marker,
        options.category,
        options.multi_label,
        options.classes or (),
    )
    if data.syntax:
        options = _with_tags(options)
    table = replace(data.table, decimal=options.decimal, folder=Path(folder) if folder else None)
    data, name_texts = replace(data, table=table), None
    class_list = ClassList.of(record, data.label)
    if described := _named_classes(options.classes or {}, class_list, data):
        data, name_texts = with_named_classes(data, described)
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
    is_answered = (actions == SKIPPED) | (data.y != UNLABELED)
    draws = _of_rows(record.draws(data.label, last_event), keys, is_answered)
    edges = record.links if options.links else None
    is_new = not (earlier and earlier.find == options.find)
    kinds = without_label_notes(kinds, data, options, draws)
    found = [] if data.syntax else found_hints(kinds, data, options)
    kinds, rules = kinds.with_hints(found), options.rules and settled(options.rules, data.classes)
    options = replace(options, hint=options.hint + found, rules=rules)
    data, sources, hints = read_hints(data, kinds, options, earlier, class_list)
    find = options.find and (class_list.now(options.find, data.classes) or options.find)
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
        class_list,
        name_texts,
        table_links(edges, table, str(options.id)) if edges else None,
        _groups(table, options.group) if options.group else None,
        _class_to_find(data, find, is_new) if find else None,
        earlier,
        record.history(data.label),
        draws,
        np.array([*map(record.arrivals.get, keys, repeat(0))]),
        sources,
        hints,
    )


def _with_tags(options: Options) -> Options:
    if name := next(
        (n for n in ("balanced", "tune", "hint", "rules") if getattr(options, n)), None
    ):
        raise InputError(
            f"--{name} needs one class a row, and this table's rows have several labels: leave it "
            "out (--forget drops an earlier run's), or run with --no-multi-label."
        )
    return replace(
        options, multi_label=True, found_tags=options.found_tags or not options.multi_label
    )


def _of_rows(draws: dict[str, Draw], keys: list[str], is_answered: Mask) -> dict[int, Draw]:
    """A row whose label was taken back is in the pool again, unless it is an audit row."""
    rows = {key: row for row, key in enumerate(keys) if key in draws}
    found = ((rows[key], draw) for key, draw in draws.items() if key in rows)
    return {row: draw for row, draw in found if is_answered[row] or draw.reason == AUDIT}


def _named_classes(named: dict[str, str], changed: ClassList, data: LabeledTable) -> dict[str, str]:
    described = changed.described(named, data.classes)
    if gone := [name for name in named if name not in described]:
        log.info("Renamed, merged or deleted in the review page: %s", listing(gone))
    return described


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
    return group_numbers([class_key(cell)[:200] for cell in table.columns[table.find(column)]])
