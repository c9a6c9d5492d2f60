"""The state of a review: the labels, the last fit, which row comes next, and what can be undone."""

import unicodedata
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from jointgraph.arrays import Indices, Mask
from jointgraph.errors import InputError
from jointgraph.labeling.output.content import Content
from jointgraph.labeling.output.folder import RECORD
from jointgraph.labeling.output.predictions import SUSPECT
from jointgraph.labeling.reading.request import RoundRequest, request_of
from jointgraph.project.classes import ClassChange
from jointgraph.project.draws import AUDIT, Draw, picked
from jointgraph.project.record import CONFIRMED, PAGE, SKIPPED, Event, Record
from jointgraph.review.labels import RowLabels
from jointgraph.review.refitter import Refitter
from jointgraph.review.worker import Suggestions
from jointgraph.tables.label_cells import NONE, class_key, is_wrapped
from jointgraph.tables.labels import MAX_CLASSES
from jointgraph.tables.table import tidy
from jointgraph.tables.tags import TagSyntax, has_separator

MAX_NAME = 200


class ConflictError(InputError):
    """A row or a class has changed since the page showed it."""


class RowStep(NamedTuple):
    row: int
    before: Event
    new_classes: list[str]


class ReviewState:
    """Only one thread at a time may use it."""

    def __init__(self, folder: Path, request: RoundRequest) -> None:
        """The folder's record must hold all that the request's does."""
        self.folder, self.record = folder, Record(folder / RECORD)
        self.fit: Suggestions | None = None
        self._steps: list[RowStep | ClassChange] = []
        """What can be undone, the oldest first."""
        self._asked: dict[int, Draw] = {}
        """Why each row was shown. A refit may reorder the queue before it is answered."""
        self._load(replace(request, record=self.record))
        self.refitter = Refitter(folder, request.options)

    def _load(self, request: RoundRequest) -> None:
        self.request, self.content, self.labels = request, Content(request), RowLabels(request)
        self.content.linked(0)  # so that the first key does not wait for it
        self.guesses = self.record.guesses(request.data.label)
        """The last round's, by key. They stand in until the first fit."""
        self._queues = self.record.queues(request.data.label)[-1:]
        self._order = np.array([self.labels.rows.get(key, -1) for key in self.guesses], int)
        self._asked |= request.draws

    def catch_up(self) -> None:
        """Take the latest fit, and anything that it has merged from an edited export."""
        fit = self.refitter.suggestions
        if fit is not None and fit.merges != (self.fit.merges if self.fit else frozenset()):
            self.record = Record(self.folder / RECORD)
            self._load(request_of(self.record, self.request.options))
        self.fit = fit

    def next_row(self) -> int | None:
        """Return the first open row by priority. Skipped rows come again when no other is left."""
        order = np.r_[self.fit.order if self.fit else self._order, : len(self.request.keys)]
        if not len(order := order[~self.labels.is_labeled[order] & (order >= 0)]):
            return None
        row = int(order[self._skip_times(order).argmin()])
        self._asked[row] = self._draw(row)
        return row

    def _skip_times(self, rows: Indices) -> Indices:
        return (self.labels.times * self.labels.is_skipped)[rows]

    def is_audit(self, row: int) -> bool:
        """It stays one with its label, which a suggestion must not turn into the prediction."""
        return self._draw(row).reason == AUDIT

    def _draw(self, row: int, is_asked: bool = True) -> Draw:
        """Return why the row was shown, or else what its place in the queue makes it."""
        if row in self._asked:
            return self._asked[row]
        order, queues = (
            (self.fit.order, [self.fit.queue]) if self.fit else (self._order, self._queues)
        )
        place = next(iter(np.flatnonzero(order == row).tolist()), None)
        return queues[-1].draw(place) if is_asked and place is not None else picked(queues, place)

    def class_now(self, name: str) -> str | None:
        """Return the class that an earlier fit had under this name."""
        return self.labels.find(self.labels.class_list.now(name, self.labels.classes))

    def suspects(self) -> Indices:
        """The rows that still have the label which the last fit doubted. Skipped ones come last."""
        doubted, labels = self.fit.suspects if self.fit else {}, self.labels
        now = {
            label: labels.renamed(label, lambda name: self.class_now(name) or "")
            for label in {*doubted.values()}
        }
        rows = np.array(
            [r for r, name in doubted.items() if labels.names[r] == now[name] != ""], int
        )
        rows = rows[~labels.is_confirmed[rows]]
        return rows[np.argsort(self._skip_times(rows), kind="stable")]

    def flags(self) -> dict[str, Mask]:
        is_suspect = np.zeros_like(self.labels.is_labeled)
        is_suspect[self.suspects()] = True
        now = {SUSPECT: is_suspect, SKIPPED: self.labels.is_skipped}
        return (self.fit.flags if self.fit else {}) | now

    def label(self, row: int, given: str | list[str], shown: str, may_be_new: bool = False) -> None:
        """`given` is a class, a list of tags, or "" for no label. The page had `shown` one."""
        before, syntax = self.labels.names[row], self.labels.syntax
        find = self._new_class if may_be_new else self._known_class
        if given != "" and isinstance(given, list) != bool(syntax):
            raise ConflictError("The table's kind of label has changed. Choose again.")
        if isinstance(given, str):
            name = find(given) if given or may_be_new else ""
        else:
            assert syntax
            name = syntax.join(tags := {*map(find, given)})
            self._require_room(len(tags - {*self.labels.classes}))
        if class_key(before) not in (class_key(shown), class_key(name)):
            raise ConflictError(
                f"Another tab has just made this row {before or 'unlabeled'!r}. "
                "Choose again to overrule that."
            )
        self._step(row, Event.of(self.request.keys[row], before, name, PAGE))

    def skip(self, row: int) -> None:
        action = CONFIRMED if self.labels.is_confirmed[row] else SKIPPED
        self._step(row, Event(self.request.keys[row], self.labels.names[row], action, PAGE))

    def change_class(self, old: str, new: str | None) -> ClassChange:
        """Rename a class, merge it into another that has the name, or delete it with None."""
        old = self._known_class(old)
        other = new and self.labels.find(new)
        new = "" if new is None else other if other and other != old else self._checked(new)
        if new == old:
            raise InputError(f"The class is called {old!r} already.")
        self.labels.change_class(old, new)
        self._steps.append(change := self.labels.class_list.changes[-1])
        self.refitter.after_step(is_urgent=True)
        return change

    def undo(self) -> int | ClassChange:
        """Take back the last step, and return its row or its change."""
        if not self._steps:
            raise InputError("There is nothing to undo since the review started.")
        if isinstance(step := self._steps[-1], ClassChange):
            return self.undo_change()
        labels, event = self.labels, step.before
        own = labels.classes_in(labels.names[step.row])
        unused = [name for name in step.new_classes if labels.counts[name] == (name in own)]
        classes = [name for name in labels.classes if name not in unused]
        self._add(step.row, event, classes)
        self._steps.pop()
        return step.row

    def undo_change(self) -> ClassChange:
        """Labels that were given after the change stay, and can then not be undone."""
        change = self.labels.undo_change()
        del self._steps[self._steps.index(change) if change in self._steps else 0 :]
        self.refitter.after_step(is_urgent=True)
        return change

    def _known_class(self, name: str) -> str:
        if (known := self.labels.find(name)) is None:
            raise ConflictError(f"There is no class {name!r} any more. Choose again.")
        return known

    def _new_class(self, name: str) -> str:
        self._require_room(not (known := self.labels.find(name)))
        return known or self._checked(name)

    def _require_room(self, more: int) -> None:
        if len(self.labels.classes) + more > MAX_CLASSES:
            raise InputError(f"There are {MAX_CLASSES} classes already, which is the limit.")

    def _checked(self, name: str) -> str:
        """Return a class's name, if a table can hold it and a person can see it."""
        kinds = {*map(unicodedata.category, name := tidy(name))}
        is_plain = kinds - {"Cf", "Zs"} and not (kinds & {"Cc", "Cs"} or is_wrapped(name))
        if not is_plain or len(name) > MAX_NAME:
            raise InputError(f"A class needs a plain name of 1 to {MAX_NAME} characters.")
        if class_key(name) == class_key(self.request.options.unlabeled_marker or ""):
            raise InputError(f"{name!r} means unlabeled in this table. Choose another name.")
        syntax = self.labels.syntax
        if syntax and (has_separator(name) or syntax.split(name) != [name]):
            raise InputError(f"A tag's name cannot be {NONE}, nor hold what may part two tags.")
        if not syntax and TagSyntax.of(
            [*self.labels.classes, name], self.request.options.multi_label
        ):
            raise InputError(
                f"{name!r} reads as several labels. To give a row several, start the review with "
                "--multi-label. To name one class so, start it with --no-multi-label."
            )
        return name

    def _step(self, row: int, event: Event) -> None:
        self.next_row()  # the queue's first row counts as asked for, wherever it was opened
        labels = self.labels
        draws = {} if labels.is_labeled[row] else {event.key: self._draw(row, is_asked=False)}
        new = [name for name in labels.classes_in(event.label) if name not in labels.classes]
        step = RowStep(row, labels.last_event(row), new)
        self._add(row, event, labels.classes, draws)
        self._steps.append(step)

    def _add(
        self, row: int, event: Event, classes: list[str], draws: dict[str, Draw] | None = None
    ) -> None:
        labels = self.labels
        labels.add(
            {row: event}, [*dict.fromkeys([*classes, *labels.classes_in(event.label)])], None, draws
        )
        self.refitter.after_step(is_urgent=bool(np.all(labels.is_labeled | labels.is_skipped)))
