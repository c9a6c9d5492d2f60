"""Keep what pretrained models compute on disk, by content, so that a row is encoded only once."""

import logging
import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from hashlib import sha256
from itertools import chain
from pathlib import Path

import numpy as np
import platformdirs

from jointgraph.arrays import Vector

log = logging.getLogger(__name__)

MOST_ROWS = 400_000
"""Two of the largest tables. The oldest embeddings make room."""
BATCH = 200
"""An interrupted run loses no more than this many."""


def cached_embeddings(
    model: str, contents: Sequence[bytes], embed: Callable[[list[int]], Iterable[Vector]]
) -> list[Vector]:
    """Return an embedding for each content. `embed` gets the positions of those that are new.

    `model` names all else that the embeddings depend on.
    """
    prefix = sha256(model.encode(errors="surrogatepass")).digest()
    keys = [sha256(prefix + content).digest() for content in contents]
    known: dict[bytes, bytes] = {}
    with _database() as database:
        query = "SELECT key, embedding FROM embeddings WHERE key = ?"
        known.update(chain.from_iterable(database.execute(query, [key]) for key in keys))
    if new := {key: place for place, key in enumerate(keys) if key not in known}:
        unsaved = []
        for count, (key, embedding) in enumerate(zip(new, embed([*new.values()]), strict=True), 1):
            known[key] = embedding.astype("<f4").tobytes()
            unsaved += [(key, known[key])] * bool(len(embedding))  # a failure may pass
            if count % BATCH == 0 or count == len(new):
                _store(unsaved)
                unsaved.clear()
    return [np.frombuffer(known[key], "<f4") for key in keys]


def _store(rows: list[tuple[bytes, bytes]]) -> None:
    with _database() as database:
        last = "(SELECT max(rowid) FROM embeddings)"
        database.executemany("INSERT OR IGNORE INTO embeddings VALUES (?, ?)", rows)
        database.execute(f"DELETE FROM embeddings WHERE rowid <= {last} - ?", [MOST_ROWS])


@contextmanager
def _database() -> Iterator[sqlite3.Connection]:
    """Yield the cache, or an empty one if it is off or unusable: that costs only time."""
    folder = os.environ.get("JOINTGRAPH_EMBEDDINGS", platformdirs.user_cache_dir("jointgraph"))
    try:
        Path(folder).mkdir(mode=0o700, parents=True, exist_ok=True)
        database = _connect(Path(folder, "embeddings-1.sqlite") if folder else ":memory:")
    except (OSError, sqlite3.Error) as error:
        log.info("The cache in %s cannot be opened: %s", folder, error)
        database = _connect(":memory:")
    try:
        with closing(database), database:
            yield database
    except sqlite3.Error as error:
        log.info("The cache in %s cannot be used: %s", folder, error)


def _connect(path: Path | str) -> sqlite3.Connection:
    database = sqlite3.connect(path)
    database.execute("CREATE TABLE IF NOT EXISTS embeddings (key BLOB UNIQUE, embedding BLOB)")
    return database
