"""Open a folder's record, and merge into it what people have typed into the folder's exports."""

import logging
from collections.abc import Sequence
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
from jointgraph.project.merging import Merger
from jointgraph.project.record import Record
from jointgraph.project.returned import ReturnedFile
from jointgraph.project.rows import add_rows
from jointgraph.project.sources import Export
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
    record.set_facts(opened_from=source_name(folder))
    _warn_of_other_formats(folder, given)
    return record, merge_edits(record, folder, given)


def _warn_of_other_formats(folder: Path, given: Options) -> None:
    """A spreadsheet may have saved an export in its own format, beside the one that it opened."""
    last = folder / RECORD if (folder / RECORD).exists() else folder / PREDICTIONS
    named = _sources([*given.labels, *given.add])
    for name in PREDICTIONS, NEXT_ROWS:
        for path in (folder / name).with_suffix(".xlsx"), (folder / name).with_suffix(".ods"):
            is_new = path.exists() and path.stat().st_mtime > last.stat().st_mtime
            if is_new and path.name != name and source_name(path) not in named:
                log.warning("%s is no export. To merge its labels, give it to --labels", path)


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
    is_whole = merge_files(record, now, options) and len(named) < 2
    for name, returned in edited.items():
        if not _has_more(returned, options) and is_whole:
            spent.add(name)
    return FoundFiles(found, {name for name, _ in known}, spent, {found[name] for name in edited})


def merge_export(record: Record, file: Table, path: Path, given: Options) -> None:
    """Merge an export that has come back under another name."""
    returned = _take_export(record, file, path, options := for_reading(record, given))
    merge_files(record, [returned], options)
    _has_more(returned, options)


def for_reading(record: Record, given: Options) -> Options:
    """Return the options by which an export is read: the given ones, or else its round's."""
    stored = record.fact("options", {})
    names = ("label", "id", "unlabeled_marker", "category", "classes")
    kept = {name: getattr(given, name) or stored.get(name) for name in names}
    return Options.of(encoding=given.encoding, add=given.add, **kept)


def _take_export(record: Record, file: Table, path: Path, options: Options) -> Export:
    """Add the rows that were appended to it. Its labels are still to be merged."""
    if name_key(options.label) in map(name_key, file.columns):
        record.add_label_column(options.label)
    compared = Comparison(record, file, options.id)
    if compared.is_workbook or (compared.numbers and path.name == NEXT_ROWS):
        compared.match_labels()
        if not compared.is_export and None in compared.rows:
            raise OtherRowsError(f"{file.source} has other rows than the project.")
    else:
        compared.match_rows(is_whole=True)
    matched = add_rows(record, compared, options.label, takes_cells=False)
    return Export(*matched, source_name(path), options.unlabeled_marker)


def merge_files(record: Record, files: Sequence[ReturnedFile], options: Options) -> bool:
    """Merge each label column that they have. Return whether all their labels were taken."""
    results = []
    for column in record.label_columns:
        named = [*(options.classes or ())] if name_key(column) == name_key(options.label) else []
        if having := [file for file in files if file.has(column)]:
            merger = Merger(record, column, named, options.category)
            results.append(merger.merge(having))
    return all(results)


def _has_more(returned: Export, options: Options) -> bool:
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
    if is_cut := any(lost) and not compared.is_workbook:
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
    return bool(cells or is_cut or lines or None in returned.keys)


def _sources(given: list[Any]) -> set[str]:
    return {source_name(Path(each)) for each in given if isinstance(each, str | Path)}
