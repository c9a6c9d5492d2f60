"""Columns whose cells list tags, such as small|tin|zinc: an indicator for each common tag."""

import re
from collections import Counter
from functools import cache
from statistics import mean

from jointgraph.arrays import Indices
from jointgraph.features.blocks.categories import Categories
from jointgraph.features.blocks.vectors import Vectors
from jointgraph.features.marks import UNSPACED
from jointgraph.features.profiles import Profile, Shares
from jointgraph.tables.dates import is_date
from jointgraph.tables.numbers import is_number, without_unit
from jointgraph.tables.table import Table, fold

_BETWEEN = re.compile(r"""[|;,、/+\n<>]|#(?=\w)|' '""")
_PROSE = re.compile(rf"[.!?。](\s|$)|[{UNSPACED}]{{7}}|://|\.[a-z]\w{{1,3}}$|^\d+/\d+$")


class Tags(Categories):
    kind, most = "tags", 200

    @staticmethod
    def values_in(cell: str) -> set[str]:
        return {fold(part).strip("[]{}()\"' ") for part in _BETWEEN.split(cell)} - {""}

    @staticmethod
    def claims(cells: list[str]) -> bool:
        """Many cells must have several short parts, and those must recur."""
        lists = [*map(cache(lambda cell: Tags.values_in(cell[:2000])), cells)]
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

    def profiles(self, table: Table, rows: Indices) -> list[Profile]:
        cells = {name: table.columns[table.find(name)] for name in self.columns}
        return [
            Shares.of_words(n, [self.values_in(cells[n][row]) or {""} for row in rows])
            for n in cells
        ]


def _are_vectors(cells: list[str]) -> bool:
    return Vectors.claims(cells) or any("..." in cell for cell in cells[:3])
