"""Turn what people changed in files' label columns into events of the record."""

import logging
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from functools import cache, partial
from typing import NamedTuple

from jointgraph.project.classes import ClassList
from jointgraph.project.damage import TRUTHS, is_respelled
from jointgraph.project.draws import AUDIT, DOUBT, Draw, in_turn, picked
from jointgraph.project.labeled import recorded_syntax
from jointgraph.project.matching import OtherRowsError
from jointgraph.project.record import Event, Record
from jointgraph.project.returned import Labels, ReturnedFile
from jointgraph.project.sources import Frame
from jointgraph.project.spellings import meanings
from jointgraph.tables.label_cells import class_key
from jointgraph.tables.table import fold, shorten

log = logging.getLogger(__name__)

LEAST_SHUFFLED = 4
"""Fewer labels may have been exchanged on purpose."""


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
        self._latest = record.latest(column)
        self._labels = {key: event.label for key, event in self._latest.items() if event.label}
        self._votes: dict[str, dict[str, Change]] = defaultdict(dict)
        """For each row, the files' changes by their class."""
        self._stale: list[Change] = []
        """Labels that a file has, and that are older than the record's."""
        self._unclear: list[Change] = []
        self._mended: set[str] = set()
        self._syntax = recorded_syntax(record, column)
        self._key = cache(self._syntax.key) if self._syntax else class_key
        self._class_list = ClassList.of(record, column)
        self._classes = self._classes_in(self._labels.values())
        self._renamed: set[str] = set()

    def _classes_in(self, labels: Iterable[str]) -> set[str]:
        split = self._syntax.split if self._syntax else lambda label: [label]
        return {name for label in {*labels} for name in split(label)}

    def _now(self, label: str) -> str:
        now = partial(self._class_list.now, in_use=self._classes)
        return self._syntax.renamed(label, now) if self._syntax else now(label)

    def merge(self, files: Sequence[ReturnedFile]) -> bool:
        """Return whether every label that was typed is now in the record."""
        given, labels = [*map(self._read, files)], self._labels
        disputed = {key: [*each.values()] for key, each in self._votes.items() if len(each) > 1}
        changes = {
            key: change
            for key, each in self._votes.items()
            for change in each.values()
            if key not in disputed and change.label != labels.get(key, "")
        }
        events = (
            Event.of(k, labels.get(k, ""), c.label, c.file.source) for k, c in changes.items()
        )
        self.record.add_events(self.column, events, self._draws(changes, files))
        for file, its in zip(files, given, strict=True):
            if its := {key: label for key, label in its.items() if key not in disputed}:
                self.record.add_merge(self.column, file.source, its)
        self._tell(changes, disputed)
        return not (disputed or self._unclear)

    def _read(self, file: ReturnedFile) -> Labels:
        """Vote for what has changed in the file. Return what the record is to remember of it."""
        column, cells = self.column, file.cells(self.column, self.features)
        typed = {key: cell for key, cell in zip(file.keys, cells, strict=True) if key and cell}
        shown, given = file.shown(column), file.given(column)
        before = shown | file.given_by_likes(column, typed) | given
        classes = [*self._labels.values(), *before.values(), *self.named_classes]
        meant = {} if isinstance(file, Frame) else meanings(file, cells, before, classes)
        removed, now = file.removed(column, cells, shown | given), {}
        for line, (key, cell) in enumerate(zip(file.keys, cells, strict=True)):
            if key and cell:
                change = Change(cell, file, line)
                if label := self._label_meant(change, meant.get(cell, {cell}), before.get(key, "")):
                    self._vote(key, change._replace(label=label), before.get(key, ""))
                    now[key] = label
            elif key and removed.get(key):
                now[key] = ""
                if self._key(removed[key]) == self._key(self._labels.get(key, "")):
                    self._votes[key][""] = Change("", file, line)
        _refuse_shuffled(file, {key: label for key, label in removed.items() if label}, before, now)
        now = {key: label for key, label in now.items() if label != shown.get(key) or key in given}
        return {} if now.items() <= given.items() or isinstance(file, Frame) else now

    def _label_meant(self, change: Change, names: set[str], old: str) -> str | None:
        cell, keeps_spelling = change.label, change.file.keeps_spelling
        if self._key(cell) == self._key(old):
            is_recased = keeps_spelling and fold(cell) == fold(old) and cell not in TRUTHS
            return cell if is_recased else old
        if len(names) > 1 and self._key(old) not in map(self._key, names):
            self._unclear.append(change)
            return None
        name = old if self._key(old) in map(self._key, names) else min(names)
        if self._key(name) != self._key(cell):
            self._mended.add(f"{_quoted(cell)} as {_quoted(name)}")
            return name
        return cell if keeps_spelling else name

    def _vote(self, key: str, change: Change, old: str) -> None:
        label, file, line = change
        now = self._labels.get(key, "")
        # The file may not know that the page has renamed, merged or deleted the class.
        if (renamed := self._now(label)) != label:
            if self._key(label) == self._key(old) and self._key(renamed) == self._key(now):
                return
            if renamed and self._key(label) != self._key(old):
                self._renamed.add(f"{_quoted(label)} as {_quoted(renamed)}")
                label, change = renamed, change._replace(label=renamed)
        if self._key(label) == self._key(now):
            if label != old:  # it changes at most the spelling, but another file may disagree
                self._votes[key].setdefault(
                    self._key(label), change if old == now else change._replace(label=now)
                )
        elif self._key(label) != self._key(old) and (
            not now or file.may_overrule(self.column, line, self._latest[key])
        ):
            self._votes[key].setdefault(self._key(label), change)
        else:
            self._stale.append(change)

    def _draws(self, changes: dict[str, Change], files: Sequence[ReturnedFile]) -> dict[str, Draw]:
        """A label that comes with its row has none."""
        record, column, last = self.record, self.column, self.record.last_round
        if not (last and changes):
            return {}
        closed, arrivals = {*self._labels}, record.arrivals
        closed |= {key for key, draw in record.draws(column).items() if draw.reason == AUDIT}
        new = {key for key, change in changes.items() if change.label and key not in closed}
        draws = {
            key: draw
            for file in files
            for key, draw in file.draws(column).items()
            if key in new or (draw.reason == AUDIT and key not in closed)
        }
        new = {key for key in new - draws.keys() if arrivals.get(key, 0) < last}
        queues = record.queues(column) if new else []
        draws |= in_turn(queues, new, closed | draws.keys())
        places = {key: at for each in queues[-1:] for at, key in enumerate(each.keys) if key in new}
        for key in sorted(new - draws.keys()):
            # A workbook has only rows that were asked for, so no choice among them is a sample.
            is_asked = changes[key].file.compared.is_workbook
            draws[key] = Draw(DOUBT, last) if is_asked else picked(queues, places.get(key))
        return draws

    def _tell(self, changes: dict[str, Change], disputed: dict[str, list[Change]]) -> None:
        labels = self._labels
        replaced = [(labels[key], change) for key, change in changes.items() if key in labels]
        replaced = [(old, new) for old, new in replaced if self._key(old) != self._key(new.label)]
        told = {
            "The files disagree on %d rows, which are left as they were: %s": [
                " but ".join(map(str, each)) for each in disputed.values()
            ],
            "%d of the table's labels are replaced or removed, and the record keeps both: %s": [
                f"{_quoted(old)} is now {change}" for old, change in replaced
            ],
            "%d labels are not taken, since the project's are later, or may be. To change those, "
            "use the page or the label column of the newest predictions.csv: %s": [
                f"{c} is now {_quoted(labels.get(c.file.keys[c.line] or '', ''))}"
                for c in self._stale
            ],
            "%d labels are not taken, since a spreadsheet has made several classes look like them. "
            "Give them in next-rows.xlsx or in the page, or open the column as text: %s": [
                *map(str, self._unclear)
            ],
            "%d classes look rewritten by a spreadsheet, and are read as they were: %s. To rename "
            "one so, give it another name first": sorted(self._mended),
            "%d classes were renamed or merged in the page, and are read so: %s": sorted(
                self._renamed
            ),
        }
        for message, rows in told.items():
            if rows:
                log.warning(message, len(rows), "; ".join(rows[:20]))
        if self.record.last_round and (new := len(changes.keys() - labels.keys())):
            log.info("New labels in the column %r: %d", self.column, new)
        old = {class_key(name): name for name in sorted(self._classes)}
        given = self._classes_in(change.label for change in changes.values())
        added = {name for name in given if class_key(name) not in old}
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


def _refuse_shuffled(file: ReturnedFile, removed: Labels, before: Labels, now: Labels) -> None:
    """Sorting the label column alone moves most labels, and keeps each class's count."""
    had = {key: before[key] for key in now if before.get(key)} | removed
    moved = sum(class_key(now[key]) != class_key(label) for key, label in had.items())
    counts = [Counter(map(class_key, filter(None, each.values()))) for each in (had, now)]
    if (
        moved >= max(LEAST_SHUFFLED, len(had) / 3)
        and counts[0] == counts[1]
        and _is_mixed(had, now)
    ):
        raise OtherRowsError(
            f"{file.compared.file.source} has the same labels as before, but {moved} are on other "
            "rows. Its label column seems to have been sorted or shifted alone."
        )


def _is_mixed(had: Labels, now: Labels) -> bool:
    """Two classes that only trade their names are no sign of that."""
    return (
        len({(label, now[key]) for key, label in had.items()}) > len({*had.values()})
        or "" in now.values()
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
