"""Stream word vectors from a word2vec (text or binary) or GloVe file: plain, .gz or in a .zip.

gensim's loader holds every vector, 3.6 GB for GoogleNews. A corpus needs a few percent of them.
"""

import codecs
import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain
from pathlib import Path
from typing import IO

import numpy as np

from jointgraph.arrays import Matrix, Vector
from jointgraph.errors import InputError

_BLOCK = 1 << 20
_MAX_DIMENSIONS = 20_000
_HEADER = re.compile(rb"\s*(\d+)[ \t]+(\d+)\s*")
_NOT_VECTORS = re.compile(r"__MACOSX|(^|/)(\.|readme|licen[sc]e|meta\.json)", re.IGNORECASE)
_OTHER_FORMATS = {
    rb"\s*<(!doctype|html|head|body|\?xml)": "it is an HTML page; download the vectors again",
    rb"version https://git-lfs": "it is a Git LFS pointer; run `git lfs pull`",
    rb"\x80[\x02-\x05]": "it is a pickle; save it with gensim's save_word2vec_format",
    rb"\xba\x16O/": "it is a fastText model; use the .vec file that comes with it",
    rb"\xff\xfe|\xfe\xff": "it is UTF-16 text; save it as UTF-8",
}

Entries = Iterator[tuple[bytes, Vector]]


class _Unreadable(Exception):
    """The cause alone; `read_vectors` adds the file's name."""


def read_vectors(path: Path, wanted: Collection[str]) -> tuple[list[str], Matrix]:
    """Return the `wanted` words that the file holds, and their vectors as float32 rows.

    Of a word listed twice, the first entry counts. `a.zip/b.txt` names one file in an archive.
    """
    found: dict[str, Vector] = {}
    try:
        with _open(Path(path)) as stream:
            dimensions, entries = _entries(stream, {word.encode() for word in wanted})
            for word, vector in entries:
                if not np.isfinite(vector).all():
                    raise _Unreadable(f"the vector of {word.decode()!r} holds NaN or infinity")
                found.setdefault(word.decode(), vector)
    except (EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile):
        cause = "the archive is cut off or damaged; download it again"
    except OSError as error:
        cause = (error.strerror or str(error)).lower()
    except _Unreadable as error:
        cause = str(error)
    else:
        return list(found), np.array([*found.values()], np.float32).reshape(-1, dimensions)
    raise InputError(f"Cannot read word vectors from {path}: {cause}.")


@contextmanager
def _open(path: Path) -> Iterator[io.BufferedReader]:
    """Open the file, unpacking by what it holds and not by what it is called."""
    archive = next((p for p in path.parents if p.suffix.lower() == ".zip" and p.is_file()), None)
    with ExitStack() as stack:
        stream: IO[bytes] | gzip.GzipFile = stack.enter_context((archive or path).open("rb"))
        if _starts_with(stream, b"PK\x03\x04"):
            zipped = stack.enter_context(zipfile.ZipFile(stream))
            asked = path.relative_to(archive).as_posix() if archive else None
            stream = stack.enter_context(zipped.open(_member(zipped, asked)))
        if _starts_with(stream, b"\x1f\x8b"):
            stream = stack.enter_context(gzip.GzipFile(fileobj=stream))
        yield io.BufferedReader(stream, _BLOCK)  # type: ignore[arg-type]


def _starts_with(stream: IO[bytes] | gzip.GzipFile, magic: bytes) -> bool:
    start = stream.read(len(magic))
    stream.seek(0)
    return start == magic


def _member(archive: zipfile.ZipFile, asked: str | None) -> str:
    files = [member.filename for member in archive.infolist() if not member.is_dir()]
    if asked in files:
        return str(asked)
    if asked:
        raise _Unreadable(f"the archive has no such file; it holds {', '.join(files)}")
    names = [name for name in files if not _NOT_VECTORS.search(name)]
    # NLPL's archives hold the same vectors twice, as model.bin and model.txt.
    if len({Path(name).with_suffix("") for name in names}) == 1:
        return min(names)
    if not names:
        raise _Unreadable("the archive holds no vectors")
    raise _Unreadable(
        f"the archive holds {', '.join(names)}; choose one by adding /{names[0]} to the path"
    )


