"""A table of cells as they were typed, and the limits on its size."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from jointgraph.arrays import Indices, Vector
from jointgraph.errors import InputError, LimitError, did_you_mean

MAX_BYTES = 500_000_000
MAX_ROWS = 1_000_000
MAX_COLUMNS = 5_000
MAX_CELLS = 20_000_000
MAX_CHARACTERS = 16_000_000
"""Of one cell, which may hold a picture."""

SizeCheck = Callable[..., None]
"""Like `check_size`, for a file that has other limits than a table."""

_LABEL_WORDS = {"label", "labels", "class", "category", "target", "y", "annotations"}
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u2060\ufeff\u00ad]")


class StoredNumber(str):
    """A cell that its file stores as a number, so that its point is surely a decimal point."""

    __slots__ = ()


@dataclass(frozen=True)
class Table:
    source: str
    """The file's name, for messages."""
    columns: dict[str, list[str]]
    """The cells as typed, by column name; "" is an empty cell."""
    lines: list[int]
    """Where each row starts in the file, from 1."""
    unit: str = "line"
    """What `lines` counts: "line", "row" or "record"."""
    decimal: str | None = None
    """The decimal mark that the user named."""
    likely_decimal: str | None = None
    """The decimal mark to assume where the cells do not show which it is."""
    encoding: str | None = None
    """The encoding that a text file was read in."""
    folder: Path | None = None
    """Where the relative paths in its cells start."""
    numbers: dict[str, Vector] = field(default_factory=dict, init=False, compare=False, repr=False)
    """The columns that have been read as numbers, which several steps of a round ask for."""

    def __len__(self) -> int:
        return len(self.lines)

    @cached_property
    def ranks(self) -> Indices:
        """Rank the rows by their cells, such as an id, to tell apart those with equal features."""
        rows = [*zip(*(self.columns[name] for name in sorted(self.columns)), strict=True)]
        return np.argsort(sorted(range(len(rows)), key=rows.__getitem__))

    def of_rows(self, rows: Indices) -> Self:
        taken = rows.tolist()
        columns = {name: [cells[row] for row in taken] for name, cells in self.columns.items()}
        part = replace(self, columns=columns, lines=[self.lines[row] for row in taken])
        # The other rows may have settled a decimal mark.
        part.numbers.update({name: values[rows] for name, values in self.numbers.items()})
        return part

    def followed_by(self, later: Self) -> Self:
        """Join two parts of one file, in the columns of the first."""
        columns = {name: cells + later.columns[name] for name, cells in self.columns.items()}
        both = replace(later, columns=columns, lines=self.lines + later.lines)
        for name, values in self.numbers.items():
            both.numbers[name] = np.r_[values, later.numbers[name]]
        return both

    def where(self, row: int) -> str:
        return f"{self.source}, {self.unit} {self.lines[row]}"

    def find(self, name: str) -> str:
        """Return the table's own spelling of a column name, whatever its case and spacing."""
        if name in self.columns:
            return name
        matches = [column for column in self.columns if name_key(column) == name_key(name)]
        if len(matches) == 1:
            return matches[0]
        if matches:
            raise InputError(
                f"{self.source} has several columns like {name!r}: {listing(matches)}. "
                "Spell one of them exactly."
            )
        raise InputError(
            f"{self.source} has no column {name!r}. Its columns are: "
            f"{listing([*self.columns], 30)}.{did_you_mean(name, self.columns)}"
        )


def tidy(cell: str) -> str:
    """Drop invisible characters and stray spaces."""
    if not cell.isascii():
        cell = unicodedata.normalize("NFC", _INVISIBLE.sub("", cell))
    return " ".join(cell.split())


def fold(cell: str) -> str:
    """Return what two spellings of one value have in common."""
    if cell.isascii():
        return " ".join(cell.split()).lower()
    return unicodedata.normalize("NFKC", tidy(cell)).casefold()


def name_key(name: str) -> str:
    """Return what two spellings of one column name have in common."""
    return re.sub(r"(?<=\w)[ _-]+(?=\w)", "_", fold(name))


def name_words(name: str) -> list[str]:
    """Return the words and numbers of a column name, such as from, node and id of FromNodeID."""
    return re.findall(r"[^\W\d_]+|\d+", fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)))


def is_label_name(name: str) -> bool:
    words = {*name_words(name)}
    return bool(words & _LABEL_WORDS) and not any(word.startswith("pred") for word in words)


def share_of(cells: list[str], test: Callable[[str], object]) -> float:
    """Return how many of the cells pass. Each distinct one is tested once."""
    return sum(count for cell, count in Counter(cells).items() if test(cell)) / len(cells)


def listing(names: list[str], most: int = 8) -> str:
    shown = ", ".join(shorten(name, 40) for name in names[:most])
    return shown + (f" and {len(names) - most:,} more" if len(names) > most else "")


def shorten(cell: str, length: int) -> str:
    """Return the cell on one line and within `length`, without control characters."""
    cell = "".join(filter(str.isprintable, tidy(cell[: 4 * length])))
    return cell if len(cell) <= length else cell[: length - 1] + "…"


def check_size(source: str, *, rows: int = 0, columns: int = 0, size: int = 0) -> None:
    for count, limit, what in (
        (size, MAX_BYTES, "bytes of data"),
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise LimitError(
                f"{source} is past the limit of {limit:,} {what}. Split it or drop columns: "
                "`jointgraph label` can learn from one part and `jointgraph predict` do the rest."
            )


def check_cells(table: Table) -> Table:
    for name, cells in table.columns.items():
        if len(longest := max(cells, key=len, default="")) > MAX_CHARACTERS:
            raise LimitError(
                f"{table.where(cells.index(longest))}: the cell in the column {name!r} is past the "
                f"limit of {MAX_CHARACTERS:,} characters. Shorten it, or drop the column."
            )
    return table
