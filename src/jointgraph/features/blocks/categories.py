"""Columns of categories: an indicator for each common value. A rare or new value has none."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, ClassVar, Self

import numpy as np
from scipy import sparse

from jointgraph.arrays import Indices, Matrix
from jointgraph.features.blocks.block import Block, Settings
from jointgraph.features.preparation import MAX_WIDTH, REDUCED_WIDTH, SAMPLE_ROWS
from jointgraph.features.principal import randomized_svd
from jointgraph.features.profiles import Profile, Shares, evenly
from jointgraph.stored_keys import stored_as
from jointgraph.tables.table import Table, fold


@stored_as("columns", "values", "directions")
@dataclass(frozen=True)
class Categories(Block):
    kind = "category"
    most: ClassVar = 50
    """Values of a column. It bounds the width of the features."""
    values: list[list[str]]
    """Each column's most frequent values that occur at least twice. Empty is a value too."""
    directions: Matrix | None = None
    """Indicators × their main directions, where they are too many to keep."""

    @staticmethod
    def values_in(cell: str) -> Collection[str]:
        return (fold(cell),)

    @classmethod
    def fit(cls, table: Table, columns: list[str], settings: Settings) -> tuple[Self, Matrix]:
        block = cls(columns, [cls._common(table.columns[name]) for name in columns])
        if (marks := block._marks(table)).shape[1] > MAX_WIDTH:
            block = replace(block, directions=_main_directions(marks))
        return block, block._dense(marks)

    def transform(self, table: Table) -> Matrix:
        return self._dense(self._marks(table))

    def _marks(self, table: Table) -> Any:
        cells = (table.columns[table.find(name)] for name in self.columns)
        return sparse.hstack([*map(self._indicators, cells, self.values)], format="csr")

    def _dense(self, marks: Any) -> Matrix:
        return marks.toarray() if self.directions is None else marks @ self.directions

    def profiles(self, table: Table, rows: Indices) -> list[Profile]:
        cells = {name: table.columns[table.find(name)] for name in self.columns}
        folded, taken = cache(fold), rows.tolist()
        return [Shares.of_values(n, [folded(cells[n][row]) for row in taken]) for n in cells]

    @classmethod
    def _common(cls, cells: list[str]) -> list[str]:
        counts = Counter[str]()
        for cell, count in Counter(cells).items():
            counts.update(dict.fromkeys(cls.values_in(cell), count))
        ranked = sorted(counts, key=lambda value: (-counts[value], value))
        return [value for value in ranked[: cls.most] if counts[value] > 1]

    def _indicators(self, cells: list[str], values: list[str]) -> Any:
        places = {value: place for place, value in enumerate(values)}
        rows = {cell: row for row, cell in enumerate(dict.fromkeys(cells))}
        marks = np.zeros((len(rows), len(values)), np.float32)
        for cell, row in rows.items():
            marks[row, [places[value] for value in self.values_in(cell) if value in places]] = 1
        return sparse.csr_array(marks)[np.fromiter(map(rows.__getitem__, cells), int)]


def _main_directions(marks: Any) -> Matrix:
    # The SVD is random by position, so the rows go in an order of their own.
    order = np.argsort(marks @ np.random.default_rng(0).random(marks.shape[1]))
    sample = marks[evenly(order, SAMPLE_ROWS)]
    return randomized_svd(sample, REDUCED_WIDTH, n_iter=3, random_state=0)[2].T
