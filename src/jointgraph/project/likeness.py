"""How far a line of a file shows a row of the project, by the columns that both have."""

import re
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable
from functools import cached_property
from math import log
from typing import Any, NamedTuple

from jointgraph.project.damage import is_damaged, is_respelled, plain
from jointgraph.tables.table import fold

FEW = 8
"""A cell that more rows share does not tell which of them is meant."""
OTHER_ROWS, LEAD = 12, 0.25
"""An edited text shares that much more of its words with its own row than with so many others."""


class Doubt(NamedTuple):
    """How a line differs from the row that its id or key names."""

    column: str
    """The most telling one in which it does."""
    shows_another: bool
    """Its cells are those of another row."""
    differs: bool
    """In most of what tells rows apart."""
    is_rewritten: bool
    """It does even if a text that was only edited counts as the same."""
    is_unrelated: bool
    """Nothing of it is like that row."""


class SharedColumns:
    def __init__(self, ours: dict[str, list[str]], theirs: dict[str, list[str]]) -> None:
        """The project's cells and the file's, under the same names."""
        self.ours, self.theirs = ours, theirs
        self._lookups: dict[str, dict[str, list[int]]] = {}

    @cached_property
    def weights(self) -> dict[str, float]:
        """How well each column tells the rows apart, the best first. Texts count most."""
        weights = {}
        for name, cells in self.ours.items():
            some = cells[:: 1 + len(cells) // 200]
            words = sum(min(4, len(cell.split()) + len(cell.encode()) // 40) for cell in some)
            weights[name] = log(1 + len(set(cells))) * words / len(some)
        return dict(sorted(weights.items(), key=lambda item: -item[1]))

    def unlike(self, line: int, row: int, names: Collection[str]) -> list[str]:
        """Return the columns in which they differ by more than a spreadsheet's damage."""
        cells = ((name, self.ours[name][row], self.theirs[name][line]) for name in names)
        return [
            name for name, ours, theirs in cells if ours != theirs and not is_damaged(ours, theirs)
        ]

    def shows(self, line: int, row: int, names: Collection[str]) -> bool:
        """Tell whether no cell speaks against that row, and an undamaged one speaks for it."""
        is_whole = (is_respelled(self.ours[name][row], self.theirs[name][line]) for name in names)
        return not self.unlike(line, row, names) and any(is_whole)

    def rows_shown(self, line: int, names: Collection[str]) -> list[int]:
        best = [name for name in self.weights if name in names][:3]
        found = (self.rows_with(name, self.theirs[name][line]) for name in best)
        few = {row for rows in found if len(rows) <= FEW for row in rows}
        return [row for row in sorted(few) if self.shows(line, row, names)]

    def rows_with(self, name: str, cell: str) -> list[int]:
        if name not in self._lookups:
            self._lookups[name] = places(map(plain, self.ours[name]))
        return self._lookups[name].get(plain(cell), [])

    def doubts(self, rows: dict[int, int], id: str | None, gaps_count: bool) -> dict[int, Doubt]:
        """Return the lines that differ from their `rows` by more than damage."""
        weights = {name: weight for name, weight in self.weights.items() if name != id}
        half, found = sum(weights.values()) / 2, {}
        for line, row in rows.items():
            unlike = self.unlike(line, row, weights)
            if unlike := [name for name in unlike if gaps_count or self.theirs[name][line].strip()]:
                new = [name for name in unlike if not self._is_edited(line, row, name)]
                found[line] = Doubt(
                    unlike[0],
                    unlike[0] == next(iter(weights)) and bool(self.rows_shown(line, weights)),
                    sum(weights[name] for name in unlike) > half,
                    sum(weights[name] for name in new) > half,
                    len(new) == len(weights),
                )
        return found

    def _is_edited(self, line: int, row: int, name: str) -> bool:
        cells, words = self.ours[name], _words(self.theirs[name][line])

        def overlap(step: int) -> float:
            its = _words(cells[(row + step) % len(cells)])
            return len(words & its) / (len(words | its) or 1)

        others = map(overlap, range(1, min(OTHER_ROWS + 1, len(cells))))
        return overlap(0) > LEAD + max(others, default=0)


def places(values: Iterable[Hashable]) -> dict[Any, list[int]]:
    found = defaultdict(list)
    for place, value in enumerate(values):
        found[value].append(place)
    return found


def _words(cell: str) -> set[str]:
    return {*re.findall(r"\w+", fold(cell))}
