"""The labels that the review page has taken and that predictions.csv does not hold yet.

Each is one line of JSON. It names its row by content, so a sorted table gets them right too.
"""

import json
import os
from collections import Counter
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from jointgraph.errors import InputError
from jointgraph.files import atomic
from jointgraph.tables.table import Table

JOURNAL, LOCK = "new-labels.jsonl", ".review.lock"
FORMAT = 1


class Entry(NamedTuple):
    key: str
    label: str
    """Empty where a label was taken back."""
    row: int
    """From 1. It is only for a person who reads the file."""
    format: int = FORMAT


def row_keys(table: Table, label: str) -> list[str]:
    columns = (table.columns[name] for name in sorted(table.columns) if name != label)
    keys, seen = [], Counter[str]()
    for cells in zip(*columns, strict=True):
        content = sha256("\0".join(cells).encode()).hexdigest()[:16]
        seen[content] += 1
        keys.append(f"{content}-{seen[content]}")
    return keys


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


class Journal:
    """A folder's journal, open for writing. Any thread may use it."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.entries, self._lock = folder, read_journal(folder), Lock()
        self.forget(0)  # which drops a line that was cut off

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
    """Return the table with the journal's labels in the column `label`."""
    rows = {key: row for row, key in enumerate(row_keys(table, label))}
    cells = table.columns[label].copy()
    for entry in entries:
        if entry.key not in rows:
            raise InputError(
                f"{JOURNAL} holds labels from `jointgraph review`, but {table.source} has been "
                f"changed since, and what was its row {entry.row} is not in it. Copy those labels "
                f"into the table, and remove {JOURNAL}."
            )
        cells[rows[entry.key]] = entry.label
    return replace(table, columns=table.columns | {label: cells})
