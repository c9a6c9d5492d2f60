"""Open a user's table, telling its format from its content."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Literal, NamedTuple

from jointgraph.errors import InputError
from jointgraph.tables.delimited import read_delimited
from jointgraph.tables.grid import TITLE_ROWS
from jointgraph.tables.image_folder import read_image_folder
from jointgraph.tables.stored import read_json, read_parquet
from jointgraph.tables.table import MAX_BYTES, SizeCheck, Table, check_cells, check_size
from jointgraph.tables.text import decode
from jointgraph.tables.unpacking import unpacked
from jointgraph.tables.workbook import read_workbook

PARQUET = b"PAR1\x15"
_LARGE = 100_000_000
_PAGE = re.compile(rb"(?i)(\xef\xbb\xbf)?\s*(%PDF|<(!doctype|html|\?xml|table|graphml|gexf))")


class File(NamedTuple):
    """It has `content` if its format is binary, and else `text` and an `encoding`."""

    source: str
    format: Literal["workbook", "parquet", "json", "delimited"]
    content: bytes = b""
    text: str = ""
    encoding: str | None = None


def read_table(
    path: str | Path,
    *,
    sheet: str | None = None,
    expected: Sequence[str] = (),
    decimal: str | None = None,
    encoding: str | None = None,
) -> Table:
    """Read CSV, TSV, a workbook, JSON or Parquet, compressed or not, or a folder of pictures.

    The `expected` column names help to find the separator, the header and the sheet.
    `decimal` is "." or ",", for files whose numbers can be read in both ways.
    """
    if Path(path).is_dir():
        read = partial(read_table, encoding=encoding)
        return read_image_folder(Path(path), next(iter(expected), None), read)
    table = as_table(read_file(Path(path), encoding), sheet, expected)
    return replace(check_cells(table), decimal=decimal, folder=Path(path).parent)


def as_table(file: File, sheet: str | None, expected: Sequence[str]) -> Table:
    match file.format:
        case "workbook":
            table = read_workbook(file.content, file.source, sheet, expected)
        case _ if sheet is not None:
            raise InputError(f"{file.source} is not a workbook, so it has no sheet {sheet!r}.")
        case "parquet":
            table = read_parquet(file.content, file.source)
        case "json":
            table = read_json(file.text, file.source)
        case "delimited":
            table = read_delimited(file.text, file.source, expected)
    return replace(table, encoding=file.encoding)


def read_file(
    path: Path, encoding: str | None, check: SizeCheck = check_size, may_be_graph: bool = False
) -> File:
    with unpacked(path) as stream:
        content = whole_content(stream, path.name, check=check)
    return as_file(content, path.name, encoding, check, may_be_graph)


def whole_content(
    stream: Any, source: str, start: bytes = b"", check: SizeCheck = check_size
) -> bytes:
    content = start + stream.read(MAX_BYTES + 1 - len(start))
    check(source, size=len(content))
    return content


def as_file(
    content: bytes,
    source: str,
    encoding: str | None,
    check: SizeCheck = check_size,
    may_be_graph: bool = False,
) -> File:
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return File(source, "workbook", content)
    if content.startswith(PARQUET):
        return File(source, "parquet", content)
    is_graph = may_be_graph and re.search(rb"<(graphml|gexf)\b", content[:10_000])
    if _PAGE.match(content) and not is_graph:
        raise InputError(f"{source} is a PDF, or an HTML or XML page. Save it as CSV or xlsx.")

    if len(content) > _LARGE and not re.match(rb'[^\w{]*\{[\s\0]*"', content):
        # Decoding can take six times the bytes, so the rows at the start are counted first.
        unquoted = re.sub(rb'"[^"]*(?:"|\Z)', b"q", content[: _LARGE // 3])
        check(source, rows=re.subn(rb"\w[^\r\n]*", b"", unquoted)[1] - TITLE_ROWS)
    text, encoding = decode(content, source, encoding)
    text = text.replace("\0", "").rstrip("\x1a")  # padding that old exports leave
    if fenced := re.fullmatch(r"\s*```\w*([\r\n].*)```\s*", text, re.DOTALL):  # pasted Markdown
        text = fenced[1]
    is_json = re.search(r"(?i)\.(nd)?jsonl?$", source) or re.match(r'[\s\[]*\{\s*"', text)
    return File(source, "json" if is_json else "delimited", text=text, encoding=encoding)
