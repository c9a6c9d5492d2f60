"""Columns of categories: an indicator for each common value. A rare or new value has none."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from jointgraph.arrays import Indices, Matrix
from jointgraph.features.blocks.block import Block, Settings
from jointgraph.features.profiles import Profile, Shares
from jointgraph.stored_keys import stored_as
from jointgraph.tables.table import Table, fold


@stored_as("columns", "values")
@dataclass(frozen=True)
class Categories(Block):
    kind = "category"
    most: ClassVar = 50
    """Values of a column. It bounds the width of the features."""
    values: list[list[str]]
    """Each column's most frequent values that occur at least twice. Empty is a value too."""

    @staticmethod
    def values_in(cell: str) -> Collection[str]:
        return (fold(cell),)

    @classmethod
    def fit(cls, table: Table, columns: list[str], settings: Settings) -> tuple[Self, Matrix]:
        block = cls(columns, [cls._common(table.columns[name]) for name in columns])
        return block, block.transform(table)

    def transform(self, table: Table) -> Matrix:
        cells = (table.columns[table.find(name)] for name in self.columns)
        return np.hstack([*map(self._indicators, cells, self.values)])

    def profiles(self, table: Table, rows: Indices) -> list[Profile]:
        cells = {name: table.columns[table.find(name)] for name in self.columns}
        return [Shares.of_values(name, [fold(cells[name][row]) for row in rows]) for name in cells]

    @classmethod
    def _common(cls, cells: list[str]) -> list[str]:
        counts = Counter[str]()
        for cell, count in Counter(cells).items():
            counts.update(dict.fromkeys(cls.values_in(cell), count))
        ranked = sorted(counts, key=lambda value: (-counts[value], value))
        return [value for value in ranked[: cls.most] if counts[value] > 1]

    def _indicators(self, cells: list[str], values: list[str]) -> Matrix:
        places = {value: place for place, value in enumerate(values)}
        rows = {cell: row for row, cell in enumerate(dict.fromkeys(cells))}
        marks = np.zeros((len(rows), len(values)))
        for cell, row in rows.items():
            marks[row, [places[value] for value in self.values_in(cell) if value in places]] = 1
        return marks[[*map(rows.__getitem__, cells)]]
