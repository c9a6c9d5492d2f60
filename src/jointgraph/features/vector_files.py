"""Read the vectors of some words from a word2vec (text or binary) or GloVe file.

A corpus needs a few percent of GoogleNews's 3.6 GB, so only the wanted words are held.
"""

import codecs
import gzip
import io
import re
import shutil
from collections.abc import Collection, Iterable
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

import numpy as np

from jointgraph.arrays import Matrix, Vector
from jointgraph.errors import InputError
from jointgraph.tables.unpacking import unpacked

_HEADER = re.compile(rb"\s*(\d+)[ \t]+([1-9]\d{0,4})[ \t\r]*\n")
_TEXT = re.compile(rb"\s*(\S[^\n]*?[ \t][-+]?[\d.]+([eE][-+]?\d+)?(\s[^\0-\10]*)?)?")
_OTHER_FORMATS = {
    rb"(?i)\s*<(!doctype|html|head|body|\?xml)": "it is an HTML page; download the vectors again",
    rb"version https://git-lfs": "it is a Git LFS pointer; run `git lfs pull`",
    rb"\x80[\x02-\x05]": "it is a pickle; save it with gensim's save_word2vec_format",
    rb"\xba\x16O/": "it is a fastText model; use the .vec file that comes with it",
    rb"\xff\xfe|\xfe\xff": "it is UTF-16 text; save it as UTF-8",
    rb"[ -~]+\r[^\r\n]": "its lines end in CR alone; save it with Unix or Windows line ends",
    rb"\s*(0 \d+\s*)?\Z": "the file is empty",
}


def read_vectors(path: Path, wanted: Collection[str]) -> tuple[list[str], Matrix]:
    """Return the `wanted` words that the file holds, and their vectors as float32 rows.

    Of a word listed twice, the first entry counts.
    """
    with unpacked(Path(path)) as file:
        try:
            dimensions, found = _read(io.BufferedReader(file, 1 << 20), Path(path), set(wanted))
            for word, vector in found.items():
                if not np.isfinite(vector).all():
                    raise ValueError(f"the vector of {word!r} holds NaN or infinity")
        except ValueError as error:
            raise InputError(f"Cannot read word vectors from {path}: {error}.") from None
    return list(found), np.array([*found.values()], np.float32).reshape(-1, dimensions)


def _read(file: io.BufferedReader, path: Path, wanted: set[str]) -> tuple[int, dict[str, Vector]]:
    if file.peek().startswith(codecs.BOM_UTF8):
        file.read(len(codecs.BOM_UTF8))
    start = file.peek()
    for pattern, cause in _OTHER_FORMATS.items():
        if re.match(pattern, start):
            raise ValueError(cause)
    if header := _HEADER.match(start):
        count, dimensions = map(int, header.groups())
        if not _TEXT.fullmatch(start[header.end() :][:4096]):
            return dimensions, _from_binary(file, path, wanted)
        file.read(header.end())
        return dimensions, _from_text(enumerate(file, 2), wanted, dimensions, count)
    if not _TEXT.fullmatch(start[:4096]):
        raise ValueError(f"it is in neither word2vec nor GloVe format; it starts {start[:40]!r}")
    lines = start.split(b"\n", 100)[:-1] or [start]
    dimensions = min(len(line.split()) for line in lines if line.strip()) - 1  # phrases have more
    return dimensions, _from_text(enumerate(file, 1), wanted, dimensions, 0)


def _from_binary(file: io.BufferedReader, path: Path, wanted: set[str]) -> dict[str, Vector]:
    from gensim.models import KeyedVectors

    found: dict[str, Vector] = {}

    class Sieve(KeyedVectors):
        def __init__(self, dimensions: int, *_: Any, **__: Any) -> None:
            super().__init__(dimensions)

        def add_vector(self, word: str, vector: Vector) -> int:
            if word in wanted:
                found.setdefault(word, vector)
            return 0

        def set_vecattr(self, *_: Any) -> None:
            """Keep no word counts."""

    # gensim takes only a file's name, and would tell how to unpack it from the name's ending.
    is_plain = isinstance(file.raw, io.BufferedReader) and path.suffix != ".gz"
    is_gzip = isinstance(file.raw, gzip.GzipFile) and path.suffix == ".gz" and path.is_file()
    with NamedTemporaryFile() as copy:
        if not (is_plain or is_gzip):
            shutil.copyfileobj(file, copy)
            copy.flush()
            path = Path(copy.name)
        Sieve.load_word2vec_format(str(path.absolute()), binary=True, unicode_errors="replace")
    return found


def _from_text(
    lines: Iterable[tuple[int, bytes]], wanted: set[str], dimensions: int, count: int
) -> dict[str, Vector]:
    """gensim stops at an entry with spaces, and takes ten times as long on NLTK's sample."""
    found: dict[str, Vector] = {}
    encoded, last = {word.encode() for word in wanted}, b""
    for number, line in ((number, line) for number, line in lines if not line.isspace()):
        count, last = count - 1, line
        if line.split(None, 1)[0] in encoded:
            entry, *values = line.rsplit(None, dimensions)
            try:
                vector = np.array(values, dtype=np.float32).reshape(dimensions)
            except ValueError:
                raise ValueError(
                    f"line {number} is damaged or cut off: it needs a word and {dimensions} numbers"
                ) from None
            if entry.strip() in encoded:
                found.setdefault(entry.strip().decode(), vector)
    if count > 0 or len(last.split()) <= dimensions:
        raise ValueError("it is cut off; download it again")
    return found
