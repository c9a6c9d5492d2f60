"""The sources of a model's hints, which give any table's rows their opinions."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from jointgraph.arrays import UNLABELED, Indices
from jointgraph.features.boilerplate import without_markup
from jointgraph.features.profiles import Profile, Shares
from jointgraph.labeling.hints.rules import matches
from jointgraph.methods.hints.matrix import Hints, as_hints
from jointgraph.stored_keys import stored_as
from jointgraph.tables.label_cells import class_key
from jointgraph.tables.table import Table, name_key

LEAST_MISSED = 5
"""Opinions that new rows should have had, before their lack is more than chance."""


@stored_as("columns", "rules", "text_columns", "numbers", "coverage")
@dataclass(frozen=True)
class Sources:
    """The columns come first, and then the rules."""

    columns: list[str]
    rules: list[list[str]]
    text_columns: list[str]
    numbers: dict[str, int]
    """The class of each value, by its key. Any other value is no opinion."""
    coverage: list[float]
    """Of the fitted rows, by each column."""

    @property
    def names(self) -> list[str]:
        return self.columns + [f"“{phrase}” → {name}" for phrase, name in self.rules]

    def __call__(self, table: Table) -> Hints:
        found: set[tuple[int, int]] = set()
        for name in self.text_columns if self.rules else ():
            texts = [*map(without_markup, table.columns[table.find(name)])]
            found.update(matches([phrase for phrase, _ in self.rules], texts))
        rows, rules = np.array([*found], int).reshape(-1, 2).T
        classes = np.array([self.number(name) for _, name in self.rules], int)
        by_rules = sparse.coo_array((classes[rules] + 1, (rows, rules)), (len(table), len(classes)))
        hints = Hints(sparse.hstack([as_hints(self._of_columns(table)), by_rules]), dtype=np.int32)
        hints.eliminate_zeros()
        return hints

    def number(self, value: str) -> int:
        return self.numbers.get(class_key(value), self.numbers.get(loose_key(value), UNLABELED))

    def lacking(self, table: Table, hints: Any) -> list[str]:
        """Return the columns that new rows lack, or fill less than half as often as the fit's."""
        expected, names = len(table) * np.array(self.coverage), {*map(name_key, table.columns)}
        found = np.bincount(hints.indices, minlength=len(expected))[: len(expected)]
        is_thin = (found < expected / 2) & (
            (expected >= LEAST_MISSED) | (expected > 0.9 * len(table))
        )
        return [
            n
            for n, thin in zip(self.columns, is_thin, strict=True)
            if thin or name_key(n) not in names
        ]

    def profiles(self, table: Table, rows: Indices) -> list[Profile]:
        """Whether each column has an opinion. Which it has is the classes' matter."""
        said = np.where(self._of_columns(table.of_rows(rows)) == UNLABELED, "", "a class")
        return [
            Shares.of_values(name, cells.tolist())
            for name, cells in zip(self.columns, said.T, strict=True)
        ]

    def _of_columns(self, table: Table) -> Indices:
        H = np.full((len(table), len(self.columns)), UNLABELED)
        names = {*map(name_key, table.columns)}
        for place, name in enumerate(self.columns):
            if name_key(name) in names:
                cells = table.columns[table.find(name)]
                numbers = {cell: self.number(cell) for cell in {*cells}}
                H[:, place] = [*map(numbers.get, cells)]
        return H


def loose_key(value: str) -> str:
    return name_key(class_key(without_wrapping(value)))


def without_wrapping(value: str) -> str:
    """Language models put a class in quotes, brackets or stars, or end it with a stop."""
    value = value[:500].strip().rstrip(".!")
    return re.sub(r"""^[\["'“`*]+([^,]*?)\.?[\]"'”`*]+$""", r"\1", value)
