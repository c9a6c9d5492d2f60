"""Turn what people changed in files' label columns into events of the record."""

import logging
import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import islice
from typing import Literal, NamedTuple

from jointgraph.project.damage import is_respelled
from jointgraph.project.record import Event, Record
from jointgraph.project.returned import ReturnedFile
from jointgraph.tables.labels import class_key
from jointgraph.tables.table import shorten

log = logging.getLogger(__name__)

Kind = Literal["labels", "copy", "export", "table", "frame"]
"""An emptied cell removes a label, but never in --labels or in another copy of the project."""


class Change(NamedTuple):
    label: str
    file: ReturnedFile
    line: int

    def __str__(self) -> str:
        return f"{_quoted(self.label)} in {self.file.compared.file.where(self.line)}"


class Merger:
    """One merge of files into one label column. Where they disagree, a row stays as it was."""

    def __init__(
        self, record: Record, column: str, named_classes: Sequence[str], features: list[str]
    ) -> None:
        """`features` are columns that are known not to reject labels."""
        self.record, self.column = record, column
        self.named_classes, self.features = named_classes, features
        self._labels = record.labels(column)
        self._stale: list[Change] = []
        """Labels that a file still has, though they were changed since it gave them."""
        self._unclear: list[Change] = []

    def merge(self, files: Sequence[ReturnedFile], kind: Kind, may_overrule: bool = True) -> bool:
        """Return whether every label that was typed is now in the record."""
        labels = self._labels
        votes: dict[str, dict[str, Change]] = defaultdict(dict)
        given = [self._read(file, kind, may_overrule, votes) for file in files]
        disputed = {key: [*each.values()] for key, each in votes.items() if len(each) > 1}
        changes = {
            key: change
            for key, each in votes.items()
            for name, change in each.items()
            if key not in disputed and name != class_key(labels.get(key, ""))
        }
        events = (
            Event.of(key, labels.get(key, ""), change.label, change.file.source)
            for key, change in changes.items()
        )
        self.record.add_events(self.column, events, self._drawn(changes))
        for file, its in zip(files, given, strict=True):
            if its := {key: label for key, label in its.items() if key not in disputed}:
                self.record.add_merge(self.column, file.source, its)
        self._tell(changes, disputed)
        return not (disputed or self._unclear)

    def _read(
        self,
        file: ReturnedFile,
        kind: Kind,
        may_overrule: bool,
        votes: dict[str, dict[str, Change]],
    ) -> dict[str, str]:
        """Add the file's changes to the `votes`. Return what the record is to remember of it."""
        cells = file.cells(self.column, self.features, quiet=kind != "labels")
        typed = {key: cell for key, cell in zip(file.keys, cells, strict=True) if key and cell}
        if kind == "labels" and not typed:
            log.warning("%s has no label in its column %r", file.compared.file.source, self.column)
        shown, (own, alike) = file.shown(self.column), file.given_before(self.column, typed)
        before = self._labels if kind == "frame" else shown | alike | own
        classes = {*self._labels.values(), *before.values(), *self.named_classes} - {""}
        spellings, given = {} if kind == "frame" else file.spellings(cells, before, classes), {}
        # A table that has lost all its labels was made anew, and not edited.
        removable = {"export": shown | own, "table": own if typed else {}, "frame": before}.get(
            kind, {}
        )
        for line, (key, cell) in enumerate(zip(file.keys, cells, strict=True)):
            if key is None:
                continue
            old, now, names = before.get(key, ""), self._labels.get(key, ""), spellings.get(cell)
            if not cell:
                if old and key in removable and (kind != "export" or self._is_emptied(file, line)):
                    given[key] = ""
                    if class_key(old) == class_key(now):
                        votes[key][""] = Change("", file, line)
                continue
            if class_key(old) in map(class_key, names or [cell]):
                cell = old
            elif names and len(names) > 1:
                self._unclear.append(Change(cell, file, line))
                continue
            elif names:
                cell = min(names)
            if cell != old and (may_overrule or not now):
                votes[key].setdefault(class_key(cell), Change(cell, file, line))
            elif class_key(cell) != class_key(now) and cell != shown.get(key):
                self._stale.append(Change(cell, file, line))
            if cell != shown.get(key) or key in own:
                given[key] = cell
        return {} if kind == "frame" or given.items() <= own.items() else given

    def _is_emptied(self, file: ReturnedFile, line: int) -> bool:
        """A line that was cut off has lost our columns too, and a rejected label is still there."""
        table, guesses = file.compared.plain_file, file.own("predicted_label")
        cell = class_key(table.columns[table.find(self.column)][line])
        is_empty = cell in ("", "[]", class_key(file.marker or ""))
        return is_empty and (file.is_workbook or bool(guesses and guesses[line]))

    def _drawn(self, changes: dict[str, Change]) -> list[str]:
        """The workbook has only rows that were asked for. Elsewhere, those labeled in turn are."""
        new = [key for key, change in changes.items() if change.label and key not in self._labels]
        queue = self.record.queue(self.column) if new else {}
        in_turn = {*islice(queue, min(len(new), len(queue) // 3))}.intersection(new)
        if len(in_turn) < len(new) / 2:
            in_turn = set()
        return [key for key in new if key in in_turn or changes[key].file.is_workbook]

    def _tell(self, changes: dict[str, Change], disputed: dict[str, list[Change]]) -> None:
        labels = self._labels
        replaced = [(labels[key], change) for key, change in changes.items() if key in labels]
        told = {
            "The files disagree on %d rows, which are left as they were: %s": [
                " but ".join(map(str, each)) for each in disputed.values()
            ],
            "%d of the table's labels are replaced or removed, and the record keeps both: %s": [
                f"{_quoted(old)} is now {change}" for old, change in replaced
            ],
            "%d labels were changed after a file gave them, and the changes stay. To go back, give "
            "the label again in the page or in predictions.csv: %s": [
                f"{c} is now {_quoted(labels.get(c.file.keys[c.line] or '', ''))}"
                for c in self._stale
            ],
            "%d labels are not taken, since a spreadsheet has made several classes look like them. "
            "Give them in next-rows.xlsx or in the page, or open the column as text: %s": [
                *map(str, self._unclear)
            ],
        }
        for message, rows in told.items():
            if rows:
                log.warning(message, len(rows), "; ".join(rows[:20]))
        if self.record.last_round and (new := len(changes) - len(replaced)):
            log.info("New labels in the column %r: %d", self.column, new)
        old = {class_key(name): name for name in sorted({*labels.values()})}
        added = {change.label for change in changes.values() if class_key(change.label) not in old}
        if len(added) * len(old) < 100_000 and (
            twins := [
                f"{a!r} and {b!r}" for a in old.values() for b in sorted(added) if _are_twins(a, b)
            ]
        ):
            log.warning(
                "A new class is spelled much like one of the last round: %s. Each counts as a "
                "class of its own. If two are one class, spell them alike",
                "; ".join(twins[:8]),
            )


def _are_twins(old: str, new: str) -> bool:
    """Tell whether two names differ only by accents, marks, a slip, an ending or as numbers."""
    letters = (unicodedata.normalize("NFKD", name.casefold()) for name in (old, new))
    short, long = sorted((re.sub(r"[\W_]", "", each) for each in letters), key=len)
    if re.search(r"\d", long):
        return is_respelled(old, new) or (short == long and not long.isdecimal())
    has_ending = len(short) > 3 and long.startswith(short) and len(long) - len(short) < 5
    return bool(short) and (has_ending or SequenceMatcher(None, short, long).ratio() > 0.85)


def _quoted(label: str) -> str:
    return repr(shorten(label, 40)) if label else "empty"
