"""The record of a labeling project: its rows, and all that has happened to their labels."""

import json
import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from math import inf
from typing import Any, NamedTuple, Self

import numpy as np

from jointgraph.project.database import Database
from jointgraph.project.draws import AUDIT, Draw, Queue
from jointgraph.project.keys import packed, unpacked
from jointgraph.tables.table import StoredNumber, Table, check_size, name_key

GIVEN, CHANGED, CONFIRMED, SKIPPED, REMOVED = "given", "changed", "confirmed", "skipped", "removed"
PAGE = "the review page"
"""The source of its labels. A file's is its path."""
EARLIER = "an earlier round"
"""The source of the labels of a folder of version 0.1."""
KEPT_PLACES = 500
"""Of an earlier round's queue, whose workbook may yet come back."""

_encoded = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


class Event(NamedTuple):
    key: str
    label: str
    """The row's label from then on, or "" for none."""
    action: str
    source: str

    @classmethod
    def of(cls, key: str, before: str, label: str, source: str) -> Self:
        action = CONFIRMED if label == before else CHANGED if before else GIVEN
        return cls(key, label, action if label else REMOVED, source)


class Rows(NamedTuple):
    keys: list[str]
    table: Table
    """The cells as they were read. Those of a label column may have been overruled since."""


class Round(NamedTuple):
    number: int
    column: str
    last_event: int
    """Its exports showed the labels as this many events left them."""


class Merge(NamedTuple):
    source: str
    round: int
    labels: dict[str, str]


