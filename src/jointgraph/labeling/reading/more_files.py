"""--add and --labels: more rows, and more labels."""

import logging
import os
import re
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from typing import Any

from jointgraph.errors import InputError
from jointgraph.features.image_files import file_state, image_folder, picture_of
from jointgraph.labeling.output.folder import project_folder, source_name
from jointgraph.labeling.reading.edits import merge_files, open_record
from jointgraph.labeling.reading.options import Options
from jointgraph.labeling.reading.target import as_file, take_copy
from jointgraph.project.matching import Comparison, OtherRowsError
from jointgraph.project.merging import Merger
from jointgraph.project.record import Record
from jointgraph.project.returned import ReturnedFile
from jointgraph.project.rows import add_rows
from jointgraph.project.sources import Copy, FirstTable
from jointgraph.tables.image_folder import IMAGE, LABEL
from jointgraph.tables.label_cells import class_key
from jointgraph.tables.labels import marker_of
from jointgraph.tables.numbers import is_number
from jointgraph.tables.own_columns import row_column
from jointgraph.tables.read import read_table
from jointgraph.tables.stored import as_frame, table_from_frame
from jointgraph.tables.table import Table, is_label_name, name_key, shorten

log = logging.getLogger(__name__)

_ANYWHERE = {"yes", "no", "true", "false", "y", "n"}
_GUESS = re.compile(r"(?i)pred|guess|suggest|model|runner")


def add_file(record: Record, given: Any, options: Options) -> None:
    if not _is_file(given) and (other := _project(given, options)):
        take_copy(
            record, other, source_name(Path(given)), options, takes_cells=True, is_whole=False
        )
        return
    file, source = _read(given, [*record.rows.table.columns], options)
    file = _beside_our_pictures(file, options) if options.image else file
    compared, marker = Comparison(record, file, options.id), marker_in(file, options, record)
    try:
        compared.match_rows(is_whole=False)
    except InputError as error:
        raise InputError(
            f"{error} If these are new rows, give them ids of their own. To rewrite rows whole, "
            "name them by row_key."
        ) from None
    matched = add_rows(record, compared, options.label, takes_cells=True)
    merge_files(record, [FirstTable(*matched, source, marker)], options)


def merge_label_files(record: Record, options: Options) -> None:
    if files := [_matched(record, each, options) for each in options.labels]:
        Merger(record, options.label, [*(options.classes or ())], options.category).merge(files)


def _matched(record: Record, given: Any, options: Options) -> ReturnedFile:
    if other := _project(given, options):
        file, source = as_file(other, str(given)), source_name(Path(given))
    else:
        file, source = _read(given, [options.label], options)
    compared = _compared(record, _with_label_column(record, file, options), options)
    keys = [None if row is None else compared.keys[row] for row in compared.rows]
    matched = record, compared, keys, source, marker_in(compared.plain_file, options, record)
    returned = Copy(*matched, other) if other else ReturnedFile(*matched)
    if not any(cells := returned.cells(options.label, options.category, quiet=False)):
        log.warning("%s has no label in its column %r", file.source, options.label)
    if (line := next((n for n, cell in enumerate(cells) if cell and not keys[n]), None)) is None:
        if any(cells) and not (compared.names or compared.is_export):
            log.warning(
                "%s has no column to check its row numbers by. They are taken to count from 1, in "
                "the order of the project's rows",
                file.source,
            )
        return returned
    number, way_out = row_column(compared.table), "Correct it, or empty its label."
    if compared.id:
        column, cell = compared.id, compared.shared.theirs[compared.id][line]
    elif compared.numbers and not compared.names:
        column, cell = number, compared.numbers[line]
    elif compared.names:
        raise InputError(
            f"{file.where(line)} shows no one row of the project. If the file is of this table, "
            "match its rows by --id, or delete any column whose cells were edited. To bring in "
            "new rows, use --add."
        )
    else:
        raise InputError(
            f"{file.source} does not say which rows it labels. Give it the column row_key of "
            "predictions.csv, or a column of ids that both have, and name that with --id. Or give "
            f"it a column {number!r}, in which 1 is the first row under the header."
        )
    raise InputError(
        f"{file.where(line)}: {shorten(cell, 40)!r} in the column {column!r} names no rows of "
        f"the project, or several. {way_out} To bring in new rows, use --add."
    )


