"""Cells that hold several labels: whether a column has them, and how they are split and joined."""

import json
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import Self

from jointgraph.tables.label_cells import NONE, class_key, is_wrapped, listed_labels
from jointgraph.tables.table import tidy

LIST = "list"
SEPARATORS = {";": ";", "|": r"\|", "\n": "\n", "#": "#", ",": r",(?!\s)", ", ": r",\s"}
_SELDOM_IN_NAMES = (";", "|", "\n")
LEAST_DECIMALS = 4
"""With fewer different ones, such as 2,5 and 3,5, the commas are decimal marks."""


@dataclass(frozen=True)
class TagSyntax:
    separator: str
    """One of `SEPARATORS`, perhaps with a space after it, or `LIST`."""
    known: frozenset[str] = frozenset()
    """The keys of the tags. Between those, a person may also type another separator."""

    @classmethod
    def of(
        cls,
        cells: Iterable[str],
        wanted: bool | None = None,
        earlier: str | None = None,
        whole: Collection[str] = (),
    ) -> Self | None:
        """Return None for one class a row. A cell among the `whole` ones was alone in a list."""
        counts = Counter(cell for cell in cells if cell.strip())
        if wanted is False:
            return None
        plain = [cell for cell in counts if not is_wrapped(cell)]
        marks = {
            mark: sum(counts[c] for c in plain if c not in whole and _parts(c, mark)[1:])
            for mark in SEPARATORS
        }
        shown = [mark for mark in marks if marks[mark] and _are_lists(plain, mark)]
        found = max(shown, key=marks.__getitem__, default=None)
        if len(plain) < len(counts) or (wanted and whole):
            found = LIST
        if not (found or wanted):
            return None
        found = found or max(marks, key=marks.__getitem__)
        if (
            found in (";", "|")
            and sum(counts[c] for c in plain if f"{found} " in c) * 2 >= marks[found]
        ):
            found += " "
        if earlier and (earlier == LIST or marks[_mark(earlier)] or not any(marks.values())):
            found = earlier
        pieces = (cls(found)._pieces(cell) for cell in counts)
        typed = {piece for each in pieces for piece in each if not has_separator(piece)}
        listed = {part for cell in counts if is_wrapped(cell) for part in listed_labels(cell)}
        return cls(found, frozenset(map(class_key, {*typed, *listed, *whole})))

    def split(self, cell: str) -> list[str]:
        parts = (part for piece in self._pieces(cell) for part in self._retyped(piece))
        return [part for part in parts if class_key(part) not in ("", NONE)]

    def _pieces(self, cell: str) -> list[str]:
        if is_wrapped(cell):
            return listed_labels(cell)
        return [cell] if self.separator == LIST else _parts(cell, _mark(self.separator))

    def _retyped(self, piece: str) -> list[str]:
        if class_key(piece) not in self.known:
            for marks, is_enough in (_SELDOM_IN_NAMES, any), (SEPARATORS, all):
                parts = _parts(piece, *marks)
                if is_enough(class_key(part) in self.known for part in parts):
                    return parts
        return [piece]

    def join(self, tags: Iterable[str]) -> str:
        """Return a row's label. One tag is its name alone, in a list too."""
        names = sorted({class_key(tag): tag for tag in tags}.values(), key=class_key) or [NONE]
        is_list = self.separator == LIST and names[1:]
        return json.dumps(names, ensure_ascii=False) if is_list else self.separator.join(names)

    def written(self, label: str) -> str:
        """Return a label as the table's own cells are."""
        is_alone = self.separator == LIST and label and not is_wrapped(label)
        return json.dumps([label], ensure_ascii=False) if is_alone else label

    def renamed(self, label: str, now: Callable[[str], str]) -> str:
        """`now` gives each tag's new name, or "" if it is gone."""
        tags = self.split(label)
        return label if tags == (new := [*map(now, tags)]) else self.join(filter(None, new))


def has_separator(name: str) -> bool:
    return len(_parts(name, *SEPARATORS)) > 1


def have_same_parts(one: str, other: str) -> bool:
    """Tell whether two cells may be the same tags, in another order or form."""
    first, second = (
        {class_key(part) for piece in listed_labels(cell) for part in _parts(piece, *SEPARATORS)}
        for cell in (one, other)
    )
    return first == second


def _mark(separator: str) -> str:
    return separator if separator in SEPARATORS else separator.strip()


def _parts(cell: str, *marks: str) -> list[str]:
    parts = re.split("|".join(SEPARATORS[mark] for mark in marks), cell)
    return [tidy(part) for part in parts if part.strip()]


def _are_lists(cells: list[str], mark: str) -> bool:
    """In "card, lost" and "card, stolen" each part keeps its place. Labels in a list do not."""
    lists = {(*map(class_key, _parts(cell, mark)),) for cell in cells} - {()}
    later = {part for each in lists for part in each[1:]}
    free = {each[0] for each in lists if not each[1:] or each[0] in later}
    counts = Counter(part for each in {*map(frozenset, lists)} for part in each)
    several = [{*each} for each in lists if len({*each}) > 1]
    if mark == "," and all(part.lstrip("-").isdecimal() for part in later):
        several = [each for each in several if each <= free or len(later & free) >= LEAST_DECIMALS]
        if len(later & free) < LEAST_DECIMALS and all(len(each) < 3 for each in several):
            return False
    least = 1 if mark in (";", "\n") else 2
    return any(
        len(each & free) >= least
        or (mark != ", " and each & free and all(counts[part] > 1 for part in each))
        for each in several
    )
