"""Read a table with all that belongs to it: the last round's options, more labels, and links."""

import json
import logging
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from jointgraph.arrays import Indices
from jointgraph.errors import InputError, did_you_mean
from jointgraph.features.column_kinds import choose_columns
from jointgraph.features.images import image_folder
from jointgraph.labeling.journal import journal_beside
from jointgraph.labeling.output.folder import LINKS, SUMMARY, table_path
from jointgraph.labeling.reading.class_file import with_named_classes
from jointgraph.labeling.reading.last_round import LastRound
from jointgraph.labeling.reading.merging import with_all_labels
from jointgraph.labeling.reading.options import Options
from jointgraph.labeling.reading.request import ATTRIBUTE, ROLES, Earlier, RoundRequest, after
from jointgraph.tables.image_folder import IMAGE, LABEL
from jointgraph.tables.labels import LabeledTable, class_key
from jointgraph.tables.links import table_links
from jointgraph.tables.own_columns import is_fed_back, without_own_columns
from jointgraph.tables.read import read_table
from jointgraph.tables.stored import as_frame, table_from_frame
from jointgraph.tables.table import Table, listing, name_key

log = logging.getLogger(__name__)


def read_request(frame: Any, adds_label_column: bool = False, **keywords: Any) -> RoundRequest:
    """The keywords are `label_table`'s. `adds_label_column` is for a table that may have none."""
    options = Options.of(**keywords)
    links, more, sheet, encoding = options.links, options.labels, options.sheet, options.encoding
    if not isinstance(links, str | None):
        options = replace(options, links=LINKS)
    if isinstance(frame, str | PathLike):
        source = table_path(frame).absolute()
        journal = journal_beside(source)
        if source.is_dir():
            options = replace(options, label=options.label or LABEL, image=options.image or IMAGE)
        expected = [*filter(None, [options.label]), *options.text]
        table = read_table(
            source, sheet=sheet, expected=expected, decimal=options.decimal, encoding=encoding
        )
    else:
        source, journal = as_frame(frame).copy(), []
        table = table_from_frame(source)
    earlier = _earlier(source, table.source) if is_fed_back(table.columns) else None
    default = LABEL if adds_label_column else ""
    name = options.label or (earlier.options.label if earlier else default)
    options = replace(options, label=name)
    if earlier and not options.forget:
        options = after(options, earlier.options, table)
    table = replace(table, decimal=options.decimal)
    plain = without_own_columns(table, name)
    plain = _with_label_column(plain, name, adds_label_column, is_fed_back(table.columns))
    if options.image:
        plain = _with_image_folder(plain, options.image, options.image_folder)
        options = replace(options, image_folder=str(plain.folder))
    journal = journal if is_fed_back(table.columns) else []
    data, name_texts = with_all_labels(source, plain, options, journal, more, encoding), None
    last_round = LastRound.of(table, data, bool(earlier and earlier.by_priority))
    if earlier and name_key(earlier.options.label) == name_key(name):
        last_round.warn_of_changes(data, earlier.counts)
    if options.classes:
        data, name_texts = with_named_classes(data, options.classes)
    kinds = choose_columns(
        data.table,
        data.label,
        **{role: getattr(options, role) for role in (*ROLES, "id", "group", "image")},
        has_links=bool(options.links),
        verdicts=data.verdicts,
    )
    if options.links:
        given = _kept_links(source, options.links) if links is None else links
        links = table_links(given, data.table, options.id, encoding)
    # The next round's table may be sorted, and must ignore the same columns.
    options = replace(options, ignore=options.ignore + kinds.counting_up)
    groups = _groups(data.table, options.group) if options.group else None
    is_new = not (earlier and earlier.options.find == options.find)
    find = _class_to_find(data, options.find, is_new) if options.find else None
    paths = [table_path(each) for each in more if isinstance(each, str | PathLike)]
    return RoundRequest(
        source, data, kinds, name_texts, options, earlier, last_round, links, groups, find, paths
    )


def _with_image_folder(table: Table, column: str, kept: str | None) -> Table:
    """Pictures that are gone from the `kept` folder have likely moved along with the results."""
    if kept:
        beside = (
            [table.folder.parent / Path(kept).name, table.folder.parent] if table.folder else []
        )
        table = replace(table, folder=next(filter(Path.is_dir, [Path(kept), *beside]), None))
    return replace(table, folder=image_folder(table, column))


def _with_label_column(table: Table, label: str, may_add: bool, is_fed_back: bool) -> Table:
    if name_key(label) in map(name_key, table.columns) and label:
        return table
    close = did_you_mean(label, table.columns)
    if may_add:
        log.log(logging.WARNING if close else logging.INFO, "The column %r is new.%s", label, close)
        return replace(table, columns=table.columns | {label: [""] * len(table)})
    fault = (
        f"{table.source} has no column {label!r}."
        if label
        else "Name the label column with --label."
    )
    if not is_fed_back:
        close += " To start on a table that has no label column yet, use `jointgraph review`."
    raise InputError(f"{fault} Its columns are: {listing([*table.columns], 30)}.{close}")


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


def _kept_links(source: Any, name: str) -> Any:
    if name != LINKS:
        return Path(name)
    if isinstance(source, Path):
        return source.parent / LINKS
    import pandas as pd

    return pd.DataFrame(json.loads(source.attrs[ATTRIBUTE]["links"]))


def _earlier(source: Any, name: str) -> Earlier | None:
    if isinstance(source, Path):
        earlier, missing = Earlier.beside(source), f"no {SUMMARY} lies beside it"
    else:
        remembered, missing = source.attrs.get(ATTRIBUTE), "it has lost its attrs"
        earlier = Earlier.of(remembered) if remembered else None
    if earlier is None:
        log.warning(
            "%s comes from an earlier run, but %s, so that run's options are not known. "
            "Give them again, above all any --ignore",
            name,
            missing,
        )
    return earlier
