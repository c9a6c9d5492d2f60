"""The state of a review: each row's label, the skipped rows, and what can be undone."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from jointgraph.arrays import UNLABELED, Indices
from jointgraph.errors import InputError
from jointgraph.files import digest
from jointgraph.labeling.journal import Entry, Journal
from jointgraph.labeling.output.content import Content
from jointgraph.labeling.output.folder import PREDICTIONS
from jointgraph.labeling.reading.table import read_request
from jointgraph.review.refitter import Refitter
from jointgraph.tables.labels import MAX_CLASSES, class_key, is_wrapped
from jointgraph.tables.table import tidy

MAX_NAME = 200
MOST_COLUMNS = 40
"""By which the journal knows a row that has no id."""


class ConflictError(InputError):
    """The row has got another label since the page showed it."""


class Step(NamedTuple):
    """What it takes to undo a label or a skip."""

    row: int
    label: str | None
    """The one before. None for a skip."""
    was_confirmed: bool


class ReviewState:
    """Only one thread at a time may use it."""

    def __init__(self, folder: Path, options: dict[str, Any]) -> None:
        known, self.folder, self.journal = digest(folder / PREDICTIONS), folder, Journal(folder)
        self.request = read_request(folder, **options)
        data = self.request.data
        self.classes, self.y = data.classes.copy(), data.y.copy()
        self.skipped = np.zeros(len(self.y), dtype=bool)
        self.confirmed: set[int] = set()
        """The rows that got their label in this review, and so are not suspect."""
        self._steps: list[Step] = []
        self.content = Content(self.request)
        id = self.content.id_column
        self._telling = [id] if id else [*self.request.kinds.used][:MOST_COLUMNS]
        self._cells = data.table.columns[data.label].copy()
        given = {name: options[name] for name in options if options[name] not in (None, [])}
        if not given.get("forget"):
            given.pop("forget", None)
        if given.pop("labels", None):  # through the journal, or each refit would overrule the page
            old = read_request(folder, **given).data.table.columns[data.label]
            pairs = enumerate(zip(old, self._cells, strict=True))
            self.journal.add([self._entry(row, a, b) for row, (a, b) in pairs if a != b])
        self.refitter = Refitter(self.journal, given, known)

    def label_of(self, row: int) -> str:
        return "" if self.y[row] == UNLABELED else self.classes[self.y[row]]

    def next_row(self) -> int | None:
        """Return the first open row by priority. Skipped rows come again when no other is left."""
        fit = self.refitter.suggestions
        order = np.r_[fit.order if fit else self.request.last_round.order, : len(self.y)].astype(
            int
        )
        order = order[self.y[order] == UNLABELED]
        if self.skipped[order].all():
            self.skipped[:] = False
        return int(order[self.skipped[order].argmin()]) if len(order) else None

    def suspects(self) -> Indices:
        fit = self.refitter.suggestions
        rows = fit.suspects if fit else np.empty(0, dtype=int)
        return rows[~np.isin(rows, [*self.confirmed]) & (self.y[rows] != UNLABELED)]

    def label(self, row: int, name: str, shown: str) -> None:
        """`shown` is the label that the page showed for the row."""
        before, name = self.label_of(row), self._checked(name)
        if class_key(before) not in (class_key(shown), class_key(name)):
            raise ConflictError(
                f"Another tab has just made this row {before or 'unlabeled'!r}. "
                "Choose again to overrule that."
            )
        self._set(row, name)
        self._steps.append(Step(row, before, row in self.confirmed))
        self.confirmed.add(row)

    def skip(self, row: int) -> None:
        self._steps.append(Step(row, None, row in self.confirmed))
        self.skipped[row] = True
        if self.y[row] != UNLABELED:
            self.confirmed.add(row)

    def undo(self) -> int:
        """Take back the last label or skip, and return its row."""
        if not self._steps:
            raise InputError("There is nothing to undo since the review started.")
        row, before, was_confirmed = self._steps[-1]
        if before is not None:
            self._set(row, before)
        self._steps.pop()
        self.skipped[row] = False
        if not was_confirmed:
            self.confirmed.discard(row)
        return row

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

    def _set(self, row: int, name: str) -> None:
        self.journal.add([self._entry(row, self._cells[row], name)])
        self._cells[row] = name
        if name and name not in self.classes:
            self.classes.append(name)
        self.y[row] = self.classes.index(name) if name else UNLABELED
        self.refitter.after_label()

    def _entry(self, row: int, before: str, name: str) -> Entry:
        return Entry.of(self.request.data.table, self._telling, row, before, name)
