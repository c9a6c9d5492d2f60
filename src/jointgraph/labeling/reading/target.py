"""Go on with the project of the --out folder, or replace it where that loses no label."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from jointgraph.errors import InputError
from jointgraph.files import digest, folder_fingerprint
from jointgraph.labeling.output.folder import (
    JOURNAL,
    PREDICTIONS,
    RECORD,
    FoundFiles,
    digests,
    is_project,
)
from jointgraph.labeling.reading.edits import merge_files, open_record
from jointgraph.labeling.reading.options import Options
from jointgraph.project.labeled import relabeled
from jointgraph.project.matching import Comparison, OtherRowsError
from jointgraph.project.record import Record
from jointgraph.project.returned import ReturnedFile
from jointgraph.project.rows import add_rows, replace_rows, start_rows
from jointgraph.tables.own_columns import ROW_KEY, with_own_columns
from jointgraph.tables.table import Table, name_key

FRAME = "a data frame"


@dataclass(frozen=True)
class Target:
    """The folder that a round is to write, as it was found."""

    folder: Path | None = None
    record: Record | None = None
    found: FoundFiles = field(default_factory=FoundFiles)

    @classmethod
    def of(cls, folder: Path | None, given: Options, is_source: Path | None = None) -> Self:
        """Files that only look like a project's are another program's, but for the source."""
        if folder and is_project(folder):
            try:
                return cls(folder, *open_record(folder, given))
            except InputError:
                has_labels = (folder / RECORD).exists() or (folder / JOURNAL).exists()
                if has_labels or (is_source and folder.samefile(is_source)):
                    raise
        return cls(folder, None, FoundFiles(digests(folder) if folder else {}))

    def record_in(self, folder: Path, given: Options) -> Record:
        is_here = self.record and self.folder and self.folder.samefile(folder)
        return self.record if self.record and is_here else open_record(folder, given)[0]

    def with_table(self, file: Table, source: str, options: Options, must_fit: bool) -> Record:
        """Return the folder's record with the table taken in, or a new one if it is another."""
        if self.record:
            try:
                _take_table(self.record, file, source, options)
                return self.record
            except OtherRowsError as error:
                self._check_replaceable(file, source, error, must_fit)
        returned = start_rows(Record(), file, options.label, source, options.unlabeled_marker)
        _merge_table(returned, options)
        return returned.record

    def joined(self, ours: Record, options: Options) -> Record:
        """Return a record that has the labels of both ours and the folder's."""
        if (theirs := self.record) is None or theirs is ours or _continues(ours, theirs):
            return ours
        tables, file = ours.fact("tables", {}), as_file(ours, ours.fact("name"))
        is_new = len(tables) == ours.last_round == 1 and not (ours.exports or _own_labels(ours))
        source = next(iter(tables)) if is_new else "another copy of the project"
        try:
            if is_new:
                _take_table(theirs, file, source, options)
            else:
                _take_copy(theirs, ours, file, source, options)
        except OtherRowsError as error:
            self._check_replaceable(file, source, error, False)
            return ours
        if links := ours.links:
            theirs.links = links
        return theirs

    def _check_replaceable(self, file: Table, source: str, error: Exception, never: bool) -> None:
        """Refuse if the folder is a label's only copy. If that is unsure, its predictions stay."""
        record = self.record
        assert record
        tables, latest = record.fact("tables", {}), map(record.latest, record.label_columns)
        sources = {event.source for events in latest for event in events.values() if event.label}
        unsure = {s for s in sources if not tables.get(s) or tables[s] != _state(Path(s))}
        theirs = {name_key(name): cells for name, cells in file.columns.items()}
        is_rewritten = all(
            theirs.get(name_key(name), [])[: len(cells)] == cells
            for name, cells in record.rows.table.columns.items()
            if name_key(name) in map(name_key, record.label_columns)
        )
        is_only = any(tables.get(s, "own") and not (s == source and is_rewritten) for s in unsure)
        if is_only or never:
            labels = ", and may be the only copy of its labels" * is_only
            raise InputError(
                f"{self.folder} holds the results of other rows{labels}, so choose another --out. "
                f"{error} To give that project more rows, use --add."
            ) from None
        if unsure:
            self.found.spent.discard(PREDICTIONS)


def _take_table(record: Record, file: Table, source: str, options: Options) -> None:
    """The file is the project's table as it is now. Raise `OtherRowsError` if it is another."""
    if name_key(options.label) in map(name_key, file.columns):
        record.add_label_column(options.label)
    compared = Comparison(record, file, options.id)
    compared.match_rows(is_whole=True)
    lasting = {*record.fact("added", []), *_own_labels(record)}
    keys = replace_rows(record, compared, options.label, lasting)
    _merge_table(ReturnedFile(record, compared, [*keys], source, options.unlabeled_marker), options)


def _merge_table(file: ReturnedFile, options: Options) -> None:
    record, tables = file.record, file.record.fact("tables", {})
    if file.has(options.label):
        record.add_label_column(options.label)
    # A folder of version 0.1 does not know which of its labels correct the table's.
    merge_files(record, [file], "table", options, overrules=bool(tables))
    state = None if file.source == FRAME else _state(Path(file.source))
    record.set_facts(tables=tables | {file.source: state}, name=file.compared.file.source)


def as_file(record: Record, name: str) -> Table:
    """Return the table with its labels and keys, as predictions.csv would have them."""
    keys, table = record.rows
    for column in record.label_columns:
        table = relabeled(table, keys, column, record.latest(column))[0]
    return replace(table, source=name, columns=with_own_columns(table, {ROW_KEY: keys}))


def _take_copy(record: Record, copy: Record, file: Table, source: str, options: Options) -> None:
    for column in copy.label_columns:
        record.add_label_column(column)
    (compared := Comparison(record, file, options.id)).match_rows(is_whole=True)
    keys = add_rows(record, compared, options.label, takes_cells=not _continues(record, copy))
    returned = ReturnedFile(record, compared, [*keys], source, options.unlabeled_marker)
    merge_files(record, [returned], "copy", options)


def _continues(ours: Record, theirs: Record) -> bool:
    needed = {*theirs.fact("added", []), *_own_labels(theirs)}
    is_start = theirs.events == ours.events[: len(theirs.events)]
    return is_start and needed <= {*ours.rows.keys}


def _own_labels(record: Record) -> set[str]:
    """Return the keys of the rows with a label that did not come with the table."""
    tables, latest = record.fact("tables", {}), map(record.latest, record.label_columns)
    return {
        e.key for events in latest for e in events.values() if e.label and e.source not in tables
    }


def _state(table: Path) -> str:
    """A folder of pictures has its labels in its names. A path may lead into an archive."""
    if table.is_dir():
        return folder_fingerprint(table, lambda _: "")
    return next((digest(file) for file in (table, *table.parents) if file.is_file()), "gone")
