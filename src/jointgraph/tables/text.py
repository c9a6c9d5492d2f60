"""Turn a file's bytes into text."""

import codecs
import logging
import re
from itertools import islice

import chardet

from jointgraph.errors import InputError
from jointgraph.tables.table import listing

log = logging.getLogger(__name__)

# With more on offer, chardet misreads Western tables: it takes £5 for Thai and °C for Big5.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *(f"cp{page}" for page in range(1250, 1258)),
    *("cp932", "cp949", "gb18030", "euc-jp", "koi8-r"),
)


def decode(content: bytes, source: str, encoding: str | None = None) -> tuple[str, str]:
    """Return the text, and the name of its encoding: the one given, or else chardet's choice."""
    guess = encoding or chardet.detect(
        _disarmed(content),
        max_bytes=len(content) + 1,
        include_encodings=_ENCODINGS,
        compat_names=False,
    ).get("encoding")
    try:
        name = codecs.lookup(guess or "utf-8").name
        text = content.decode(name).lstrip("\ufeff")
    except LookupError:
        raise InputError(f"{guess!r} is not an encoding. Name one like utf-8 or cp1252.") from None
    except UnicodeDecodeError as error:
        raise undecodable(error, source, name) from None
    if not (encoding or name.startswith(("ascii", "utf"))):
        log.warning(
            "%s is read as %s, which gives %s. If that is wrong, name the encoding: "
            "--encoding cp1252 is Western European, and cp1250 is Central European.",
            source,
            name,
            listing(_accented_words(text)),
        )
    return text, name


def undecodable(
    error: UnicodeDecodeError, source: str, encoding: str, first_line: int = 1
) -> InputError:
    line = first_line + error.object[: error.start].decode(encoding, "replace").count("\n")
    return InputError(
        f"{source}, line {line} is cut off, binary data or not {encoding} text. "
        "Save it as UTF-8, or name its encoding with --encoding."
    )


def _disarmed(content: bytes) -> bytes:
    """Hide what misleads chardet.

    It takes a start like BM, or NULs at the end, for a binary file, and the charset of a web page
    in a cell for the file's.
    """
    end = len(content.rstrip(b"\0"))
    content = content[: end + end % 2 if len(content) > end + 3 else None].replace(b"<", b" ")
    return re.sub(rb"\A[ -~]{2,8}", b"  ", content, count=1)


def _accented_words(text: str) -> list[str]:
    """Return a word for each accent, since a wrong encoding gets some of them right."""
    lines = (line for line in text.splitlines(keepends=True) if not line.isascii())
    words = re.findall(r'[^ \t\r\n,;|"]+', "".join(islice(lines, 1000)))
    by_accent = {accent: word for word in words for accent in word if not accent.isascii()}
    return list(dict.fromkeys(by_accent.values()))
