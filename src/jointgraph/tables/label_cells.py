"""Take the labels out of a column's cells, as people and labeling tools write them."""

import ast
import json
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

from jointgraph.errors import InputError
from jointgraph.tables.doubtful_labels import without_rejected
from jointgraph.tables.stored import as_cell
from jointgraph.tables.table import Table, fold, listing, shorten

NONE = "(none)"
"""The label of a row that was read, and has no tag."""
# A list of two numbers alone is no sign: "[0, 10]" names a range.
_WRAPPED = re.compile(r"""\s*(\[\s*(["'{]|-?[\d.]*\s*\]|\d+([ ,]+\d+){2})|\{\s*["'])""")
_ITEM = re.compile(r"""('(\\.|[^'\\])*'|"(\\.|[^"\\])*"|\d+)(?P<gap>\s+(?=['"\d]))?""")


def is_wrapped(cell: str) -> bool:
    """Tell whether a cell is a list or an annotation that holds labels."""
    return bool(_WRAPPED.match(cell))


@lru_cache(1 << 12)
def class_key(cell: str) -> str:
    """Spellings of one class share a key. pandas saves 1 as 1.0; but 007 is not 7."""
    return re.sub(r"^([+-]?\d+)[.,]0$", r"\1", fold(cell))


def label_cells(
    table: Table,
    column: str,
    features: Sequence[str] = (),
    quiet: bool = False,
    has_tags: bool = False,
) -> tuple[list[str], list[str]]:
    """Return each row's label, which is empty if it is rejected, and the columns that reject."""
    return without_rejected(unwrapped(table, column, has_tags), table, column, features, quiet)


def unwrapped(table: Table, column: str, has_tags: bool = False) -> list[str]:
    """Take the labels out of lists and annotations. Several become a sorted JSON list."""
    cells = table.columns[column]
    if not any(is_wrapped(cell) or (has_tags and cell.startswith("[")) for cell in cells):
        return cells
    labels = dict.fromkeys(cells, "")
    for cell in labels:
        if fault := _fault(value := _parsed(cell)):
            raise InputError(f"{table.where(cells.index(cell))}: {shorten(cell, 60)!r} {fault}")
        found = sorted(dict.fromkeys(_labels_in(value)), key=class_key)
        labels[cell] = json.dumps(found, ensure_ascii=False) if found[1:] else "".join(found)
    if not (has_tags or any(map(is_wrapped, labels.values()))):
        return [labels[cell] for cell in cells]
    answers = table.columns.get("answer", [""] * len(cells))
    return [
        labels[cell] or NONE * _was_read(cell, answer)
        for cell, answer in zip(cells, answers, strict=True)
    ]


def listed_labels(cell: str) -> list[str]:
    return [*filter(None, _labels_in(_parsed(cell)))] if is_wrapped(cell) else [cell]


def _was_read(cell: str, answer: str) -> bool:
    """Prodigy accepts an empty list, and Label Studio submits an annotation without a result."""
    value = _parsed(cell)
    return isinstance(value, list) and bool(_annotations(value) if value else answer == "accept")


def _annotations(value: Any) -> list[Any]:
    found = (each for each in value if isinstance(each, dict)) if isinstance(value, list) else ()
    return [e for e in found if e.keys() & {"result", "status"} and not _is_withdrawn(e)]


def _is_withdrawn(annotation: dict[str, Any]) -> bool:
    return annotation.get("was_cancelled") is True or annotation.get("status") == "discarded"


def _fault(value: Any) -> str | None:
    if None in (found := _labels_in(value)):
        return (
            "is no label of the whole row. Export the labels as CSV or JSON-MIN, and name the "
            "column that holds them."
        )
    if len({frozenset(_labels_in(each)) for each in _annotations(value)} - {frozenset()}) > 1:
        return f"has annotations that disagree: {listing([*dict.fromkeys(found)])}. Keep one."
    return None


def _parsed(cell: str) -> Any:
    """Read a list or object as JSON or pandas writes it. Any other cell is a label as typed."""
    if cell.strip().startswith(("[", "{")):
        for parse, text in (json.loads, cell), (ast.literal_eval, _ITEM.sub(_with_comma, cell)):
            with suppress(ValueError, TypeError, SyntaxError, RecursionError):
                return parse(text)
    return cell


def _with_comma(item: re.Match[str]) -> str:
    """NumPy prints none, and Python would join the two strings."""
    return item[0] + "," * bool(item["gap"])


def _labels_in(value: Any) -> list[Any]:
    """Return the labels in a value, and None for each part that is not a class of the whole row."""
    match value:
        case None:
            return []
        case dict() if _is_withdrawn(value):
            return []
        case list() | set():
            return [label for item in value for label in _labels_in(item)]
        case {"result": inner} | {"value": inner} | {"choices": inner}:
            return _labels_in(inner)
        case dict():
            return [None]
    return [as_cell(value)]
