"""Columns of categories: an indicator for each common value. A rare or new value has none."""

from collections import Counter
from dataclasses import dataclass
from typing import Self

import numpy as np

from jointgraph.arrays import Indices, Matrix
from jointgraph.features.blocks.block import Block, Settings
from jointgraph.features.profiles import Profile, Shares
from jointgraph.stored_keys import stored_as
from jointgraph.tables.table import Table, fold

MAX_CATEGORIES = 50
"""Of a column. It bounds the width of the features."""


@stored_as("columns", "values")
@dataclass(frozen=True)
class Categories(Block):
    kind = "category"
    values: list[list[str]]
    """Each column's most frequent values that occur at least twice. Empty is a value too."""

    @classmethod
    def fit(cls, table: Table, columns: list[str], settings: Settings) -> tuple[Self, Matrix]:
        block = cls(columns, [_common(table.columns[name]) for name in columns])
        return block, block.transform(table)

    def transform(self, table: Table) -> Matrix:
        cells = (table.columns[table.find(name)] for name in self.columns)
        return np.hstack([*map(_indicators, cells, self.values)])

    def profiles(self, table: Table, rows: Indices) -> list[Profile]:
        cells = {name: table.columns[table.find(name)] for name in self.columns}
        return [Shares.of_values(name, [fold(cells[name][row]) for row in rows]) for name in cells]


def _common(cells: list[str]) -> list[str]:
    counts = Counter(map(fold, cells))
    ranked = sorted(counts, key=lambda value: (-counts[value], value))
    return [value for value in ranked[:MAX_CATEGORIES] if counts[value] > 1]


def _indicators(cells: list[str], values: list[str]) -> Matrix:
    positions = {value: position for position, value in enumerate(values)}
    return np.eye(len(values) + 1)[:, :-1][[positions.get(fold(cell), -1) for cell in cells]]
