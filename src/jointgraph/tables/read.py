"""Open a user's table, telling its format from its content."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from jointgraph.errors import InputError, did_you_mean
from jointgraph.tables.delimited import read_delimited
from jointgraph.tables.stored import read_json, read_parquet
from jointgraph.tables.table import Table, check_size
from jointgraph.tables.text import decode

_OTHER_FORMATS = {
    rb"\xd0\xcf\x11\xe0": "an old .xls workbook, or one with a password",
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ": "compressed",
    rb"%PDF": "a PDF",
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|\?xml|table)": "an HTML or XML page",
}


def read_table(
    path: str | Path,
    *,
    sheet: str | None = None,
    expected: Sequence[str] = (),
    decimal: str | None = None,
    encoding: str | None = None,
) -> Table:
    """Read CSV, TSV, xlsx, JSON Lines or Parquet.

    The `expected` column names help to find the separator, the header and the sheet.
    `decimal` is "." or ",", for files whose numbers can be read in both ways.
    """
    path = Path(path)
    try:
        check_size(path.name, size=path.stat().st_size)
        table = _read(path, sheet, expected, encoding)
    except OSError as error:
        hint = did_you_mean(path.name, (other.name for other in path.parent.glob("*.*")))
        raise InputError(
            f"Cannot read {path}: {(error.strerror or str(error)).lower()}."
            + ("" if path.exists() else hint)
        ) from None
    return replace(table, decimal=decimal)


def _read(path: Path, sheet: str | None, expected: Sequence[str], encoding: str | None) -> Table:
    with path.open("rb") as file:
        start = file.read(200)
        if start.startswith(b"PK\x03\x04"):
            from jointgraph.tables.workbook import read_workbook

            return read_workbook(path, sheet, expected)
        if sheet is not None:
            raise InputError(f"{path.name} is not an xlsx workbook, so it has no sheet {sheet!r}.")
        if start.startswith(b"PAR1\x15"):
            return read_parquet(file, path.name)
        for pattern, kind in _OTHER_FORMATS.items():
            if re.match(pattern, start):
                raise InputError(
                    f"{path.name} is {kind}. Save it as CSV, TSV, xlsx, JSON Lines or Parquet."
                )
        text, encoding = decode(start + file.read(), path.name, encoding)
    text = text.replace("\0", "").rstrip("\x1a")
    if fenced := re.fullmatch(r"\s*```\w*([\r\n].*)```\s*", text, re.DOTALL):  # pasted Markdown
        text = fenced[1]
    if path.suffix.lower() in {".jsonl", ".ndjson", ".json"} or re.match(r'[\s\[]*\{\s*"', text):
        return replace(read_json(text, path.name), encoding=encoding)
    return replace(read_delimited(text, path.name, expected), encoding=encoding)