class Record(Database):
    """Label columns go by their `name_key`. Events are only ever added."""

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self._rows: Rows | None = None
        self._events: list[tuple[str, Event]] = []
        self.has_new_rows = False
        """Whether any row or cell has changed since this was opened."""

    @property
    def rows(self) -> Rows:
        if self._rows is None:
            keys, cells = [], []
            for found in self.scan("rows", "key, cells"):
                keys += [key for _, key, _ in found]
                cells += json.loads(f"[{','.join(row for *_, row in found)}]")
            about = self.fact("table", {"columns": [], "likely_decimal": None})
            columns = zip(about["columns"], map(_typed, zip(*cells, strict=True)), strict=False)
            self._rows = _rows(keys, dict(columns), about["likely_decimal"])
        return self._rows

    def set_rows(self, keys: list[str], table: Table, is_file: bool = False) -> None:
        """If the table `is_file`, whole and in order, this round's messages name its lines."""
        check_size("The project", rows=len(keys), columns=len(table.columns))
        old = self.rows
        if (keys, [*table.columns.items()]) != (old.keys, [*old.table.columns.items()]):
            cells = map(_encoded, zip(*map(_untyped, table.columns.values()), strict=True))
            self.set_facts(
                ("DELETE FROM rows", [()]),
                ("INSERT INTO rows VALUES (NULL, ?, ?)", zip(keys, cells, strict=True)),
                table={"columns": [*table.columns], "likely_decimal": table.likely_decimal},
            )
            self.has_new_rows = True
        self._rows = (
            Rows(keys, table) if is_file else _rows(keys, table.columns, table.likely_decimal)
        )

    def add_arrivals(self, keys: Iterable[str]) -> None:
        if self.last_round and (content := packed(keys)):
            self.write(("INSERT INTO arrivals VALUES (?, ?)", [(self.last_round, content)]))

    @property
    def arrivals(self) -> dict[str, int]:
        """The rows that the first round lacked, each with the round after which it came."""
        found = self.all("SELECT * FROM arrivals ORDER BY round")
        return {key: number for number, keys in found for key in unpacked(keys)}

    @property
    def links(self) -> Table | None:
        """The edge list as it was read, with the links to ids that no row has yet."""
        if (stored := self.fact("links")) is None:
            return None
        columns = {name: _typed(cells) for name, cells in stored["columns"].items()}
        table = Table(stored["source"], columns, stored["lines"], stored["unit"])
        return replace(table, likely_decimal=stored["likely_decimal"])

    @links.setter
    def links(self, edges: Table) -> None:
        columns = {name: _untyped(cells) for name, cells in edges.columns.items()}
        about = {"source": edges.source, "unit": edges.unit, "likely_decimal": edges.likely_decimal}
        self.set_facts(links=about | {"columns": columns, "lines": edges.lines})

    @property
    def events(self) -> list[tuple[str, Event]]:
        """Each with its label column, the oldest first. Another process may have added some."""
        label = cache(lambda classes: "".join(json.loads(classes)))
        columns = "label_column, key, classes, action, source"
        for found in self.scan("labels", columns, after=len(self._events)):
            self._events += [(c, Event(k, label(cs), a, s)) for _, c, k, cs, a, s in found]
        return self._events

    def latest(self, column: str, until: int | None = None) -> dict[str, Event]:
        """Return each row's last event, by its key, among the first `until`."""
        column = name_key(column)
        return {event.key: event for its, event in self.events[:until] if its == column}

    def labels(self, column: str, until: int | None = None) -> dict[str, str]:
        return {key: e.label for key, e in self.latest(column, until).items() if e.label}

    @property
    def label_columns(self) -> list[str]:
        return self.fact("label_columns", [])

    def add_label_column(self, column: str) -> None:
        if name_key(column) not in map(name_key, self.label_columns):
            self.set_facts(label_columns=[*self.label_columns, column])

    def separator(self, column: str) -> str | None:
        """Return what stands between tags, once a cell has shown it."""
        return self.fact(f"separator {name_key(column)}")

    def set_separator(self, column: str, separator: str) -> None:
        self.set_facts(**{f"separator {name_key(column)}": separator})

    def add_events(
        self,
        column: str,
        events: Iterable[Event],
        draws: Mapping[str, Draw] | None = None,
        **facts: Any,
    ) -> None:
        column, number = name_key(column), self.last_round
        classes = cache(lambda label: _encoded([label] if label else []))
        rows = ((e.key, column, classes(e.label), e.action, e.source, number) for e in events)
        drawn = ((key, column, *draw) for key, draw in (draws or {}).items())
        self.set_facts(
            ("INSERT INTO labels VALUES (NULL, ?, ?, ?, ?, ?, ?)", rows),
            (f"INSERT INTO draws VALUES (NULL, {'?, ' * 7}(SELECT MAX(id) FROM labels))", drawn),
            **facts,
        )

    def draws(self, column: str, until: float = inf) -> dict[str, Draw]:
        """Return them in their order. An audit row stays one, however it is answered later."""
        draws, column = dict[str, Draw](), name_key(column)
        for found in self.scan(
            "draws", "last_label, label_column, key, reason, round, chance, pool, sureness"
        ):
            for _, last, its, key, *draw in found:
                is_open = key not in draws or draws[key].reason != AUDIT
                if its == column and (last or 0) <= until and is_open:
                    draws.pop(key, None)
                    draws[key] = Draw(*draw)
        return draws

    def history(self, column: str) -> list[dict[str, Any]]:
        return self.fact(f"history {name_key(column)}", [])

    @property
    def rounds(self) -> list[Round]:
        return [Round(*each) for each in self.all("SELECT * FROM rounds ORDER BY id")]

    @property
    def last_round(self) -> int:
        return self.one("SELECT MAX(id) FROM rounds") or 0

    def queues(self, column: str) -> list[Queue]:
        """Return each round's, the oldest first. Only the last is whole."""
        query = "SELECT round, reason, keys, chances, pool, sureness FROM queues WHERE "
        found = self.all(query + "label_column = ? AND length(keys)", name_key(column))
        return [
            Queue(n, why, unpacked(keys), np.frombuffer(p, "<f8"), pool, np.frombuffer(s, "<f2"))
            for n, why, keys, p, pool, s in found
        ]

    def guesses(self, column: str) -> dict[str, str]:
        """Return what the last round predicted for each unlabeled row, or ""."""
        query = "SELECT keys, guesses, classes FROM queues WHERE label_column = ? AND classes > ''"
        for keys, guesses, classes in self.all(query, name_key(column)):
            names = json.loads(classes)
            numbers = np.frombuffer(guesses, _number_type(len(names))).tolist()
            return dict(zip(unpacked(keys), map(names.__getitem__, numbers), strict=True))
        return {}

    def add_round(
        self,
        options: dict[str, Any],
        last_event: int,
        queue: Queue,
        guesses: list[str],
        history: list[Any],
    ) -> None:
        """The `guesses` are for the rows of the queue."""
        column, chances = name_key(options["label"]), queue.chances.astype("<f8").tobytes()
        classes = {name: number for number, name in enumerate(dict.fromkeys(guesses))}
        number = self.last_round + 1
        row = number, column, queue.reason, packed(queue.keys), chances, queue.pool
        guessed = (
            queue.sureness.astype("<f2").tobytes(),
            np.array([*map(classes.get, guesses)], _number_type(len(classes))).tobytes(),
            _encoded([*classes]),
        )
        shortened = """UPDATE queues SET keys = substr(keys, 1, ?), chances = substr(chances, 1, ?),
            sureness = x'', guesses = x'', classes = '' WHERE label_column = ? AND classes > ''"""
        self.set_facts(
            ("INSERT INTO rounds VALUES (?, ?, ?)", [(number, column, last_event)]),
            (shortened, [(8 * KEPT_PLACES, 8 * KEPT_PLACES, column)]),
            ("INSERT INTO queues VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", [(*row, *guessed)]),
            **{"options": options, f"history {column}": history},
        )

    def merges(self, column: str) -> list[Merge]:
        """Return what each merged file gave, the oldest first."""
        query = "SELECT source, round, labels FROM merges WHERE label_column = ? ORDER BY id"
        return [
            Merge(s, r, json.loads(labels)) for s, r, labels in self.all(query, name_key(column))
        ]

    def add_merge(self, column: str, source: str, labels: dict[str, str]) -> None:
        row = name_key(column), source, self.last_round, _encoded(labels)
        self.write(("INSERT INTO merges VALUES (NULL, ?, ?, ?, ?)", [row]))

    @property
    def exports(self) -> set[tuple[str, str]]:
        """The names and digests of the files that hold nothing which the record lacks."""
        return set(self.all("SELECT name, digest FROM exports"))

    def set_exports(self, files: Iterable[tuple[str, str]], sources: Iterable[str] = ()) -> None:
        """What is typed into the `sources` from now on is new, whatever they gave before."""
        self.write(
            ("DELETE FROM exports", [()]),
            ("INSERT INTO exports VALUES (?, ?)", sorted(files)),
            ("UPDATE merges SET source = '' WHERE source = ?", [(each,) for each in sources]),
        )

    def as_text(self) -> str:
        """Return all but the rows, for a data frame that holds those itself."""
        copy = type(self)(content=self.content())
        copy.write(("DELETE FROM rows", [()]))
        copy.all("VACUUM")
        return b64encode(zlib.compress(copy.content(), 1)).decode()

    @classmethod
    def from_text(cls, text: str) -> Self:
        return cls(content=zlib.decompress(b64decode(text)))


def _number_type(count: int) -> np.dtype[Any]:
    return np.min_scalar_type(count).newbyteorder("<")


def _rows(keys: list[str], columns: dict[str, list[str]], likely_decimal: str | None) -> Rows:
    """Messages name a row by the line of predictions.csv on which it starts."""
    heights = np.ones(len(keys), int)
    for cells in (cells for cells in columns.values() if "\n" in "".join(cells)):
        heights += [cell.count("\n") for cell in cells]
    lines = (2 + heights.cumsum() - heights).tolist()
    return Rows(keys, Table("predictions.csv", columns, lines, likely_decimal=likely_decimal))


def _untyped(cells: list[str]) -> list[Any]:
    """A stored number goes in a list, since JSON's own numbers would lose digits."""
    if StoredNumber not in map(type, cells):
        return cells
    return [[cell] if type(cell) is StoredNumber else cell for cell in cells]


def _typed(cells: Sequence[Any]) -> list[str]:
    return [StoredNumber(cell[0]) if type(cell) is list else cell for cell in cells]
