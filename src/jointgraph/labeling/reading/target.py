"""Go on with the project of the --out folder, or replace it where that loses no label."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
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
from jointgraph.project.rows import add_rows, replace_rows, start_rows
from jointgraph.project.sources import Copy, FirstTable
from jointgraph.tables.own_columns import ROW_KEY, keys_shown, with_own_columns
from jointgraph.tables.table import Table, name_key

log = logging.getLogger(__name__)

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
                with self._keeping_dropped_labels(self.record):
                    _take_table(self.record, file, source, options)
                return self.record
            except OtherRowsError as error:
                self._check_replaceable(self.record, file, source, error, must_fit)
        returned = FirstTable(
            *start_rows(Record(), file, options.label), source, options.unlabeled_marker
        )
        _merge_table(returned, options)
        returned.record.set_facts(has_found_keys=any(keys_shown(file)))
        return returned.record

    def joined(self, ours: Record, options: Options, takes_cells: bool = False) -> Record:
        """Return a record that has the labels of both ours and the folder's."""
        if (theirs := self.record) is None or theirs is ours:
            return ours
        if _continues(ours, theirs):
            with self._keeping_dropped_labels(theirs, ours):
                return ours
        tables, file = ours.fact("tables", {}), as_file(ours, ours.fact("name"))
        is_new = len(tables) == ours.last_round == 1 and not (ours.exports or _own_labels(ours))
        source = next(iter(tables)) if is_new else ours.fact("opened_from", "another result")
        try:
            if is_new:  # it is just a table, whose keys say nothing unless it came with them
                with self._keeping_dropped_labels(theirs):
                    table = file if ours.fact("has_found_keys") else ours.rows.table
                    _take_table(theirs, replace(table, source=file.source), source, options)
            else:
                take_copy(theirs, ours, source, options, takes_cells)
        except OtherRowsError as error:
            self._check_replaceable(theirs, file, source, error, never=False)
            return ours
        if links := ours.links:
            theirs.links = links
        return theirs

    @contextmanager
    def _keeping_dropped_labels(
        self, before: Record, after: Record | None = None
    ) -> Iterator[None]:
        """The table may drop labeled rows, but no file may have their labels any more."""
        labeled = {key for each in before.label_columns for key in before.labels(each)}
        labeled &= {*before.rows.keys}
        yield
        if dropped := labeled - {*(after or before).rows.keys}:
            log.warning("%d labeled rows are no longer in the table, and are dropped", len(dropped))
            self.found.spent.discard(PREDICTIONS)

    def _check_replaceable(
        self, record: Record, file: Table, source: str, error: Exception, never: bool
    ) -> None:
        """Refuse if the folder is a label's only copy. If that is unsure, its predictions stay."""
        latest = map(record.latest, record.label_columns)
        sources = {event.source for events in latest for event in events.values() if event.label}
        states = record.fact("tables", {})
        unsure = {each for each in sources & states.keys() if states[each] is None}
        theirs = {name_key(name): cells for name, cells in file.columns.items()}
        ours = {name_key(name): cells for name, cells in record.rows.table.columns.items()}
        names = ours.keys() & map(name_key, record.label_columns)
        if all(theirs.get(name, [])[: len(ours[name])] == ours[name] for name in names):
            unsure |= sources & {source}  # the same file, with its other columns rewritten
        is_only = any(states.get(each) != _state(Path(each)) for each in sources - unsure)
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
    matched = replace_rows(record, compared, options.label, lasting)
    _merge_table(FirstTable(*matched, source, options.unlabeled_marker), options)


def _merge_table(file: FirstTable, options: Options) -> None:
    record, tables = file.record, file.record.fact("tables", {})
    if file.has(options.label):
        record.add_label_column(options.label)
    merge_files(record, [file], options)
    state = None if file.source == FRAME else _state(Path(file.source))
    record.set_facts(tables=tables | {file.source: state}, name=file.compared.file.source)


def as_file(record: Record, name: str) -> Table:
    """Return the table with its labels and keys, as predictions.csv would have them."""
    keys, table = record.rows
    for column in record.label_columns:
        table = relabeled(table, keys, column, record.latest(column))[0]
    return replace(table, source=name, columns=with_own_columns(table, {ROW_KEY: keys}))


def take_copy(
    record: Record,
    other: Record,
    source: str,
    options: Options,
    takes_cells: bool,
    is_whole: bool = True,
) -> None:
    for column in other.label_columns:
        record.add_label_column(column)
    compared = Comparison(record, as_file(other, source), options.id)
    compared.match_rows(is_whole)
    matched = add_rows(record, compared, options.label, takes_cells)
    merge_files(record, [Copy(*matched, source, options.unlabeled_marker, other)], options)


def _continues(ours: Record, theirs: Record) -> bool:
    needed = {*theirs.fact("added", []), *_own_labels(theirs)}
    pairs = (ours.events, theirs.events), (ours.rounds, theirs.rounds)
    return all(a[: len(b)] == b for a, b in pairs) and needed <= {*ours.rows.keys}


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
