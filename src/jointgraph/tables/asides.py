"""Tell the rows of a grid that cannot be data: further headers, units, totals and notes."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from math import isclose

from jointgraph.tables.numbers import is_missing, is_number, readings
from jointgraph.tables.table import name_key, shorten

Cells = list[str]

FURTHER_HEADERS, FOOTERS = 3, 3
"""The most rows at either end that are doubted."""

_BRACKETED = re.compile(r"[\[(].{1,12}[\])]|-")
_FIGURE = re.compile(r"(?<![\w^])\d")  # and not the 2 of m2
_DATE = re.compile(r"\d[\d\WTZ]{5,}")
_SURVEY_HEADER = re.compile(r'\{"ImportId":.*|Open-Ended Response')  # Qualtrics, SurveyMonkey
_SERIAL = re.compile(r"[A-Z]*[-_#]?\d+")
_TOTAL = re.compile(r"(?i)((grand |sub)?totals?|sum|summe|gesamt):?(?:[\W\d]|EUR|USD)*")


def asides(header: Cells, body: list[Cells], is_named: bool) -> Iterator[tuple[int, str]]:
    """Yield positions in `body`, with the cause. `is_named`: the user named the first column."""
    names = [*map(name_key, header)]
    if len(names) == 1:  # a text may well be the one word that names its column
        return
    if len(body) > 5:
        yield from _further_headers(names, body[:200])
        yield from _footers(body, may_have_ids=len(names) > 2 and not is_named)
    for position, cells in enumerate(body):
        if name_key(cells[0]) == names[0] and [*map(name_key, cells)] == names:
            yield position, "repeats the column names"


def is_total(cells: Cells) -> bool:
    return bool(_TOTAL.fullmatch(" ".join(cells).strip()))


def _further_headers(names: Cells, top: list[Cells]) -> Iterator[tuple[int, str]]:
    columns = [[*map(str.strip, column)] for column in zip_longest(*top, fillvalue="")]
    has_figures = [_has_figures(column[FURTHER_HEADERS:]) for column in columns]
    last = -1
    for position in range(FURTHER_HEADERS):
        # A cell that recurs further down is a value, such as "refused".
        own = [c[position] * (c[position] not in c[FURTHER_HEADERS:]) for c in columns]
        words = [
            cell for cell, typed in zip(own, has_figures, strict=True) if typed and _is_word(cell)
        ]
        if position == last + 1 and len(words) == sum(bool(c[position]) for c in columns) > 0:
            yield (last := position), "holds units"
        elif (
            any(map(_SURVEY_HEADER.fullmatch, own))
            or (position == last + 1 and len(set(words)) == sum(has_figures) > 1)
            or (position == last + 1 and _repeats_names(own, names, bool(words)))
        ):
            yield from ((each, "is a further header") for each in range(last + 1, position + 1))
            last = position


def _has_figures(cells: Cells) -> bool:
    filled = [cell for cell in cells[:20] if cell and not is_missing(cell)]
    return len(filled) > 1 and all(is_number(cell) or _DATE.fullmatch(cell) for cell in filled)


def _is_word(cell: str) -> bool:
    is_plain = cell and not (is_missing(cell) or _FIGURE.search(cell))
    return bool(is_plain or _BRACKETED.fullmatch(cell)) and not is_number(cell)


def _repeats_names(cells: Cells, names: Cells, has_words: bool) -> bool:
    """One such cell may be chance, unless the row also has words above figures."""
    pairs = zip(cells, names, strict=False)
    return sum(bool(name) and name_key(cell) == name for cell, name in pairs) + has_words > 1


def _footers(body: list[Cells], may_have_ids: bool) -> Iterator[tuple[int, str]]:
    ids = [cells[0].strip() for cells in body[1:-FOOTERS]]
    has_ids = may_have_ids and all(map(_SERIAL.fullmatch, ids))
    has_ids = has_ids and ids == sorted({*ids}, key=lambda each: (len(each), each))
    for position in reversed(range(len(body))[-FOOTERS:]):
        first, *others = cells = [*map(str.strip, body[position])]
        if is_total(cells) and (has_ids or _adds_up(body[: position + 1])):
            yield position, "holds totals"
        elif has_ids and " " in first and first[0].isalpha() and not any(others):
            yield position, f"is a note ({shorten(first, 40)!r})"
        else:
            return


def _adds_up(rows: list[Cells]) -> bool:
    """Tell whether a figure of the last row is its column's sum, under either decimal mark."""
    for column in zip_longest(*rows, fillvalue=""):
        if is_number(column[-1].strip()):
            for *parts, whole in zip(*(readings(cell.strip()) for cell in column), strict=True):
                if whole and isclose(sum(filter(None, parts)), whole, rel_tol=1e-3):
                    return True
    return False
