"""Columns whose cells list tags, such as small|tin|zinc: an indicator for each common tag."""

import re
from collections import Counter
from dataclasses import dataclass
from statistics import mean
from typing import Self

import numpy as np

from jointgraph.arrays import Indices, Matrix
from jointgraph.features.blocks.block import Block, Settings
from jointgraph.features.blocks.vectors import Vectors
from jointgraph.features.marks import UNSPACED
from jointgraph.features.profiles import Profile, Shares
from jointgraph.stored_keys import stored_as
from jointgraph.tables.dates import is_date
from jointgraph.tables.numbers import is_number, without_unit
from jointgraph.tables.table import Table, fold

MAX_TAGS = 200
"""Of a column. It bounds the width of the features."""
_BETWEEN = re.compile(r"""[|;,、/+\n<>]|#(?=\w)|' '""")
_PROSE = re.compile(rf"[.!?。](\s|$)|[{UNSPACED}]{{7}}|://|\.[a-z]\w{{1,3}}$|^\d+/\d+$")


@stored_as("columns", "tags")
@dataclass(frozen=True)
class Tags(Block):
    kind = "tags"
    tags: list[list[str]]
    """Each column's most frequent tags that occur at least twice."""

    @staticmethod
    def claims(cells: list[str]) -> bool:
        """Many cells must have several short parts, and those must recur."""
        lists = [tags_in(cell[:2000]) for cell in cells]
        several = [cell for cell, tags in zip(cells, lists, strict=True) if len(tags) > 1]
        if len(several) < 0.1 * len(cells) or len({*several}) < 3:
            return False
        others = (
            is_number(c) or is_date(c) or bool(_PROSE.search(c)) for c in without_unit(several)
        )
        counts = Counter(tag for tags in lists for tag in tags)
        is_short = mean(len(tag.split()) for tag in counts.elements()) < 2
        recurs = sum(count for count in counts.values() if count > 1) > 0.6 * counts.total()
        has_own_part = mean(any(counts[tag] == 1 for tag in tags) for tags in lists) > 0.6
        return (
            is_short
            and recurs
            and mean(others) < 0.5
            and not has_own_part
            and not _are_vectors(cells)
        )

    @classmethod
    def fit(cls, table: Table, columns: list[str], settings: Settings) -> tuple[Self, Matrix]:
        block = cls(columns, [_common(table.columns[name]) for name in columns])
        return block, block.transform(table)

    def transform(self, table: Table) -> Matrix:
        cells = (table.columns[table.find(name)] for name in self.columns)
        return np.hstack([*map(_indicators, cells, self.tags)])

    def profiles(self, table: Table, rows: Indices) -> list[Profile]:
        cells = {name: table.columns[table.find(name)] for name in self.columns}
        return [Shares.of_words(n, [tags_in(cells[n][row]) or {""} for row in rows]) for n in cells]


def tags_in(cell: str) -> set[str]:
    return {fold(part).strip("[]{}()\"' ") for part in _BETWEEN.split(cell)} - {""}


def _are_vectors(cells: list[str]) -> bool:
    return Vectors.claims(cells) or any("..." in cell for cell in cells[:3])


def _common(cells: list[str]) -> list[str]:
    counts = Counter(tag for cell in cells for tag in tags_in(cell))
    ranked = sorted(counts, key=lambda tag: (-counts[tag], tag))
    return [tag for tag in ranked[:MAX_TAGS] if counts[tag] > 1]


def _indicators(cells: list[str], tags: list[str]) -> Matrix:
    places, marks = {tag: at for at, tag in enumerate(tags)}, np.zeros((len(cells), len(tags)))
    for row, cell in enumerate(cells):
        marks[row, [places[tag] for tag in tags_in(cell) if tag in places]] = 1
    return marks
