"""Open a folder's record, and merge into it what people have typed into the folder's exports."""

import logging
from pathlib import Path
from typing import Any

from jointgraph.errors import InputError
from jointgraph.labeling.output.folder import (
    NEXT_ROWS,
    PREDICTIONS,
    RECORD,
    FoundFiles,
    digests,
    source_name,
)
from jointgraph.labeling.reading.options import Options
from jointgraph.labeling.store.old_folder import from_folder
from jointgraph.project.matching import Comparison, OtherRowsError
from jointgraph.project.merging import Kind, Merger
from jointgraph.project.record import Record
from jointgraph.project.returned import ReturnedFile
from jointgraph.project.rows import add_rows
from jointgraph.tables.own_columns import KEY_PREFIX
from jointgraph.tables.read import read_table
from jointgraph.tables.table import Table, name_key

log = logging.getLogger(__name__)


def open_record(folder: Path, given: Options) -> tuple[Record, FoundFiles]:
    """Return a copy in memory. The folder does not change."""
    if (folder / RECORD).exists():
        record = Record.copy_of(folder / RECORD)
    else:
        record = from_folder(folder, given.label, given.encoding, given.decimal)
    return record, merge_edits(record, folder, given)


def merge_edits(record: Record, folder: Path, given: Options) -> FoundFiles:
    found, known = digests(folder), record.exports
    spent = {name for name in found if (name, found[name]) in known}
    options, edited = for_reading(record, given), {}
    named = _sources(given.labels)
    for name in (name for name in (PREDICTIONS, NEXT_ROWS) if name in found.keys() - spent):
        path = folder / name
        try:
            file = read_table(path, expected=[options.label], encoding=options.encoding)
            edited[name] = _take_export(record, file, path, options)
        except InputError as error:
            if name == PREDICTIONS and KEY_PREFIX.encode() in path.read_bytes():
                raise InputError(
                    f"{error} Mend {path}, or move it away to have it written again."
                ) from None
            log.warning("%s is not merged. %s", path, error)
    # A workbook that --labels names is merged with the other files that it names.
    now = [edited[n] for n in edited if n == PREDICTIONS or edited[n].source not in named]
    is_whole = merge_files(record, now, "export", options) and len(named) < 2
    for name, returned in edited.items():
        if not _has_more(returned, options) and is_whole:
            spent.add(name)
    return FoundFiles(found, {name for name, _ in known}, spent, {found[name] for name in edited})


def merge_export(record: Record, file: Table, path: Path, given: Options) -> None:
    """Merge an export that has come back under another name."""
    returned = _take_export(record, file, path, options := for_reading(record, given))
    merge_files(record, [returned], "export", options)
    _has_more(returned, options)


def for_reading(record: Record, given: Options) -> Options:
    """Return the options by which an export is read: the given ones, or else its round's."""
    stored = record.fact("options", {})
    names = ("label", "id", "unlabeled_marker", "category", "classes")
    kept = {name: getattr(given, name) or stored.get(name) for name in names}
    return Options.of(encoding=given.encoding, add=given.add, **kept)


def _take_export(record: Record, file: Table, path: Path, options: Options) -> ReturnedFile:
    """Add the rows that were appended to it. Its labels are still to be merged."""
    if name_key(options.label) in map(name_key, file.columns):
        record.add_label_column(options.label)
    compared = Comparison(record, file, options.id)
    if compared.numbers and (compared.is_export or path.name == NEXT_ROWS):
        compared.match_labels()
        if not compared.is_export and None in compared.rows:
            raise OtherRowsError(f"{file.source} has other rows than the project.")
    else:
        compared.match_rows(is_whole=True)
    keys = add_rows(record, compared, options.label, takes_cells=False)
    return ReturnedFile(record, compared, [*keys], source_name(path), options.unlabeled_marker)


def merge_files(
    record: Record, files: list[ReturnedFile], kind: Kind, options: Options, overrules: bool = True
) -> bool:
    """Merge each label column that they have. Return whether all their labels were taken."""
    results = []
    for column in record.label_columns:
        named = [*(options.classes or ())] if name_key(column) == name_key(options.label) else []
        if having := [file for file in files if file.has(column)]:
            merger = Merger(record, column, named, options.category)
            results.append(merger.merge(having, kind, overrules))
    return all(results)


def _has_more(returned: ReturnedFile, options: Options) -> bool:
    """Say how an export differs from the record beyond its labels. Return whether it may."""
    compared, source = returned.compared, returned.compared.file.source
    is_added = returned.source in _sources(options.add)
    if cells := 0 if is_added else returned.other_cells():
        log.warning(
            "%s: %d cells outside the label column differ from the project's, and are not taken, "
            "since a spreadsheet may have changed them. If they are your edits, give that file to "
            "--add",
            source,
            cells,
        )
    if returned.export is None or returned.export.number != returned.record.last_round:
        return True  # what else that round wrote is not known any more
    lost = len({*compared.keys} - {*returned.keys}), len(compared.content) - len(compared.names)
    if is_cut := any(lost) and not compared.numbers:
        log.warning(
            "%s lacks %d rows and %d columns of the project, which keeps them. To drop a column, "
            "use --ignore. To drop rows, run the first command again on a table without them",
            source,
            *lost,
        )
    if lines := returned.changed_guesses(returned.export.column):
        log.warning(
            "%d cells of predicted_label were changed; the first is in %s. They are no labels: "
            "type those into the column %r",
            len(lines),
            compared.file.where(lines[0]),
            options.label,
        )
    return bool(cells or is_cut or lines)


def _sources(given: list[Any]) -> set[str]:
    return {source_name(Path(each)) for each in given if isinstance(each, str | Path)}
