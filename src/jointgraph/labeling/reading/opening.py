"""Bring all that a command names into one record: a table or a project, more rows, more labels."""

import logging
import os
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from jointgraph.errors import InputError, did_you_mean
from jointgraph.features.image_files import image_folder, pictures_found
from jointgraph.labeling.output.folder import (
    LINKS,
    check_outputs,
    is_project,
    project_folder,
    source_name,
)
from jointgraph.labeling.reading.edits import merge_export
from jointgraph.labeling.reading.frames import ATTRIBUTE, coded_columns, frame_record, with_changes
from jointgraph.labeling.reading.more_files import add_file, marker_in, merge_label_files
from jointgraph.labeling.reading.options import SMALL_ENCODER, Options
from jointgraph.labeling.reading.remembered import after
from jointgraph.labeling.reading.request import RoundRequest, request_of
from jointgraph.labeling.reading.target import FRAME, Target
from jointgraph.labeling.tuning.tuner import Tuner
from jointgraph.project.matching import Comparison, OtherRowsError
from jointgraph.project.record import Record
from jointgraph.tables.image_folder import IMAGE, LABEL
from jointgraph.tables.links import edge_list
from jointgraph.tables.own_columns import is_fed_back, keys_shown
from jointgraph.tables.read import read_table
from jointgraph.tables.stored import as_frame, table_from_frame
from jointgraph.tables.table import Table, listing, name_key

log = logging.getLogger(__name__)


def read_request(
    source: Any, given: Options, out: Path | None = None, is_review: bool = False
) -> RoundRequest:
    """Read a path or a data frame. With `out`, go on with the project there. No file changes.

    A review adds a missing label column, and goes on with the options of `out`.
    """
    path = Path(source).absolute() if isinstance(source, str | os.PathLike) else None
    frame, home = None if path else as_frame(source).copy(), path and project_folder(path)
    inputs = [path, given.vectors, *given.labels, *given.add]
    if out:
        check_outputs(out, [*inputs, given.links], given.links is not None)
    target = Target.of(out, given, is_source=home)
    record: Record | None
    if home:
        record = target.record_in(home, given)
        file, earlier = record.rows.table, record.fact("options")
    else:
        if path and path.is_dir():
            given = replace(given, label=given.label or LABEL, image=given.image or IMAGE)
        file = _read(path, given) if path else table_from_frame(frame)
        record, earlier = _project_of(file, path, frame, given, target)
    if is_review and target.record and not earlier:
        earlier = target.record.fact("options")
    options = replace(given, label=given.label or (earlier or {}).get("label") or LABEL * is_review)
    if earlier and not given.forget:
        options = after(
            options, replace(Options.of(), **earlier), record.rows.table if record else file
        )
    if options.tune and not options.encoder:
        raise InputError(f"--tune trains an encoder. Name one, as in --encoder {SMALL_ENCODER}")
    if not (record or earlier) and options.unlabeled_marker is None:
        options = replace(options, unlabeled_marker=marker_in(file, options, target.record))
    if frame is not None:
        options = replace(options, category=options.category + coded_columns(frame, options))
    if record:
        record = target.joined(record, options)
    else:
        record = target.with_table(file, source_name(path) if path else FRAME, options, is_review)
    _add_label_column(record, options.label, is_review, is_new=not earlier)
    if options.image:
        folder = home or (path and (path if path.is_dir() else path.parent))
        options = replace(options, image_folder=_image_folder(record, options, folder))
    for each in given.add:
        add_file(record, each, options)
    merge_label_files(record, options)
    options = _with_links(record, options, is_named=given.links is not None)
    inputs.append(None if options.links == LINKS else options.links)
    if out:
        check_outputs(out, inputs, bool(options.links))
    tuner = Tuner(home, out, waits=not is_review)
    request = replace(request_of(record, options), inputs=inputs, found=target.found, tuner=tuner)
    if frame is None:
        return request
    return replace(request, frame=with_changes(frame, file, request.data.table))


def _read(path: Path, given: Options) -> Table:
    expected = [*filter(None, [given.label]), *given.text]
    return read_table(
        path, sheet=given.sheet, expected=expected, decimal=given.decimal, encoding=given.encoding
    )


def _project_of(
    file: Table, path: Path | None, frame: Any, given: Options, target: Target
) -> tuple[Record | None, dict[str, Any] | None]:
    """If the file is an export, merge it into its record. Return that, and the file's options."""
    if not (is_fed_back(file.columns) or any(keys_shown(file))):
        return None, None
    if frame is not None and ATTRIBUTE in frame.attrs:
        record = frame_record(frame, file, given)
        return record, record.fact("options")
    beside = target.record_in(path.parent, given) if path and is_project(path.parent) else None
    for record in filter(None, [beside, target.record] if path else []):
        compared = Comparison(record, file, given.id)
        if path and (compared.is_export or record is beside):
            try:
                merge_export(record, file, path, given)
                return record, record.fact("options")
            except OtherRowsError:
                if compared.is_export:
                    raise
    if not beside:
        log.warning(
            "%s comes from an earlier run, but %s, so that run's options are not known. Give them "
            "again, above all any --ignore",
            file.source,
            "its project is not beside it" if path else "it has lost its attrs",
        )
    return None, beside.fact("options") if beside else None


def _add_label_column(record: Record, label: str, may_add: bool, is_new: bool) -> None:
    table = record.rows.table
    columns = [*dict.fromkeys([*table.columns, *record.label_columns])]
    if not (label and name_key(label) in map(name_key, columns)):
        close = did_you_mean(label, columns)
        if not may_add:
            fault = f"{table.source} has no column {label!r}."
            start = " To start on a table that has no label column yet, use `jointgraph review`."
            raise InputError(
                f"{fault if label else 'Name the label column with --label.'} Its columns are: "
                f"{listing(columns, 30)}.{close}{start * is_new}"
            )
        log.log(logging.WARNING if close else logging.INFO, "The column %r is new.%s", label, close)
    record.add_label_column(label)


def _image_folder(record: Record, options: Options, beside: Path | None) -> str:
    """Pictures that are gone from the last round's folder have likely moved with the project."""
    table, column, kept = record.rows.table, str(options.image), options.image_folder
    if not kept:
        return str(image_folder(replace(table, folder=beside), column))
    moved = [beside.parent / Path(kept).name, beside.parent, beside] if beside else []
    folder = max([Path(kept), *moved, Path.cwd()], key=partial(pictures_found, table, column))
    if pictures_found(table, column, folder) > 1:
        return str(folder)
    raise InputError(
        f"The pictures of the column {column!r} are no longer in {kept}. Put that folder beside "
        "the project's, or run the command in it."
    )


def _with_links(record: Record, options: Options, is_named: bool) -> Options:
    """Read the links again if their file is still there. If not, the record has them."""
    if options.links is None:
        if options.link_columns:
            raise InputError("--link-columns names the columns of --links. Give that too.")
        return options
    is_file = isinstance(options.links, str)
    if is_named or (options.links != LINKS and Path(options.links).exists()) or not record.links:
        how = options.id, options.encoding, options.link_columns
        record.links = edge_list(options.links, record.rows.table, *how)
    return options if is_file else replace(options, links=LINKS)
