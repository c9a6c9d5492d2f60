"""The state of a review: each row's label, the skips, the last fit, and what can be undone."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from jointgraph.arrays import UNLABELED, Indices
from jointgraph.errors import InputError
from jointgraph.labeling.output.content import Content
from jointgraph.labeling.output.folder import RECORD
from jointgraph.labeling.reading.request import RoundRequest, request_of
from jointgraph.project.draws import AUDIT, Draw, picked
from jointgraph.project.record import CONFIRMED, PAGE, REMOVED, SKIPPED, Event, Record
from jointgraph.review.refitter import Refitter
from jointgraph.review.worker import Suggestions
from jointgraph.tables.labels import MAX_CLASSES, class_key, is_wrapped
from jointgraph.tables.table import tidy

MAX_NAME = 200


class ConflictError(InputError):
    """The row has got another label since the page showed it."""


class ReviewState:
    """Only one thread at a time may use it."""

    def __init__(self, folder: Path, request: RoundRequest) -> None:
        """The folder's record must hold all that the request's does."""
        self.folder, self.record = folder, Record(folder / RECORD)
        self.fit: Suggestions | None = None
        self._undoing: list[tuple[int, Event]] = []
        """Each step's row, with the event that takes it back."""
        self._asked: dict[int, Draw] = {}
        """Why each row was shown. A refit may reorder the queue before it is answered."""
        self._load(replace(request, record=self.record))
        self.refitter = Refitter(folder, request.options)

    def _load(self, request: RoundRequest) -> None:
        self.request, self.content = request, Content(request)
        self.content.linked(0)  # so that the first key does not wait for it
        self.classes, self.y = request.data.classes.copy(), request.data.y.copy()
        self._latest = self.record.latest(request.data.label)
        rows = {key: row for row, key in enumerate(request.keys)}
        self.guesses = self.record.guesses(request.data.label)
        """The last round's, by key. They stand in until the first fit."""
        self._queues = self.record.queues(request.data.label)[-1:]
        self._order = np.array([rows.get(key, -1) for key in self.guesses], int)
        self._asked |= request.draws
        self._confirmed, self._skips = request.confirmed.copy(), np.zeros(len(rows), int)
        """When each row was last skipped, or 0."""
        for number, (_, event) in enumerate(self.record.events, 1):
            if (
                event.action == SKIPPED
                and self._latest.get(event.key) is event
                and event.key in rows
            ):
                self._skips[rows[event.key]] = number

    def catch_up(self) -> None:
        """Take the latest fit, and anything that it has merged from an edited export."""
        fit = self.refitter.suggestions
        if fit is not None and fit.merges != (self.fit.merges if self.fit else frozenset()):
            self.record = Record(self.folder / RECORD)
            self._load(request_of(self.record, self.request.options))
        self.fit = fit

    def label_of(self, row: int) -> str:
        return "" if self.y[row] == UNLABELED else self.classes[self.y[row]]

    def next_row(self) -> int | None:
        """Return the first open row by priority. Skipped rows come again when no other is left."""
        order = np.r_[self.fit.order if self.fit else self._order, : len(self.y)]
        if not len(order := order[(self.y[order] == UNLABELED) & (order >= 0)]):
            return None
        row = int(order[self._skips[order].argmin()])
        self._asked[row] = self._draw(row)
        return row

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

    def suspects(self) -> Indices:
        """A label that was given in this review is not suspect. Skipped ones come last."""
        rows = self.fit.suspects if self.fit else np.empty(0, dtype=int)
        seen = [row for row, before in self._undoing if self._skips[row] == 0]
        rows = rows[~self._confirmed[rows] & ~np.isin(rows, seen) & (self.y[rows] != UNLABELED)]
        return rows[np.argsort(self._skips[rows], kind="stable")]

    def label(self, row: int, name: str, shown: str) -> None:
        """`shown` is the label that the page showed for the row."""
        before, name = self.label_of(row), self._checked(name)
        if class_key(before) not in (class_key(shown), class_key(name)):
            raise ConflictError(
                f"Another tab has just made this row {before or 'unlabeled'!r}. "
                "Choose again to overrule that."
            )
        self._step(row, Event.of(self.request.keys[row], before, name, PAGE))

    def skip(self, row: int) -> None:
        self._step(row, Event(self.request.keys[row], self.label_of(row), SKIPPED, PAGE))

    def undo(self) -> int:
        """Take back the last label or skip, and return its row."""
        if not self._undoing:
            raise InputError("There is nothing to undo since the review started.")
        self._add(*self._undoing[-1])
        return self._undoing.pop()[0]

    def offered(self) -> list[str]:
        """Return the classes, without any that was added here and has lost its labels again."""
        used = np.bincount(self.y[self.y != UNLABELED], minlength=len(self.classes)) > 0
        return [
            n for c, n in enumerate(self.classes) if used[c] or c < len(self.request.data.classes)
        ]

    def _checked(self, name: str) -> str:
        """Return the class's own spelling, or a new class's name if a table can hold it."""
        if known := [each for each in self.offered() if class_key(each) == class_key(name)]:
            return known[0]
        name, marker = tidy(name), self.request.options.unlabeled_marker
        if not (0 < len(name) <= MAX_NAME and name.isprintable()) or is_wrapped(name):
            raise InputError(f"A class needs a plain name of 1 to {MAX_NAME} characters.")
        if class_key(name) == class_key(marker or ""):
            raise InputError(f"{name!r} means unlabeled in this table. Choose another name.")
        if len(self.offered()) >= MAX_CLASSES:
            raise InputError(f"There are {MAX_CLASSES} classes already, which is the limit.")
        return name

    def _step(self, row: int, event: Event) -> None:
        self.next_row()
        draws = {} if self.label_of(row) else {event.key: self._draw(row, is_asked=False)}
        before = self._latest.get(event.key, Event(event.key, "", REMOVED, PAGE))
        before = before._replace(label=self.label_of(row))
        self._add(row, event, draws)
        self._undoing.append((row, before))

    def _add(self, row: int, event: Event, draws: dict[str, Draw] | None = None) -> None:
        """The page shows a label as saved only once it is on the disk."""
        self.record.add_events(self.request.data.label, [event], draws)
        self._latest[event.key] = event
        if event.label and event.label not in self.classes:
            self.classes.append(event.label)
        self.y[row] = self.classes.index(event.label) if event.label else UNLABELED
        self._confirmed[row] = event.action == CONFIRMED
        self._skips[row] = len(self.record.events) * (event.action == SKIPPED)
        self.refitter.after_step()