def marker_in(file: Table, options: Options, record: Record | None) -> str | None:
    """Return what means unlabeled in a file. The project may have settled that already."""
    if options.unlabeled_marker is not None:
        return options.unlabeled_marker
    known = [*record.labels(options.label).values()] if record else []
    earlier = record.fact("options", {}).get("unlabeled_marker") if record else None
    return marker_of(file, options.label, known, earlier)


def _with_label_column(record: Record, file: Table, options: Options) -> Table:
    """A file without the label column may have it under another name. Its classes show which."""
    if name_key(options.label) in map(name_key, file.columns):
        return file
    classes = {*map(class_key, [*record.labels(options.label).values(), *(options.classes or ())])}
    found = []
    for name in Comparison(record, file, options.id).new_columns:
        cells = [class_key(cell.strip("[]'\"")) for cell in file.columns[name] if cell.strip()]
        known, values = classes.intersection(cells), {*cells}
        # Any column may hold small numbers, or yes and no.
        is_telling = any(not is_number(each) and each not in _ANYWHERE for each in known)
        is_like = known and 2 * len(known) >= min(len(classes), len(values))
        if is_like and (is_label_name(name) or (is_telling and not _GUESS.search(name))):
            found += [name] * (len(values) <= max(2 * len(classes), len(cells) / 2))
    found = [*filter(is_label_name, found)] or found
    if len(found) != 1:
        return file
    log.info(
        "%s: the column %r holds the classes, and is taken for the labels", file.source, *found
    )
    names = {found[0]: options.label}
    return replace(file, columns={names.get(n, n): cells for n, cells in file.columns.items()})


def _compared(record: Record, file: Table, options: Options) -> Comparison:
    """A labeling tool's ids may be its own. The cells then show the rows, if they show them all."""
    try:
        (compared := Comparison(record, file, options.id)).match_labels()
    except OtherRowsError:
        if compared.is_export or compared.is_workbook or not compared.id:
            raise
        cells = {n: c for n, c in file.columns.items() if name_key(n) != name_key(compared.id)}
        (compared := Comparison(record, replace(file, columns=cells), options.id)).match_labels()
        if None in compared.rows:
            raise
        log.warning("%s: its ids lead to other rows, so it is matched by its cells", file.source)
    return compared


def _is_file(given: Any) -> bool:
    return isinstance(given, str | os.PathLike) and Path(given).is_file()


def _project(given: Any, options: Options) -> Record | None:
    home = project_folder(Path(given)) if isinstance(given, str | os.PathLike) else None
    return (
        open_record(home, Options.of(label=options.label, encoding=options.encoding))[0]
        if home
        else None
    )


def _read(given: Any, expected: list[str], options: Options) -> tuple[Table, str]:
    """Return the table, and its name in the record."""
    if not isinstance(given, str | os.PathLike):
        file = table_from_frame(as_frame(given))
        return file, f"a data frame, {sha256(ascii(file.columns).encode()).hexdigest()[:12]}"
    path = Path(given)
    file = read_table(path, expected=expected, encoding=options.encoding, decimal=options.decimal)
    if path.is_dir():
        names = {IMAGE: options.image or IMAGE, LABEL: options.label}
        file = replace(
            file, columns={names.get(name, name): cells for name, cells in file.columns.items()}
        )
    # By its path, since two rounds' workbooks have one name.
    return replace(file, source=str(path)), source_name(path)


def _beside_our_pictures(file: Table, options: Options) -> Table:
    """Make the file's paths start where the project's do, unless they already lead to pictures."""
    if name_key(str(options.image)) not in map(name_key, file.columns):
        return file
    column, ours = file.find(str(options.image)), Path(options.image_folder or "")
    theirs = image_folder(file, column)

    def moved(cell: str) -> str:
        if isinstance(path := picture_of(theirs, cell), bytes):
            return cell
        is_found = file_state(path) and theirs != ours and not Path(cell).is_absolute()
        return Path(os.path.relpath(path, ours)).as_posix() if is_found else cell

    return replace(file, columns=file.columns | {column: [*map(moved, file.columns[column])]})
