"""Cells that hold several labels: whether a column has them, and how they are split and joined."""

import json
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from jointgraph.tables.label_cells import NONE, class_key, is_wrapped, listed_labels
from jointgraph.tables.table import fold, tidy

LIST = "list"
SEPARATORS = {";": ";", "|": r"\|", "\n": "\n", "#": "#", ",": r",(?!\s)", ", ": r",\s"}
_RETYPED = ((";", "|", "\n"), any), ((",", ", "), all), ((*SEPARATORS,), all)
"""Other separators than the column's, and how many of the parts between them must be known."""
LEAST_DECIMALS = 4
"""With fewer different ones, such as 2,5 and 3,5, the commas are decimal marks."""
_LOOSELY_BETWEEN = (
    (re.compile(r"(?<=.) ?[#;|\n]+ ?(?=.)|(?<=\D),(?=\S)"), 1),
    (re.compile(r"(?<=\D) ?[,/+&] ?|, | and "), 2),
)
"""Each with how many of the parts must be free, since a name may hold the second."""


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
        is_listed: bool = False,
    ) -> Self | None:
        """Return None for one class a row. The `whole` cells are known to be one name each."""
        counts = Counter(cell for cell in cells if cell.strip())
        if wanted is False:
            return None
        names = frozenset(map(class_key, whole))
        plain = [cell for cell in counts if not is_wrapped(cell)]
        typed = [cell for cell in plain if not (class_key(cell) in names and has_separator(cell))]
        marks = {mark: sum(counts[c] for c in typed if _parts(c, mark)[1:]) for mark in SEPARATORS}
        shown = [mark for mark in marks if marks[mark] and _are_lists(typed, mark)]
        found = max(shown, key=marks.__getitem__, default=None)
        if len(plain) < len(counts):
            found = LIST
        is_left = earlier and (marks.get(_mark(earlier)) or NONE in map(class_key, counts))
        if not (found or wanted or is_left):
            return None
        found = found or (LIST if is_listed else max(marks, key=marks.__getitem__))
        if (
            found in (";", "|")
            and sum(counts[c] for c in plain if f"{found} " in c) * 2 >= marks[found]
        ):
            found += " "
        if earlier and (earlier == LIST or marks[_mark(earlier)] or not any(marks.values())):
            found = earlier
        pieces = (cls(found)._pieces(cell) for cell in counts)
        alone = {piece for each in pieces for piece in each if not has_separator(piece)}
        listed = {part for cell in counts if is_wrapped(cell) for part in listed_labels(cell)}
        return cls(found, names.union(map(class_key, alone | listed)))

    def split(self, cell: str) -> list[str]:
        parts = (part for piece in self._pieces(cell) for part in self._retyped(piece))
        return [part for part in parts if class_key(part) not in ("", NONE)]

    def _pieces(self, cell: str) -> list[str]:
        if is_wrapped(cell):
            return listed_labels(cell)
        is_one = self.separator == LIST or fold(cell) in self.known
        return [cell] if is_one else _parts(cell, _mark(self.separator))

    def _retyped(self, piece: str) -> list[str]:
        if class_key(piece) not in self.known:
            for marks, is_enough in _RETYPED:
                parts = _parts(piece, *marks)
                if parts[1:] and is_enough(class_key(part) in self.known for part in parts):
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

    def key(self, label: str) -> str:
        """Labels with the same tags share it, whatever their order and form."""
        return label and "\n".join(sorted({*map(class_key, self.split(label))})) + "\n"

    def renamed(self, label: str, now: Callable[[str], str]) -> str:
        """`now` gives each tag's new name, or "" if it is gone."""
        tags = self.split(label)
        return label if tags == (new := [*map(now, tags)]) else self.join(filter(None, new))


def has_separator(name: str) -> bool:
    return len(_parts(name, *SEPARATORS)) > 1


def _mark(separator: str) -> str:
    return separator if separator in SEPARATORS else separator.strip()


def _parts(cell: str, *marks: str) -> list[str]:
    parts = re.split("|".join(SEPARATORS[mark] for mark in marks), cell)
    return [tidy(part) for part in parts if part.strip()]


def _are_lists(cells: list[str], mark: str) -> bool:
    """Two parts of some cell must be free, or one, while all are in other combinations too."""
    lists = {(*map(class_key, _parts(cell, mark)),) for cell in cells} - {()}
    free, later = _free_parts(lists), {part for each in lists for part in each[1:]}
    is_decimal = mark == "," and all(part.isdecimal() for part in later)
    if is_decimal and len(later & free) < LEAST_DECIMALS and max(map(len, lists)) < 3:
        return False
    counts = Counter(part for each in {*map(frozenset, lists)} for part in each)
    return any(
        len(each & free) > 1
        or (mark != ", " and each & free and all(counts[part] > 1 for part in each))
        for each in map(set, lists)
        if len(each) > 1
    )


def _free_parts(lists: Collection[Sequence[str]]) -> set[str]:
    """In "card, lost" and "card, stolen" each part keeps its place. Labels in a list do not."""
    later = {part for each in lists for part in each[1:]}
    return {each[0] for each in lists if not each[1:] or each[0] in later} - {""}


def seeming_lists(cells: Iterable[str]) -> list[str]:
    """Return the cells that may hold several labels, on too little evidence to read them so."""
    several = set()
    for between, least in _LOOSELY_BETWEEN:
        lists = {cell: [*map(class_key, between.split(cell.strip()))] for cell in cells}
        free = _free_parts(lists.values())
        several |= {c for c, each in lists.items() if each[1:] and len({*each} & free) >= least}
    return sorted(several)
