"""Read JSON Lines, or one JSON list of objects."""

import json
import re
from collections.abc import Iterator
from typing import Any

from jointgraph.errors import InputError
from jointgraph.tables.stored import as_cell
from jointgraph.tables.table import Table, check_size, name_key, shorten, tidy

_BETWEEN_RECORDS = re.compile(r"[\s,\ufeff]*")
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


def read_records(text: str, source: str) -> Table:
    columns: dict[str, list[str]] = {}
    spellings: dict[str, str] = {}
    lines: list[int] = []
    for line, record in _records(text, source):
        fields = dict(_flatten(record))
        for key, value in fields.items():
            name = key if key in columns else spellings.setdefault(name_key(key), key)
            # Keys that differ only in case are one column, unless a record has both.
            cells = columns.setdefault(key if name in fields else name, [])
            cells.extend([""] * (len(lines) - len(cells)))
            cells[len(lines) :] = [_encodable(as_cell(value))]
        lines.append(line)
        check_size(source, rows=len(lines), columns=len(columns))
    if not columns:
        raise InputError(f"{source} is empty. It needs one JSON object a line.")
    for cells in columns.values():
        cells.extend([""] * (len(lines) - len(cells)))
    return Table(source, columns, lines)


def _records(text: str, source: str) -> Iterator[tuple[int, dict[str, Any]]]:
    text = text.rstrip()
    if text.lstrip().startswith("[") and text.endswith("]"):
        text = text.replace("[", " ", 1)[:-1]
    decoder = json.JSONDecoder(strict=False)
    line, previous, end = 1, 0, 0
    while (gap := _BETWEEN_RECORDS.match(text, end)) and (start := gap.end()) < len(text):
        line, previous = line + text.count("\n", previous, start), start
        try:
            record, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            raise InputError(
                f"{source}, line {line} is cut off or is not JSON "
                f"({getattr(error, 'msg', error)}). Correct or delete the line."
            ) from None
        if not isinstance(record, dict):
            raise InputError(
                f"{source}, line {line} holds {shorten(text[start:end], 40)}. "
                'Each line needs an object, such as {"text": "...", "label": "..."}.'
            )
        yield line, record


def _flatten(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        name = prefix + _encodable(tidy(key))
        if isinstance(value, dict):
            yield from _flatten(value, f"{name}.")
        else:
            yield name, value


def _encodable(cell: str) -> str:
    """Replace half an emoji, which JSON can hold and UTF-8 cannot."""
    return cell if cell.isascii() else _LONE_SURROGATE.sub("\ufffd", cell)
