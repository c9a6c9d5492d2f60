"""Tell the rows of a grid that cannot be data: further headers, units, totals and notes."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from math import isclose

from jointgraph.tables.dates import is_date
from jointgraph.tables.numbers import is_missing, is_number, readings
from jointgraph.tables.table import name_key, shorten

Cells = list[str]

FURTHER_HEADERS, FOOTERS = 3, 3
"""The most rows at either end that are doubted."""

_SYMBOL = (
    r"(?i:[kmcdnµμ]?(m|g|l|s|v|a|w|j|n|hz|pa|mol|wh|b|bar|cal)|h|hr|min|sec|d|yrs?|y|t|k|c|f|ha|ft|in"
    r"|lbs?|oz|mi|mph|kph|kn|psi|hpa|mmhg|[br]pm|pp[mb]|db|i?u|[gt]b|px|deg|rad|pcs|usd|eur|gbp|chf|per"
    r"|(year|month|week|day|hour|minute|second|inche|pound|met(er|re)|mile|gram)s?|percent)"
)
_POWER = r"\^?[23]?"
_UNIT = re.compile(
    rf"[\[(]?(10\^\d ?/?)?(°?{_SYMBOL}|[%°$€£¥]){_POWER}([ /·]\d*{_SYMBOL}{_POWER})*[\])]?"
)
_SURVEY_HEADER = re.compile(r'\{"ImportId":.*|Open-Ended Response')  # Qualtrics, SurveyMonkey
_TYPE = re.compile(
    r"(?i)(u?int|float)\d*|integer|double|real|num(eric|ber)|continuous|date(time)?|str(ing)?|text|category"
)
_SERIAL = re.compile(r"[A-Z]*[-_#]?\d+")
_TOTAL = re.compile(r"(?i)((grand |sub)?totals?|sum|summe|gesamt):?(?:[\W\d]|EUR|USD)*")


def asides(
    header: Cells, body: list[Cells], named: set[int], is_first: bool, is_last: bool
) -> Iterator[tuple[int, str]]:
    """Yield positions in `body`, with the cause. `named` are the columns that the user named.

    The body may be a part of a file.
    """
    names = [*map(name_key, header)]
    if len(names) == 1:  # a text may well be the one word that names its column
        return
    if len(body) > 5 and is_first:
        yield from _further_headers(names, body[:200], named)
    if len(body) > 5 and is_last:
        yield from _footers(body, may_have_ids=len(names) > 2 and 0 not in named)
    for position, cells in enumerate(body):
        if name_key(cells[0]) == names[0] and [*map(name_key, cells)] == names:
            yield position, "repeats the column names"


def is_total(cells: Cells) -> bool:
    return bool(_TOTAL.fullmatch(" ".join(cells).strip()))


def _further_headers(names: Cells, top: list[Cells], named: set[int]) -> Iterator[tuple[int, str]]:
    columns = [[*map(str.strip, column)] for column in zip_longest(*top, fillvalue="")]
    figures = {at for at, column in enumerate(columns) if _has_figures(column[FURTHER_HEADERS:])}
    last = -1
    for position in range(FURTHER_HEADERS):
        filled = {at: column[position] for at, column in enumerate(columns) if column[position]}
        # A cell that recurs further down is a value, such as a class or "refused".
        own = {at: c for at, c in filled.items() if c not in columns[at][FURTHER_HEADERS:]}
        words = {at for at in figures & {*own} if _is_word(own[at])}
        repeats = sum(name_key(own.get(at, "-")) == name for at, name in enumerate(names))
        is_next = position == last + 1 and own == filled
        if is_next and own and {*own} <= figures and _are_units([*own.values()]):
            yield (last := position), "holds units"
        elif (
            any(map(_SURVEY_HEADER.fullmatch, own.values()))
            or (
                is_next
                and len(own) == len(names)
                and words == figures
                and _are_titles([own[at] for at in words | named])
            )
            or (is_next and repeats + bool(words) > 1)
        ):
            yield from ((each, "is a further header") for each in range(last + 1, position + 1))
            last = position


def _are_titles(cells: Cells) -> bool:
    """Tell questions or types from remarks that stand in for figures, such as "not measured"."""
    are_sentences = len({*cells}) == len(cells) and all(len(cell.split()) > 3 for cell in cells)
    asks = sum(cell.endswith(("?", ":", "？")) for cell in cells) >= len(cells) / 2
    return len(cells) > 1 and (asks or are_sentences or all(map(_TYPE.fullmatch, cells)))


def _has_figures(cells: Cells) -> bool:
    filled = [cell for cell in cells[:20] if cell and not is_missing(cell)]
    return len(filled) > 1 and all(is_number(cell) or is_date(cell) for cell in filled)


def _is_word(cell: str) -> bool:
    has_letters = re.search(r"^\D*[^\W\d]|[^\W\d] \D", cell)
    return bool(has_letters) and not (is_missing(cell) or is_number(cell) or is_date(cell))


def _are_units(cells: Cells) -> bool:
    units = [cell for cell in cells if cell.strip("[]()") != "-"]
    return all(_UNIT.fullmatch(cell) and not is_missing(cell) for cell in units)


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