def _entries(stream: io.BufferedReader, wanted: set[bytes]) -> tuple[int, Entries]:
    """Tell the format from the start of the file. Return the dimension and the wanted entries."""
    line = stream.readline(_BLOCK).removeprefix(codecs.BOM_UTF8)
    while line.isspace():
        line = stream.readline(_BLOCK)
    if not line:
        raise _Unreadable("the file is empty")
    for pattern, cause in _OTHER_FORMATS.items():
        if re.match(pattern, line, re.IGNORECASE):
            raise _Unreadable(cause)
    header = _HEADER.fullmatch(line)
    count, dimensions = map(int, header.groups()) if header else (None, len(line.split()) - 1)
    if not 0 < dimensions <= _MAX_DIMENSIONS or not (header or _are_numbers(line.split()[1:])):
        raise _Unreadable(f"it is in neither word2vec nor GloVe format; it starts {line[:40]!r}")
    if count is None:
        return dimensions, _text_entries(chain([line], stream), wanted, dimensions, None)
    if count == 0:
        raise _Unreadable("the file is empty but for its header")
    if _is_text(stream.peek(_BLOCK)[:4096]):
        return dimensions, _text_entries(stream, wanted, dimensions, count)
    return dimensions, _binary_entries(stream, wanted, dimensions, count)


def _is_text(start: bytes) -> bool:
    fields = start.lstrip().partition(b"\n")[0].split()
    has_control_bytes = re.search(rb"[\x00-\x08\x0e-\x1f]", start)
    return not has_control_bytes and _are_numbers(fields[1:2])


def _are_numbers(fields: list[bytes]) -> bool:
    try:
        np.array(fields, dtype=float)
    except ValueError:
        return False
    return True


def _text_entries(
    lines: Iterator[bytes], wanted: set[bytes], dimensions: int, count: int | None
) -> Entries:
    seen, last = 0, b""
    for number, line in enumerate(lines, start=1 if count is None else 2):
        if line.isspace():
            continue
        seen, last = seen + 1, line
        if line.split(None, 1)[0] not in wanted:
            continue
        word, *values = line.split()
        if len(values) == dimensions and _are_numbers(values):
            yield word, np.array(values, dtype=np.float32)
        # Some GloVe entries are phrases, such as "at name@domain.com": they match no token.
        elif len(values) <= dimensions or _are_numbers(values):
            cause = "damaged" if line.endswith(b"\n") else "cut off"
            raise _Unreadable(f"line {number} is {cause}: it needs a word and {dimensions} numbers")
    if count is not None and seen < count:
        raise _Unreadable(f"it is cut off after {seen:,} of {count:,} words; download it again")
    if len(last.split()) <= dimensions:
        raise _Unreadable("it is cut off in its last line; download it again")


def _binary_entries(stream: IO[bytes], wanted: set[bytes], dimensions: int, count: int) -> Entries:
    block, start, size = b"", 0, 4 * dimensions
    for seen in range(count):
        while (space := block.find(b" ", start)) < 0 or space + 1 + size > len(block):
            more = stream.read(_BLOCK)
            if not more or len(block) - start > _BLOCK:
                raise _Unreadable(
                    f"it is cut off after {seen:,} of {count:,} words; download it again"
                )
            block, start = block[start:] + more, 0
        word, start = block[start:space].lstrip(b"\n"), space + 1 + size
        if word in wanted:
            yield word, np.frombuffer(block, "<f4", dimensions, space + 1).copy()
    # Reading to the end makes gzip and zip verify their checksums.
    while stream.read(_BLOCK):
        pass
