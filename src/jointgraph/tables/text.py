"""Turn a file's bytes into text."""

import codecs
import logging
import re

import chardet

from jointgraph.errors import InputError

log = logging.getLogger(__name__)

# What people's files are in today. With DOS and mainframe code pages on offer, chardet errs more.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *(f"cp{page}" for page in (*range(1250, 1258), 874, 932, 949)),
    *("gb18030", "big5", "euc-jp", "koi8-r"),
)


def decode(content: bytes, source: str, encoding: str | None = None) -> tuple[str, str]:
    """Return the text, and the name of its encoding: the one given, or else chardet's choice."""
    # Without "<", a web page quoted in a cell cannot pass its charset off as the file's.
    guess = encoding or chardet.detect(
        content.replace(b"<", b" "),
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
        line = content[: error.start].decode(name, "replace").count("\n") + 1
        raise InputError(
            f"{source}, line {line} is cut off, binary data or not {name} text. "
            "Save it as UTF-8, or name its encoding with --encoding."
        ) from None
    is_sure = encoding or name in ("utf-8", "utf-8-sig", "utf-16", "utf-32")
    if not is_sure and (accent := re.search(r"[^\x00-\x7f]", text)):
        sample = text[max(0, accent.start() - 15) : accent.end() + 15]
        log.warning("%s is read as %s: %r. If that is wrong, use --encoding.", source, name, sample)
    return text, name
