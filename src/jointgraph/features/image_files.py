"""Find the picture that a cell names or holds."""

import binascii
import re
from base64 import b64decode
from collections import Counter
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from urllib.parse import unquote

from jointgraph.tables.image_folder import SUFFIXES
from jointgraph.tables.table import Table, fold

MAX_BYTES = 200_000_000

Picture = Path | bytes
"""A file, or its content."""

_DATA = re.compile(r"\s*data:image/[\w.+-]+;base64,")
_ABSOLUTE = re.compile(r"/|[A-Za-z]:/")


def image_folder(table: Table, column: str) -> Path:
    """Return where relative paths start: in the table's folder, the working one, or a subfolder."""
    beside = (table.folder or Path()).absolute()
    found = {each: pictures_found(table, column, each) for each in (beside, Path.cwd())}
    if not any(found.values()):
        below = [each for each in beside.glob("[!.]*/") if pictures_found(table, column, each)]
        return below[0] if len(below) == 1 else beside
    return max(found, key=found.__getitem__)


def pictures_found(table: Table, column: str, folder: Path) -> int:
    """Count the pictures that some of the column's cells lead to, if paths start in that folder."""
    return sum(
        isinstance(p, bytes) or bool(file_state(p))
        for p in some_pictures(table, column, folder, 20)
    )


def some_pictures(table: Table, column: str, folder: Path, count: int) -> list[Picture]:
    cells = sorted(filter(None, table.columns[table.find(column)]))
    return [picture_of(folder, cell) for cell in cells[:: 1 + len(cells) // count]]


def picture_of(folder: Path, cell: str) -> Picture:
    """Forgive what Windows and spreadsheets do: another case, no suffix, another machine's root."""
    if data := _DATA.match(cell):
        with suppress(binascii.Error, ValueError):
            return b64decode(cell[data.end() :])
    typed = cell.strip().replace("\\", "/")
    if file_state(folder / typed):
        return folder / typed
    path = typed.strip('"')
    path = unquote(re.sub(r"^file://(/(?=\w:))?", "", path)) if path.startswith("file://") else path
    parts = path[:4096].split("/")
    starts = range(1, len(parts)) if _ABSOLUTE.match(path) else [0]
    found = (each for start in starts if file_state(each := _respelled(folder, parts[start:])))
    return folder / path if file_state(folder / path) else next(found, folder / typed)


def _respelled(folder: Path, parts: list[str]) -> Path:
    for part in parts:
        with suppress(OSError, ValueError):
            part = _names(folder, folder.stat().st_mtime_ns).get(fold(part), part)
        folder /= part
    return folder


@lru_cache(256)
def _names(folder: Path, changed: int) -> dict[str, str]:
    """Return the folder's entries by their folded names, and its pictures by their stems too."""
    pairs = [(fold(path.name), path.name) for path in folder.iterdir()]
    pairs += [(key.rpartition(".")[0], n) for key, n in pairs if Path(key).suffix in SUFFIXES]
    counts = Counter(key for key, _ in pairs)
    return {key: name for key, name in pairs if counts[key] == 1}


def file_state(path: Path) -> tuple[int, int] | None:
    """Return a file's size and time of change, or None if it is no file that may be a picture."""
    with suppress(OSError, ValueError):
        if path.is_file() and (state := path.stat()).st_size <= MAX_BYTES:
            return state.st_size, state.st_ctime_ns
    return None
