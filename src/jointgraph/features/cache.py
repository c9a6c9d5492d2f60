"""Keep what pretrained models compute on disk, by content, so that a row is encoded only once."""

import logging
import os
import sqlite3
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cache
from hashlib import sha256
from importlib.metadata import distributions
from itertools import chain
from pathlib import Path

import numpy as np
import platformdirs

from jointgraph.arrays import Vector
from jointgraph.features.progress import progress
from jointgraph.files import digest

log = logging.getLogger(__name__)

MOST_ROWS = 400_000
"""Two of the largest tables. The oldest embeddings make room."""
BATCH = 1024
"""A run that is killed loses no more than this many."""


def cached_embeddings(
    what: str, model: str, contents: Sequence[bytes], embed: Callable[[list[int]], Iterable[Vector]]
) -> list[Vector]:
    """Return an embedding for each content. `embed` gets the positions of those that are new.

    They come the shortest first, which wastes least in a batch, and whatever the order of the rows.
    `model` names all else that the embeddings depend on.
    """
    prefix = sha256(model.encode(errors="surrogatepass")).digest()
    keys = [sha256(prefix + content).digest() for content in contents]
    known: dict[bytes, bytes] = {}
    with _database() as database:
        query = "SELECT key, CAST(embedding AS BLOB) FROM embeddings WHERE key = ?"
        for key, stored in chain.from_iterable(database.execute(query, [key]) for key in keys):
            if stored and stored == _sealed(key, stored[4:]):
                known[key] = stored[4:]
    order = sorted(range(len(keys)), key=lambda place: (len(contents[place]), contents[place]))
    new, unsaved = {keys[place]: place for place in order if keys[place] not in known}, []
    try:
        computed = zip(new, embed([*new.values()]) if new else (), strict=True)
        for key, embedding in progress(f"Encoding {what}", len(new), computed):
            known[key] = embedding.astype("<f4").tobytes()
            if len(embedding):  # a failure may pass
                unsaved.append((key, _sealed(key, known[key])))
            if len(unsaved) == BATCH:
                _store(unsaved)
                unsaved.clear()
    finally:
        if unsaved:
            _store(unsaved)
    return [np.frombuffer(known[key], "<f4") for key in keys]


@cache
def fingerprint(modules: tuple[str, ...], packages: tuple[str, ...]) -> str:
    """Describe the code that prepares the inputs, so that a change in it ends what was kept."""
    sources = [digest(Path(str(sys.modules[name].__file__))) for name in modules]
    return " ".join([*sources, *(d.version for name in packages for d in distributions(name=name))])


def _sealed(key: bytes, embedding: bytes) -> bytes:
    return zlib.crc32(key + embedding).to_bytes(4) + embedding


def _store(rows: list[tuple[bytes, bytes]]) -> None:
    with _database() as database:
        last = "(SELECT max(rowid) FROM embeddings)"
        database.executemany("REPLACE INTO embeddings VALUES (?, ?)", rows)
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
