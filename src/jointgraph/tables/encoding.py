"""Turn a text file's bytes into text, whichever way Windows or a spreadsheet saved them."""

import codecs
import logging
import re

from jointgraph.errors import InputError

log = logging.getLogger(__name__)

# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_STRAY_BYTES = re.compile("[\udc80-\udcff]+")
_WAY_OUT = "Save it again as CSV UTF-8 or as xlsx."


def decode(content: bytes, source: str) -> str:
    if wide := _wide_encoding(content):
        try:
            text = content.decode(wide)
        except UnicodeDecodeError as error:
            line = content[: error.start].decode(wide, "replace").count("\n") + 1
            raise InputError(
                f"{source}, line {line}: the {wide.upper()} text is cut off or damaged. {_WAY_OUT}"
            ) from None
    else:
        text = content.decode("utf-8", "surrogateescape")
    text = text.lstrip("\ufeff").rstrip("\x00\x1a")
    # Fixed-width exports leave NULs behind; other control bytes beside them mean binary data.
    if "\x00" in text and re.search("[\x01-\x08]", text):
        line = text.count("\n", 0, text.index("\x00")) + 1
        raise InputError(f"{source}, line {line}: this is binary data, not text. {_WAY_OUT}")
    return _read_stray_bytes(text.replace("\x00", ""), source)


def _wide_encoding(content: bytes) -> str | None:
    for mark, encoding in _MARKS.items():
        if content.startswith(mark):
            return encoding
    even, odd = content[0:400:2], content[1:400:2]
    if odd.count(0) > len(odd) / 2 > even.count(0):
        return "utf-16-le"
    if even.count(0) > len(even) / 2 > odd.count(0):
        return "utf-16-be"
    return None


def _read_stray_bytes(text: str, source: str) -> str:
    """Read whatever is not UTF-8 as Windows-1252, so that a file pasted from both works too."""
    first = _STRAY_BYTES.search(text)
    if not first:
        return text
    line = text.count("\n", 0, first.start()) + 1
    runs = _STRAY_BYTES.findall(text, first.start(), first.start() + 100_000)
    # Western text has an accent here and there; whole words of such bytes are another script.
    if sum(len(run) >= 4 for run in runs) > len(runs) / 4:
        raise InputError(
            f"{source}, line {line}: the text is neither UTF-8 nor Windows-1252. {_WAY_OUT}"
        )
    log.info("%s, line %d is not UTF-8: read as Windows-1252", source, line)
    return _STRAY_BYTES.sub(
        lambda run: run[0].encode("utf-8", "surrogateescape").decode("cp1252", "replace"), text
    )
