"""The labels that the review page has taken and that predictions.csv does not hold yet.

Each is one line of JSON. It names its row by content, so a sorted table gets them right too.
"""

import json
import logging
import os
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from threading import Lock
from typing import NamedTuple, Self

from jointgraph.errors import InputError
from jointgraph.files import atomic
from jointgraph.tables.labels import class_key
from jointgraph.tables.numbers import readings
from jointgraph.tables.table import Table, fold, shorten

log = logging.getLogger(__name__)

JOURNAL, LOCK = "new-labels.jsonl", ".review.lock"
FORMAT = 1


class Entry(NamedTuple):
    row: int
    """From 1. It decides among equal rows."""
    before: str
    label: str
    """Empty where a label was taken back."""
    excerpt: str
    """For a person who must find the row."""
    columns: list[str]
    key: str
    """Of the row's cells in those columns."""
    format: int = FORMAT

    @classmethod
    def of(cls, table: Table, columns: list[str], row: int, before: str, label: str) -> Self:
        cells = [table.columns[name][row] for name in columns]
        return cls(row + 1, before, label, shorten("; ".join(cells), 200), columns, row_key(cells))


def row_key(cells: Iterable[str]) -> str:
    """Hash cells so that a spreadsheet's way of writing a number or a space changes nothing."""
    numbers = ((cell, readings(cell).point) for cell in cells)
    plain = [fold(cell) if number is None else f"{number:.9g}" for cell, number in numbers]
    return sha256("\0".join(plain).encode(errors="replace")).hexdigest()[:16]


def row_keys(table: Table, columns: Iterable[str]) -> list[str]:
    cells = (table.columns.get(name, [""] * len(table)) for name in columns)
    return [*map(row_key, zip(*cells, strict=True))]


def read_journal(folder: Path) -> list[Entry]:
    """A last line that a crash cut off is left out: the page never showed it as saved."""
    try:
        lines = (folder / JOURNAL).read_bytes().split(b"\n")[:-1]
        entries = [Entry(**json.loads(line)) for line in lines if line.strip()]
    except (FileNotFoundError, NotADirectoryError):
        return []
    except (ValueError, TypeError) as error:
        raise InputError(f"{folder / JOURNAL} is damaged ({error}). Mend or remove it.") from None
    if any(entry.format != FORMAT for entry in entries):
        raise InputError(f"{folder / JOURNAL} is from a later jointgraph. Upgrade to read it.")
    return entries


def journal_beside(file: Path) -> list[Entry]:
    """Read it before the table: a review that saves meanwhile moves labels from it to there."""
    return read_journal(file.parent) if file.stem.startswith("predictions") else []


class Journal:
    """A folder's journal, open for writing. Any thread may use it."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.entries, self._lock = folder, read_journal(folder), Lock()
        self.forget(0)  # writing the file anew drops a line that was cut off

    def add(self, entries: list[Entry]) -> None:
        with self._lock:
            _append(self.folder / JOURNAL, entries)
            self.entries += entries

    def forget(self, count: int) -> None:
        """Drop the first entries, once the table holds them."""
        with self._lock:
            if rest := self.entries[count:]:
                with atomic(self.folder / JOURNAL) as partial:
                    _append(partial, rest)
            else:
                (self.folder / JOURNAL).unlink(missing_ok=True)
            self.entries = rest


def _append(path: Path, entries: list[Entry]) -> None:
    """Return once they are on the disk. If that fails, no part of them stays."""
    with path.open("ab", buffering=0) as file:
        end, lines = file.tell(), "".join(json.dumps(each._asdict()) + "\n" for each in entries)
        if file.write(lines.encode()) < len(lines):
            file.truncate(end)
            raise OSError(f"The disk of {path} is full.")
        os.fsync(file.fileno())


def replayed(table: Table, label: str, entries: list[Entry]) -> Table:
    """Return the table with the journal's labels. One that was typed there since then stays."""
    log.info("Taking the labels from `jointgraph review` in %s: %d", JOURNAL, len(entries))
    changes: dict[tuple[int, str], list[Entry]] = defaultdict(list)
    rows: dict[str, list[int]] = defaultdict(list)
    for entry in entries:
        changes[entry.row, entry.key].append(entry)
    for columns in {tuple(entry.columns) for entry in entries}:
        for row, key in enumerate(row_keys(table, columns)):
            rows[key].append(row)
    cells = table.columns[label].copy()
    for steps in changes.values():
        last, passed = steps[-1], {class_key(each.before) for each in steps}
        if not rows[last.key]:
            raise InputError(
                f"{JOURNAL} holds labels from `jointgraph review`, but {table.source} has been "
                f"changed since, and has no row like {last.excerpt!r}. Copy the labels from that "
                "file into the table, and then remove it."
            )
        open_rows = [row for row in rows[last.key] if class_key(cells[row]) in passed]
        done = [row for row in rows[last.key] if class_key(cells[row]) == class_key(last.label)]
        if open_rows and last.row - 1 not in done:
            cells[last.row - 1 if last.row - 1 in open_rows else open_rows[0]] = last.label
        elif not done:
            log.warning(
                "%s got the label %r in the review, but the table now says %r, which stays",
                table.where(rows[last.key][0]),
                last.label,
                cells[rows[last.key][0]],
            )
    return replace(table, columns=table.columns | {label: cells})
