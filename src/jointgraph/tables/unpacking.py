"""Open a user's file, which may be compressed or lie in a zip archive."""

import bz2
import gzip
import lzma
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from jointgraph.errors import InputError, did_you_mean

_OPENERS: dict[bytes, Any] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY": bz2.open,
    rb"\xfd7z": lzma.open,
}
_WORKBOOK_PARTS = {"[Content_Types].xml", "mimetype"}
_HIDDEN = re.compile(r"__MACOSX|/$|(^|/)\.")
_ABOUT = re.compile(
    r"(?i)(^|/)(meta\.json|(readme|licen[sc]e)(\.|(?!.*\.([ct]sv|xls|ods|json|parq))))"
)


@contextmanager
def unpacked(path: Path) -> Iterator[Any]:
    """Stream a file's bytes, whatever it is called. `a.zip/b.txt` names a file in an archive."""
    outer = next((parent for parent in path.parents if parent.is_file()), path)
    try:
        with outer.open("rb") as file:
            stream: Any = file
            if file.peek().startswith(b"PK\x03\x04"):
                archive = ZipFile(file)
                file.seek(0)
                if _WORKBOOK_PARTS.isdisjoint(archive.namelist()):
                    stream = archive.open(_member(archive, path, outer))
            for start, opener in _OPENERS.items():
                stream = opener(stream) if re.match(start, stream.peek(8)) else stream
            if stream.peek(512)[257:263] in (b"ustar\0", b"ustar "):
                raise InputError(f"{path} is a tar archive. Unpack it, and give the file in it.")
            yield stream
    except (OSError, EOFError, RuntimeError, BadZipFile, zlib.error, lzma.LZMAError) as error:
        if cause := getattr(error, "strerror", None):
            others = (other.name for other in path.parent.glob("*.*") if not path.exists())
            hint = did_you_mean(path.name, others)
            raise InputError(f"Cannot read {path}: {cause.lower()}.{hint}") from None
        raise InputError(f"{path} is cut off or damaged ({error}). Get it again.") from None


def _member(archive: ZipFile, path: Path, outer: Path) -> str:
    if (asked := path.relative_to(outer).as_posix()) in archive.namelist():
        return asked
    visible = [name for name in archive.namelist() if not _HIDDEN.search(name)]
    names = [name for name in visible if not _ABOUT.search(name)] or visible
    # Some archives hold the same word vectors twice, as model.bin and model.txt.
    if path == outer and len({re.sub(r"\.(bin|txt|vec)$", "", name) for name in names}) == 1:
        return min(names)
    choice = f"{', '.join(names[:20])}. Choose one by adding /{names[0]}" if names else "no data"
    raise InputError(f"{outer} holds {choice}.")
