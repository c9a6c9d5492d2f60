"""Read a table with all that belongs to it: the last round's options, more labels, and links."""

import json
import logging
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from jointgraph.arrays import UNLABELED, Indices
from jointgraph.errors import InputError, did_you_mean
from jointgraph.features.column_kinds import choose_columns, id_column
from jointgraph.features.images import image_folder
from jointgraph.labeling.class_file import with_named_classes
from jointgraph.labeling.folder import LINKS, PREDICTIONS, SUMMARY, is_result
from jointgraph.labeling.journal import Entry, read_journal, replayed
from jointgraph.labeling.last_round import LastRound
from jointgraph.labeling.options import ATTRIBUTE, ROLES, Earlier, Job, Options
from jointgraph.tables.image_folder import IMAGE, LABEL
from jointgraph.tables.labels import LabeledTable, class_key, with_labels
from jointgraph.tables.links import table_links
from jointgraph.tables.more_labels import with_more_labels
from jointgraph.tables.own_columns import KEPT, is_fed_back, without_own_columns
from jointgraph.tables.read import read_table
from jointgraph.tables.stored import as_frame, table_from_frame
from jointgraph.tables.table import Table, listing, name_key, tidy

log = logging.getLogger(__name__)


def read_job(
    frame: Any,
    label: Any = None,
    *,
    links: Any = None,
    labels: Any = (),
    sheet: str | None = None,
    encoding: str | None = None,
    forget: bool = False,
    adds_label_column: bool = False,
    **keywords: Any,
) -> Job:
    """The keywords are `label_table`'s. `adds_label_column` is for a table that may have none."""
    options = Options.of(label, links=links, **keywords)
    if isinstance(frame, str | PathLike):
        source = _table_path(frame).absolute()
        journal = _journal_beside(source)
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
    if earlier and not forget:
        options = options.after(earlier.options, table)
    table = replace(table, decimal=options.decimal)
    plain = without_own_columns(table, name)
    plain = _with_label_column(plain, name, adds_label_column, is_fed_back(table.columns))
    if options.image:
        if options.image_folder:
            plain = replace(plain, folder=_kept_folder(Path(options.image_folder), table.folder))
        plain = replace(plain, folder=image_folder(plain, options.image))
        options = replace(options, image_folder=str(plain.folder))

    before = plain.columns[column := plain.find(name)]
    if journal and is_fed_back(table.columns):
        plain = replayed(plain, column, journal)
    if more := _listed_tables(labels):
        id = plain.find(options.id) if options.id else id_column(plain)
        files = [_label_table(each, name, encoding) for each in more]
        plain = with_more_labels(plain, column, files, id, options.unlabeled_marker)
        if not isinstance(source, Path):
            _write_labels(source, column, before, plain.columns[column])
    data, name_texts = with_labels(plain, name, options.unlabeled_marker, options.category), None
    _warn_of_rejected(data, before)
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
    paths = [_table_path(each) for each in more if isinstance(each, str | PathLike)]
    return Job(
        source, data, kinds, name_texts, options, earlier, last_round, links, groups, find, paths
    )


def _table_path(given: str | PathLike[str]) -> Path:
    return Path(given, PREDICTIONS) if is_result(Path(given)) else Path(given)


def _journal_beside(file: Path) -> list[Entry]:
    """Read it before the table: a review that saves meanwhile moves labels from it to there."""
    return read_journal(file.parent) if file.stem.startswith("predictions") else []


def _kept_folder(kept: Path, results: Path | None) -> Path:
    """If the pictures are gone from there, they have likely moved along with the results."""
    if kept.is_dir() or results is None:
        return kept
    return moved if (moved := results.parent / kept.name).is_dir() else results.parent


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


def _listed_tables(labels: Any) -> list[Any]:
    is_many = isinstance(labels, list | tuple) and not any(isinstance(e, dict) for e in labels)
    return [*labels] if is_many else [labels] * (labels is not None)


def _label_table(source: Any, label: str, encoding: str | None) -> Table:
    if not isinstance(source, str | PathLike):
        return without_own_columns(table_from_frame(as_frame(source)), label)
    journal = _journal_beside(path := _table_path(source))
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
