"""What a table that is fed back shows of the round before, and how its labels have changed."""

import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher
from statistics import median
from typing import Self

from jointgraph.arrays import UNLABELED
from jointgraph.tables.labels import LabeledTable, class_key
from jointgraph.tables.numbers import readings
from jointgraph.tables.table import Table, listing, name_key

log = logging.getLogger(__name__)

LEAST_BY_PRIORITY = 5
"""New labels that it takes to show the priority at work."""


@dataclass(frozen=True)
class LastRound:
    guesses: list[str]
    """Each row's predicted_label. A row that had a label has that label there."""
    given: dict[int, str]
    """The labels of then, by row."""
    by_priority: bool
    """Whether the priority chose labels in any round. They are not meant to be a fair sample."""
    order: list[int]
    """The rows by their review_priority."""

    @classmethod
    def of(cls, table: Table, data: LabeledTable, by_priority: bool) -> Self:
        """`table` is as it was read, with our columns. `by_priority` tells of earlier rounds."""
        own = {name_key(name): cells for name, cells in table.columns.items()}
        guesses, cells = own.get("predicted_label", []), own.get("review_priority", [])
        ranks = {row: readings(cell).point for row, cell in enumerate(cells) if cell.strip()}
        new = [rank for row, rank in ranks.items() if rank and data.y[row] != UNLABELED]
        # Rows that were picked in any other way would lie around the middle rank.
        if len(new) >= LEAST_BY_PRIORITY:
            by_priority |= median(new) <= max(len(ranks) / 8, min(len(new), len(ranks) / 3))
        given = {row: guess for row, guess in enumerate(guesses) if ranks and row not in ranks}
        return cls(guesses, given, by_priority, sorted(ranks, key=lambda row: ranks[row] or 0))

    def warn_of_changes(self, data: LabeledTable, counts: Mapping[str, int]) -> None:
        """`counts` are the last round's labels by class, from a file that no spreadsheet opens."""
        before = {class_key(name): name for name, count in counts.items() if count}
        if not before:
            return
        names = {class_key(name): name for name in data.classes}
        gone = [name for key, name in before.items() if key not in names]
        new = [name for key, name in names.items() if key not in before]
        if gone:
            log.warning(
                "These classes of the last round have no label now: %s.%s If that is not meant, a "
                "spreadsheet may have changed them, as it turns 1.10 into 1.1 and 007 into 7. "
                "Open the file there with the label column as text",
                _quoted(gone),
                f" New are: {_quoted(new)}." if new else "",
            )
        moves = Counter(
            (before.get(class_key(old)), data.classes[data.y[row]])
            for row, old in self.given.items()
            if data.y[row] != UNLABELED and data.classes[data.y[row]] in new
        )
        pairs = {(old, name) for (old, name), count in moves.items() if old and count > 1}
        pairs |= {(old, name) for old in before.values() for name in new if _are_twins(old, name)}
        if splits := [f"{old!r} and {name!r}" for old, name in sorted(pairs) if old not in gone]:
            log.warning(
                "Since the last round a class has split, or has got a second spelling: %s. Each "
                "counts as a class of its own. If two are one class, spell them alike",
                "; ".join(splits[:8]),
            )


def _are_twins(old: str, new: str) -> bool:
    """Tell whether two names differ only by accents, marks, a slip, an ending or as numbers."""
    if None not in (values := [readings(name).point for name in (old, new)]):
        return values[0] == values[1]
    letters = [
        re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", n.casefold())) for n in (old, new)
    ]
    short, long = sorted(letters, key=len)
    is_near = SequenceMatcher(None, short, long).ratio() > 0.85
    is_near |= len(short) > 3 and long.startswith(short) and len(long) - len(short) < 5
    return short == long != "" or (is_near and not re.search(r"\d", long))


def _quoted(names: list[str]) -> str:
    return listing([*map(repr, names)])
