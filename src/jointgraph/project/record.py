"""The record of a labeling project: its rows, and all that has happened to their labels."""

import json
import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple, Self

from jointgraph.project.database import Database
from jointgraph.project.keys import packed, unpacked
from jointgraph.tables.table import StoredNumber, Table, check_size, name_key

GIVEN, CHANGED, CONFIRMED, SKIPPED, REMOVED = "given", "changed", "confirmed", "skipped", "removed"
PAGE = "the review page"
"""The source of its labels. A file's is its path."""
EARLIER = "an earlier round"
"""The source of the labels of a folder of version 0.1."""
LEAST_DRAWN = 5
"""Labels of one round, on rows that it asked for, that show the priority at work."""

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

    def add_events(self, column: str, events: Iterable[Event], drawn: Iterable[str] = ()) -> None:
        """`drawn` are the keys of those rows that the last round had asked for."""
        column, number = name_key(column), self.last_round
        reason = "find" if self.fact("options", {}).get("find") else "doubt"
        classes = cache(lambda label: _encoded([label] if label else []))
        rows = ((e.key, column, classes(e.label), e.action, e.source, number) for e in events)
        self.write(
            ("INSERT INTO labels VALUES (NULL, ?, ?, ?, ?, ?, ?)", rows),
            ("INSERT INTO draws VALUES (?, ?, ?, ?)", [(k, column, reason, number) for k in drawn]),
        )

    def is_by_priority(self, column: str) -> bool:
        """Tell whether the priority has chosen labels, which are not meant to be a fair sample."""
        query = "SELECT COUNT(DISTINCT key) FROM draws WHERE label_column = ? GROUP BY round"
        is_drawn = any(count >= LEAST_DRAWN for (count,) in self.all(query, name_key(column)))
        return is_drawn or self.fact(f"by priority {name_key(column)}", False)

    def history(self, column: str) -> list[dict[str, Any]]:
        return self.fact(f"history {name_key(column)}", [])

    @property
    def rounds(self) -> list[Round]:
        return [Round(*each) for each in self.all("SELECT * FROM rounds ORDER BY id")]

    @property
    def last_round(self) -> int:
        return self.one("SELECT MAX(id) FROM rounds") or 0

    def queue(self, column: str) -> dict[str, str]:
        """Return the last round's unlabeled rows by priority, each with its guess or ""."""
        query = "SELECT keys, guesses, classes FROM queues WHERE label_column = ?"
        for keys, guesses, classes in self.all(query, name_key(column)):
            return dict(
                zip(unpacked(keys), map(json.loads(classes).__getitem__, guesses), strict=True)
            )
        return {}

    def add_round(
        self, options: dict[str, Any], last_event: int, queue: dict[str, str], history: list[Any]
    ) -> None:
        column = name_key(options["label"])
        classes = {name: number for number, name in enumerate(dict.fromkeys(queue.values()))}
        guesses = packed(queue), bytes(map(classes.__getitem__, queue.values()))
        self.set_facts(
            ("INSERT INTO rounds VALUES (NULL, ?, ?)", [(column, last_event)]),
            ("REPLACE INTO queues VALUES (?, ?, ?, ?)", [(column, *guesses, _encoded([*classes]))]),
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


def _rows(keys: list[str], columns: dict[str, list[str]], likely_decimal: str | None) -> Rows:
    """Messages name a row by its number in a spreadsheet that shows predictions.csv."""
    lines = [*range(2, len(keys) + 2)]
    return Rows(
        keys, Table("predictions.csv", columns, lines, "row", likely_decimal=likely_decimal)
    )


def _untyped(cells: list[str]) -> list[Any]:
    """A stored number goes in a list, since JSON's own numbers would lose digits."""
    return [[cell] if type(cell) is StoredNumber else cell for cell in cells]


def _typed(cells: Sequence[Any]) -> list[str]:
    return [StoredNumber(cell[0]) if type(cell) is list else cell for cell in cells]
