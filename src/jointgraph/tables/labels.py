"""Read a table together with its label column."""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain, compress
from pathlib import Path
from typing import Self

import numpy as np

from jointgraph.arrays import UNLABELED, Indices, Labels, Mask, Tags, rarest_tags
from jointgraph.errors import InputError, LimitError
from jointgraph.tables.doubtful_labels import (
    garblings,
    implied_marker,
    warn_of_doubtful_classes,
)
from jointgraph.tables.label_cells import NONE, class_key, is_wrapped, label_cells
from jointgraph.tables.own_columns import without_own_columns
from jointgraph.tables.read import read_table
from jointgraph.tables.table import Table, listing, name_key, shorten, tidy
from jointgraph.tables.tags import TagSyntax, seeming_lists

log = logging.getLogger(__name__)

MAX_CLASSES = 200


@dataclass(frozen=True)
class LabeledTable:
    table: Table
    label: str
    """The label column, as the table spells it."""
    classes: list[str]
    y: Labels
    """With tags, each row's `rarest_tags`."""
    verdicts: Sequence[str] = ()
    """The columns in which a labeling tool accepts or rejects each label."""
    tags: Tags | None = None
    """Rows × classes, if a row may have several."""
    syntax: TagSyntax | None = None

    @property
    def counts(self) -> Indices:
        """Of each class's labels."""
        if self.tags is not None:
            return np.sum(self.tags == 1, axis=0)
        return np.bincount(self.y[self.y != UNLABELED], minlength=len(self.classes))

    @property
    def names(self) -> list[str]:
        """Each row's label, or ""."""
        if self.syntax and self.tags is not None:
            names = joined(self.tags, self.classes, self.syntax.separator)
            return np.where(self.y == UNLABELED, "", np.array(names, object)).tolist()
        return np.array([*self.classes, ""], object)[self.y].tolist()

    def with_classes(self, names: Iterable[str]) -> Self:
        """Return it with these classes, among which are its own."""
        keys = [*map(class_key, classes := sorted(names, key=class_key))]
        places = np.array([*(keys.index(class_key(name)) for name in self.classes), UNLABELED])
        if self.tags is None:
            return replace(self, classes=classes, y=places[self.y])
        tags = _no_tags(self.y != UNLABELED, len(classes))
        tags[:, places[:-1]] = self.tags
        return replace(self, classes=classes, y=rarest_tags(tags, self.y != UNLABELED), tags=tags)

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
    multi_label: bool | None = None,
) -> LabeledTable:
    table = read_table(path, sheet=sheet, expected=[label], decimal=decimal, encoding=encoding)
    table = without_own_columns(table, label)
    column = label_column(table, label)
    marker = marker_of(table, column) if unlabeled_marker is None else unlabeled_marker
    cells, verdicts = label_cells(table, column, has_tags=bool(multi_label))
    syntax = tag_syntax(table, column, cells, multi_label)
    return with_labels(table, column, cells, verdicts, marker, syntax)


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


def tag_syntax(
    table: Table,
    column: str,
    labels: list[str],
    wanted: bool | None,
    earlier: str | None = None,
    named: Iterable[str] = (),
) -> TagSyntax | None:
    """`earlier` is the separator of earlier rounds. `named` classes are never split."""
    pairs = {*zip(table.columns[column], labels, strict=True)}
    whole = {label for cell, label in pairs if label and is_wrapped(cell) > is_wrapped(label)}
    syntax = TagSyntax.of(labels, wanted, earlier, {*whole, *named}, is_listed=bool(whole))
    if syntax and not (wanted or earlier):
        row = next(row for row, label in enumerate(labels) if syntax.split(label)[1:])
        log.info(
            "%s has several labels, %r, so a row may have any number of them. An empty cell is "
            "unlabeled, and %s is a row without any. If each cell is one class, run with "
            "--no-multi-label",
            table.where(row),
            shorten(labels[row], 60),
            NONE,
        )
    elif not syntax and wanted is None and (several := seeming_lists({*labels} - {*whole, *named})):
        rows = np.isin(np.array(labels, object), several)
        log.warning(
            "%d cells seem to hold several labels, such as %s; the first is in %s. Each "
            "combination counts as a class of its own. If they are several, part them with ; and "
            "run with --multi-label",
            rows.sum(),
            listing([*map(repr, several)], 3),
            table.where(int(rows.argmax())),
        )
    return syntax


def with_labels(
    table: Table,
    column: str,
    cells: list[str],
    verdicts: Sequence[str],
    unlabeled_marker: str | None,
    syntax: TagSyntax | None = None,
) -> LabeledTable:
    """`cells` are the rows' labels. A row is unlabeled if its label is empty or the marker."""
    rows: Indices = np.arange(len(cells))
    if syntax:
        labeled = np.array(
            [class_key(c) not in ("", class_key(unlabeled_marker or "")) for c in cells]
        )
        parts = [*map(cache(syntax.split), cells)]
        rows, cells = rows.repeat([*map(len, parts)]), [*chain(*parts)]
    classes, y = _number_classes(cells, unlabeled_marker)
    if len(classes) > MAX_CLASSES:
        raise LimitError(
            f"{table.source}: the column {column!r} has {len(classes):,} different labels "
            f"({listing(classes, 3)}), past the limit of {MAX_CLASSES} classes. "
            "Is it the right column?"
        )
    warn_of_doubtful_classes(classes, y, rows, table, unlabeled_marker)
    if not syntax:
        return LabeledTable(table, column, classes, y, verdicts)
    tags = _no_tags(labeled, len(classes))
    tags[rows[y != UNLABELED], y[y != UNLABELED]] = 1
    return LabeledTable(table, column, classes, rarest_tags(tags, labeled), verdicts, tags, syntax)


def joined(tags: Tags, names: list[str], separator: str = "; ") -> list[str]:
    """Return each row's tags as one label, or "" where they are unknown."""
    syntax = TagSyntax(separator)
    label = cache(lambda row: "" if b"\xff" in row else syntax.join(compress(names, row)))
    return [label(row.tobytes()) for row in tags.astype(np.int8)]


def _no_tags(labeled: Mask, count: int) -> Tags:
    return np.tile(np.where(labeled, 0, UNLABELED).astype(np.int8)[:, None], count)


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
