"""Open a user's table, telling its format from its content."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from jointgraph.errors import InputError
from jointgraph.tables.delimited import read_delimited
from jointgraph.tables.stored import read_json, read_parquet
from jointgraph.tables.table import MAX_BYTES, Table, check_size
from jointgraph.tables.text import decode
from jointgraph.tables.unpacking import unpacked
from jointgraph.tables.workbook import read_workbook


def read_table(
    path: str | Path,
    *,
    sheet: str | None = None,
    expected: Sequence[str] = (),
    decimal: str | None = None,
    encoding: str | None = None,
) -> Table:
    """Read CSV, TSV, a workbook, JSON or Parquet, compressed or not.

    The `expected` column names help to find the separator, the header and the sheet.
    `decimal` is "." or ",", for files whose numbers can be read in both ways.
    """
    with unpacked(Path(path)) as file:
        content, source = file.read(MAX_BYTES + 1), Path(path).name
    check_size(source, size=len(content))
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return replace(read_workbook(content, source, sheet, expected), decimal=decimal)
    if sheet is not None:
        raise InputError(f"{source} is not a workbook, so it has no sheet {sheet!r}.")
    if content.startswith(b"PAR1\x15"):
        return replace(read_parquet(content, source), decimal=decimal)
    if re.match(rb"(?i)(\xef\xbb\xbf)?\s*(%PDF|<(!doctype|html|\?xml|table))", content):
        raise InputError(f"{source} is a PDF, or an HTML or XML page. Save it as CSV or xlsx.")

    text, encoding = decode(content, source, encoding)
    text = text.replace("\0", "").rstrip("\x1a")  # padding that old exports leave
    if fenced := re.fullmatch(r"\s*```\w*([\r\n].*)```\s*", text, re.DOTALL):  # pasted Markdown
        text = fenced[1]
    if re.search(r"(?i)\.(nd)?jsonl?$", source) or re.match(r'[\s\[]*\{\s*"', text):
        return replace(read_json(text, source), decimal=decimal, encoding=encoding)
    return replace(read_delimited(text, source, expected), decimal=decimal, encoding=encoding)
