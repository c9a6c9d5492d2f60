"""Each row's label and the classes, as the record has them."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from jointgraph.arrays import UNLABELED, Mask
from jointgraph.errors import InputError
from jointgraph.labeling.reading.request import RoundRequest
from jointgraph.project.classes import ClassChange, ClassList
from jointgraph.project.draws import Draw
from jointgraph.project.record import CHANGED, CONFIRMED, PAGE, REMOVED, SKIPPED, Event
from jointgraph.tables.label_cells import class_key
from jointgraph.tables.table import name_key

_CHANGE = f"{PAGE}, change"


class RowLabels:
    """A change shows here only once it is on the disk."""

    def __init__(self, request: RoundRequest) -> None:
        data, self._record, self._keys = request.data, request.record, request.keys
        self._column, self.rows = data.label, {key: row for row, key in enumerate(request.keys)}
        self.syntax, self.names = data.syntax, np.array(data.names, object)
        self.is_labeled = data.y != UNLABELED
        self.counts = Counter(dict(zip(data.classes, data.counts.tolist(), strict=True)))
        self.is_skipped, self.is_confirmed = request.skipped.copy(), request.confirmed.copy()
        self.times = np.zeros(len(data.y), int)
        """The number of each row's last event."""
        column = name_key(data.label)
        for number, (its, event) in enumerate(self._record.events, 1):
            if its == column and event.key in self.rows:
                self.times[self.rows[event.key]] = number
        self.add({}, data.classes, request.class_list)

    def find(self, name: str) -> str | None:
        """Return a class's own spelling."""
        return self._spellings.get(class_key(name))

    def classes_in(self, label: str) -> list[str]:
        return self.syntax.split(label) if self.syntax else [label] * bool(label)

    def having(self, name: str) -> Mask:
        found = {label for label in {*self.names} if name in self.classes_in(label)}
        return np.array([label in found for label in self.names], bool)

    def renamed(self, label: str, now: Callable[[str], str]) -> str:
        """`now` gives each class's new name, or "" if it is gone."""
        return self.syntax.renamed(label, now) if self.syntax else now(label)

    def last_event(self, row: int) -> Event:
        if not self.times[row]:
            return Event(self._keys[row], "", REMOVED, PAGE)
        return self._record.events[self.times[row] - 1][1]._replace(label=self.names[row])

    def add(
        self,
        events: Mapping[int, Event],
        classes: list[str],
        class_list: ClassList | None = None,
        draws: Mapping[str, Draw] | None = None,
    ) -> None:
        """`classes` are those from now on."""
        class_list = (class_list or self.class_list).having(classes)
        self._record.add_events(
            self._column, events.values(), draws, **class_list.as_fact(self._column)
        )
        self.classes: list[str] = classes
        self.class_list: ClassList = class_list
        self._spellings = {class_key(name): name for name in classes}
        if self.syntax:
            self.syntax = replace(self.syntax, known=self.syntax.known.union(self._spellings))
        # The other process may have added events too, before these or after them.
        left, known = {event.key: row for row, event in events.items()}, self._record.events
        for number in range(len(known), 0, -1):
            if not left:
                break
            if (row := left.pop(known[number - 1][1].key, None)) is not None:
                self._take(row, events[row], number)

    def _take(self, row: int, event: Event, number: int) -> None:
        self.counts.subtract(self.classes_in(self.names[row]))
        self.counts.update(self.classes_in(event.label))
        self.names[row], self.is_labeled[row] = event.label, bool(event.label)
        self.is_skipped[row] = event.action == SKIPPED
        self.is_confirmed[row] = event.action == CONFIRMED
        self.times[row] = number

    def change_class(self, old: str, new: str) -> None:
        """Rename a class, merge it into another, or delete it if `new` is empty."""
        keys, changes = self.class_list
        source = f"{_CHANGE} {len(changes) + 1} after {len(self._record.events)} labels"
        key, is_merge = keys.index(old) if old in keys else None, new in self.classes
        changes = [*changes, ClassChange(old, new, is_merge, key, source)]
        new_name = "" if is_merge else new
        classes = [name for each in self.classes if (name := new_name if each == old else each)]
        events = self._moved(self._renaming(old, new), source)
        self.add(events, classes, ClassList(keys, changes).with_key(key, new_name))

    def undo_change(self) -> ClassChange:
        """Take back the last change of a class."""
        if not self.class_list.changes:
            raise InputError("No class has been changed.")
        *changes, change = self.class_list.changes
        new, classes = self.find(change.new) or change.new, self.classes
        if new and not change.is_merge:
            classes = [name for name in classes if name != new]
        old = next(
            (name for name in classes if class_key(name) == class_key(change.old)), change.old
        )
        if new and not change.is_merge and old in classes and self.counts[old]:
            raise InputError(f"There is a new class {old!r}, which that would merge with {new!r}.")
        classes = [name for name in classes if name != old]
        class_list = ClassList(self.class_list.keys, changes).having(classes)
        if change.key is not None and not class_list.keys[change.key]:
            class_list = class_list.with_key(change.key, old)
        is_renamed = new and not change.is_merge
        moved = self._renaming(new, old) if is_renamed else self._left_by(change, [*classes, old])
        self.add(self._moved(moved, f"{change.source}, undone"), [*classes, old], class_list)
        return change

    def _renaming(self, old: str, new: str) -> dict[int, str]:
        return {
            row: self.renamed(self.names[row], lambda name: new if name == old else name)
            for row in np.flatnonzero(self.having(old)).tolist()
        }

    def _left_by(self, change: ClassChange, classes: list[str]) -> dict[int, str]:
        """Return the labels that it replaced, but for those that a person has answered since."""
        labels, before, left = dict[str, str](), dict[str, str](), set[str]()
        for event in (e for column, e in self._record.events if column == name_key(self._column)):
            if event.source == change.source:
                before.setdefault(event.key, labels[event.key])  # an undone step repeats the event
                left.add(event.key)
            elif not (event.action == SKIPPED or event.source.startswith(_CHANGE)):
                left.discard(event.key)
            labels[event.key] = event.label
        spellings = {class_key(name): name for name in classes}

        def restored(label: str) -> str:
            names = [spellings.get(class_key(name), classes[-1]) for name in self.classes_in(label)]
            return self.syntax.join(names) if self.syntax else classes[-1]

        return {row: restored(before[key]) for key, row in self.rows.items() if key in left}

    def _moved(self, labels: Mapping[int, str], source: str) -> dict[int, Event]:
        """A label that was confirmed or skipped stays so."""
        actions = np.select([self.is_confirmed, self.is_skipped], [CONFIRMED, SKIPPED], CHANGED)
        return {
            row: Event(self._keys[row], label, str(actions[row]) if label else REMOVED, source)
            for row, label in labels.items()
        }
