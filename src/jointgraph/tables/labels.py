"""Read a table together with its label column."""

import ast
import json
import logging
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

import numpy as np

from jointgraph.arrays import UNLABELED, Labels
from jointgraph.errors import InputError, LimitError
from jointgraph.tables.doubtful_labels import (
    garblings,
    implied_marker,
    warn_of_doubtful_classes,
    warn_of_several_labels,
    without_rejected,
)
from jointgraph.tables.own_columns import without_own_columns
from jointgraph.tables.read import read_table
from jointgraph.tables.stored import as_cell
from jointgraph.tables.table import Table, fold, listing, name_key, shorten, tidy

log = logging.getLogger(__name__)

MAX_CLASSES = 200
# A list of several numbers alone is no sign: "[0, 10]" names a range.
_WRAPPED = re.compile(r"""\s*(\[\s*(["'{]|-?[\d.]*\s*\])|\{\s*["'])""")


@dataclass(frozen=True)
class LabeledTable:
    table: Table
    label: str
    """The label column, as the table spells it."""
    classes: list[str]
    y: Labels
    verdicts: Sequence[str] = ()
    """The columns in which a labeling tool accepts or rejects each label."""

    def with_classes(self, names: Iterable[str]) -> Self:
        """Return it with these classes, among which are its own."""
        keys = [*map(class_key, classes := sorted(names, key=class_key))]
        places = np.array([*(keys.index(class_key(name)) for name in self.classes), UNLABELED])
        return replace(self, classes=classes, y=places[self.y])

    def require_two_classes(self) -> None:
        if len(self.classes) < 2:
            found = f"only one class, {listing(self.classes)!r}" if self.classes else "no labels"
            raise InputError(
                f"{self.table.source}: the column {self.label!r} has {found}. "
                "Label a few rows of each class first."
            )


def read_labeled_table(
    path: str | Path,
    label: str,
    *,
    sheet: str | None = None,
    unlabeled_marker: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> LabeledTable:
    table = read_table(path, sheet=sheet, expected=[label], decimal=decimal, encoding=encoding)
    table = without_own_columns(table, label)
    column = label_column(table, label)
    marker = marker_of(table, column) if unlabeled_marker is None else unlabeled_marker
    return with_labels(table, column, *label_cells(table, column), marker)


def marker_of(
    table: Table, label: str, classes: Iterable[str] = (), earlier: str | None = None
) -> str | None:
    """Return what stands for a gap in a label column that has none, if anything does.

    It is none of the known `classes`. An `earlier` marker still holds where the column has it.
    """
    found = (name for name in table.columns if name_key(name) == name_key(label))
    if (column := next(found, None)) is None:
        return None
    known, cells = {*map(class_key, {*classes})}, table.columns[column]
    if earlier and class_key(earlier) in map(class_key, {*cells}) and "" not in cells:
        return earlier
    return implied_marker(cells, f"{table.source}: the column {column!r}", known)


def label_column(table: Table, label: str) -> str:
    if (column := table.find(label)) != label:
        log.info("%s: %r is taken to mean the column %r", table.source, label, column)
    return column


def with_labels(
    table: Table,
    column: str,
    cells: list[str],
    verdicts: Sequence[str],
    unlabeled_marker: str | None,
) -> LabeledTable:
    """`cells` are the rows' labels. A row is unlabeled if its label is empty or the marker."""
    classes, y = _number_classes(cells, unlabeled_marker)
    warn_of_several_labels(cells, table)
    if len(classes) > MAX_CLASSES:
        raise LimitError(
            f"{table.source}: the column {column!r} has {len(classes):,} different labels "
            f"({listing(classes, 3)}), past the limit of {MAX_CLASSES} classes. "
            "Is it the right column?"
        )
    warn_of_doubtful_classes(classes, y, table, unlabeled_marker)
    return LabeledTable(table, column, classes, y, verdicts)


def is_wrapped(cell: str) -> bool:
    """Tell whether a cell is a list or an annotation that holds labels."""
    return bool(_WRAPPED.match(cell))


@lru_cache(1 << 12)
def class_key(cell: str) -> str:
    """Spellings of one class share a key. pandas saves 1 as 1.0; but 007 is not 7."""
    return re.sub(r"^([+-]?\d+)[.,]0$", r"\1", fold(cell))


def label_cells(
    table: Table, column: str, features: Sequence[str] = (), quiet: bool = False
) -> tuple[list[str], list[str]]:
    """Return each row's label, which is empty if it is rejected, and the columns that reject."""
    return without_rejected(unwrapped(table, column), table, column, features, quiet)


def unwrapped(table: Table, column: str) -> list[str]:
    """Take the labels out of lists, such as ["billing"], and out of Label Studio's annotations."""
    cells = table.columns[column]
    if not any(map(is_wrapped, cells)):
        return cells
    labels = []
    for row, cell in enumerate(cells):
        found = list(dict.fromkeys(_labels_in(_parsed(cell))))
        if None in found:
            raise InputError(
                f"{table.where(row)}: {shorten(cell, 60)!r} is not one class for the whole row. "
                "Export the labels as CSV or JSON-MIN, and name the column that holds the class."
            )
        if len(found) > 1:
            raise InputError(
                f"{table.where(row)} has several labels: {listing(found)}. A row has one class: "
                "keep one, or give each label a column and run once for each."
            )
        labels.append("".join(found))
    return labels


def _parsed(cell: str) -> Any:
    """Read a list or object as JSON or pandas writes it. Any other cell is a label as typed."""
    for parse in (json.loads, ast.literal_eval) if cell.strip().startswith(("[", "{")) else ():
        with suppress(ValueError, TypeError, SyntaxError, RecursionError):
            # NumPy prints no commas, and Python would join the two strings.
            return parse(re.sub(r"'\s+'", "', '", cell))
    return cell


def _labels_in(value: Any) -> list[Any]:
    """Return the labels in a value, and None for each part that is not a class of the whole row."""
    match value:
        case None | {"was_cancelled": True} | {"status": "discarded"}:
            return []
        case list() | set():
            return [label for item in value for label in _labels_in(item)]
        case {"result": inner} | {"value": inner} | {"choices": inner}:
            return _labels_in(inner)
        case dict():
            return [None]
    return [as_cell(value)]


def _number_classes(cells: list[str], marker: str | None) -> tuple[list[str], Labels]:
    unlabeled = {"", class_key(marker or "")}
    spellings: dict[str, Counter[str]] = {}
    for cell, count in Counter(cells).items():
        if (key := class_key(cell)) not in unlabeled:
            spellings.setdefault(key, Counter())[cell] = count
    names = {key: tidy(_commonest(each)) for key, each in spellings.items()}
    for key in sorted(names, key=len)[: 2 * MAX_CLASSES]:  # UTF-8 that was read as something else
        for twin in garblings(names[key]) & spellings.keys() if key in spellings else ():
            spellings[key] += spellings.pop(twin)
    keys = sorted(spellings)
    classes = [names[key] for key in keys]
    numbers = {cell: number for number, key in enumerate(keys) for cell in spellings[key]}
    for name, key in zip(classes[:MAX_CLASSES], keys, strict=False):
        if others := [repr(cell) for cell in spellings[key] if cell != name]:
            log.info("Labels merged into %r: %s", name, ", ".join(others[:8]))
    return classes, np.array([numbers.get(cell, UNLABELED) for cell in cells], dtype=np.int64)


def _commonest(spellings: Counter[str]) -> str:
    """On a tie lower case wins, and not the earlier row."""
    return max(spellings, key=lambda cell: (spellings[cell], tidy(cell)))
