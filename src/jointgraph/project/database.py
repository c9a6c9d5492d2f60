"""The SQLite file of a record: its tables, and how it is opened, copied and read."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, Self

from jointgraph.errors import InputError

FORMAT = 1
SCHEMA = f"""
    PRAGMA user_version = {FORMAT};
    CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT);
    CREATE TABLE rows (id INTEGER PRIMARY KEY, key TEXT, cells TEXT);
    CREATE TABLE labels (id INTEGER PRIMARY KEY, key TEXT, label_column TEXT, classes TEXT,
        action TEXT, source TEXT, round INTEGER);
    CREATE TABLE draws (id INTEGER PRIMARY KEY, key TEXT, label_column TEXT, reason TEXT,
        round INTEGER, chance REAL, pool INTEGER, sureness REAL, last_label INTEGER);
    CREATE TABLE arrivals (round INTEGER, keys BLOB);
    CREATE TABLE rounds (id INTEGER PRIMARY KEY, label_column TEXT, last_label INTEGER);
    CREATE TABLE queues (round INTEGER PRIMARY KEY, label_column TEXT, reason TEXT, keys BLOB,
        chances BLOB, pool INTEGER, sureness BLOB, guesses BLOB, classes TEXT);
    CREATE TABLE merges (id INTEGER PRIMARY KEY, label_column TEXT, source TEXT, round INTEGER,
        labels TEXT);
    CREATE TABLE exports (name TEXT, digest TEXT);
"""
_AT_ONCE = 2000
"""Rows of one query. A reader blocks the review page's writes for as long as a query takes."""


class Database:
    def __init__(self, path: Path | None = None, content: bytes | None = None) -> None:
        """Without a `path` it lives in memory, and starts empty or from its `content`."""
        self.path = path
        with self._faults():
            uri = f"{path.absolute().as_uri()}?mode=rw" if path else ":memory:"
            self._connection = sqlite3.connect(uri, 60, uri=True, check_same_thread=False)
            if content:
                self._connection.deserialize(content)
            elif not path:
                self._connection.executescript(SCHEMA)
            self._connection.execute("PRAGMA trusted_schema = OFF")
            if (version := self.one("PRAGMA user_version")) < 1:
                raise sqlite3.DatabaseError("it is no project")
        if version > FORMAT:
            raise InputError(f"{path or 'The project'} is from a later jointgraph. Upgrade.")

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (None, self.content())

    def content(self) -> bytes:
        with self._faults():
            if self.path and (fault := self.one("PRAGMA quick_check")) != "ok":
                raise sqlite3.DatabaseError(fault)
            return self._connection.serialize()

    @classmethod
    def copy_of(cls, path: Path) -> Self:
        with closing(cls(path)) as stored:
            return cls(content=stored.content())

    def close(self) -> None:
        self._connection.close()

    def all(self, query: str, *values: Any) -> list[Any]:
        with self._faults():
            return self._connection.execute(query, values).fetchall()

    def one(self, query: str, *values: Any) -> Any:
        return next((value for (value,) in self.all(query, *values)), None)

    def scan(self, table: str, columns: str, after: int = 0) -> Iterator[list[Any]]:
        """Yield a table's rows, some at a time, each with its id first."""
        query = f"SELECT id, {columns} FROM {table} WHERE id > ? ORDER BY id LIMIT {_AT_ONCE}"
        while found := self.all(query, after):
            yield found
            after = found[-1][0]

    def write(self, *steps: tuple[str, Iterable[Any]]) -> None:
        """Run each statement for each of its rows of values: all of them, or none."""
        with self._faults(), self._connection:
            for statement, rows in steps:
                self._connection.executemany(statement, rows)

    def fact(self, name: str, default: Any = None) -> Any:
        value = self.one("SELECT value FROM facts WHERE name = ?", name)
        return default if value is None else json.loads(value)

    def set_facts(self, *steps: tuple[str, Iterable[Any]], **facts: Any) -> None:
        rows = [(name, json.dumps(value)) for name, value in facts.items()]
        self.write(*steps, ("REPLACE INTO facts VALUES (?, ?)", rows))

    @contextmanager
    def _faults(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            raise OSError(f"{self.path or 'The project'}: {error}") from None
        except sqlite3.DatabaseError as error:
            raise InputError(
                f"{self.path or 'The project'} is damaged ({error}). Restore it from a copy. Or "
                "move it away, to go on with the labels that predictions.csv has."
            ) from None
