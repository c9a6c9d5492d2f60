"""What a spreadsheet does to a cell that nobody has touched."""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache

from jointgraph.tables.dates import is_date
from jointgraph.tables.doubtful_labels import garblings
from jointgraph.tables.numbers import readings
from jointgraph.tables.table import fold, shorten

SHOWN = 400
"""The characters of a cell that the workbook of the next rows shows at the least."""

TRUTHS = ("TRUE", "FALSE")
"""A spreadsheet writes them in capitals, however they were typed."""
LONGEST = 32_767
"""Excel cuts a cell there."""

_ERROR = re.compile(r"#(name\?|value!|ref!|##+)|err:\d+")
_ROUNDED = re.compile(r"-?\d(?:[.,](\d+))?e\+?(-?\d+)|-?\d{15}(0+)|-?\d+[.,](\d{6,})")
_DAY_AND_MONTH = re.compile(r"\d\d?[-./ ]+[^\W\d]{3,4}\.?|[^\W\d]{3,4}[-./ ]+\d\d")
_TRANSLATED = {"true": ("wahr", "vrai", "verdadero"), "false": ("falsch", "faux", "falso")}


def plain(cell: str) -> str:
    """Return what a cell has in common with most of its rewritings, to look it up by."""
    text = fold(shorten(cell, SHOWN - 1))
    if re.fullmatch(r"-?\d{1,25}([.,]\d+)?", text):
        return f"{Decimal(text.replace(',', '.')).normalize():f}"
    return text


@lru_cache(1 << 16)
def is_respelled(ours: str, theirs: str) -> bool:
    """Tell whether `theirs` still tells what `ours` is, if perhaps in another form or cut short."""
    whole, shown = (fold(shorten(cell, len(cell) + 1)) for cell in (ours, theirs))
    is_cut = len(theirs) >= SHOWN and (theirs.endswith("…") or len(theirs) >= LONGEST)
    if whole.startswith(shown[:-3]) if is_cut else shown in (whole, *_TRANSLATED.get(whole, ())):
        return True
    if len(ours) < SHOWN / 2 and plain(ours) == plain(theirs):
        return True
    if fold(theirs) in garblings(ours):
        return True
    if is_date(theirs) or _DAY_AND_MONTH.fullmatch(fold(theirs)):
        return _is_reformatted_date(ours, theirs)
    values = (
        {value for value in readings(cell.removesuffix("+")) if value is not None}
        for cell in (ours, theirs)
    )
    return any(abs(value) < 1e15 for value in set.intersection(*values))


@lru_cache(1 << 16)
def is_damaged(ours: str, theirs: str, is_narrow: bool = True) -> bool:
    """Tell whether a spreadsheet may have made `theirs` of `ours`, even by losing some of it.

    A file `is_narrow` if its encoding lacks some letters.
    """
    if is_respelled(ours, theirs) or _ERROR.fullmatch(text := fold(theirs)):
        return True
    if is_date(ours) and re.fullmatch(r"\d{5}([.,]\d+)?|0[.,]\d+", text):  # a count of days
        return True
    if rounded := _ROUNDED.fullmatch(text):
        places, exponent, zeros, decimals = (part or "" for part in rounded.groups())
        step = 10.0 ** min(int(exponent or 0) + len(zeros) - len(places + decimals), 300)
        pairs = ((a, b) for a in readings(ours) for b in readings(theirs) if None not in (a, b))
        return any(abs(a - b) <= step for a, b in pairs)  # type: ignore[operator]
    return not ours.isascii() and _has_lost_letters(ours, theirs, is_narrow)


def _is_reformatted_date(ours: str, theirs: str) -> bool:
    """A code such as 1-2 becomes a date too. A month may be a word, and a time be dropped."""
    numbers = [[int(n[-2:]) for n in re.findall(r"\d+", cell)] for cell in (ours, theirs)]
    if not (is_date(ours) or re.fullmatch(r"\d+[-./]\d+|(?i:[a-z]{3,5}) ?\d\d?", ours.strip())):
        return False
    if len({re.sub(r"\d+", "0", fold(cell)) for cell in (ours, theirs)}) == 1:
        return numbers[0] == numbers[1]  # or else it is another date in the same form
    first, second = ({*each} - {0} for each in numbers)
    if re.search(r"(?i)[ap]\.?m", ours + theirs):
        first, second = ({n % 12 for n in each} for each in (first, second))
    return first <= second or second <= first


def _has_lost_letters(ours: str, theirs: str, is_narrow: bool) -> bool:
    """A narrow encoding writes ? or the bare letter, and a wrong one shows another letter."""
    ours, theirs = (unicodedata.normalize("NFC", shorten(cell, SHOWN)) for cell in (ours, theirs))
    if re.fullmatch(r"\?+", "".join(theirs.split())) and not re.search(r"[!-~]", ours):
        return True
    is_latin = sum(map(str.isascii, ours)) > len(ours) / 2

    def is_kept(before: str, after: str) -> bool:
        bare = unicodedata.normalize("NFD", before)[0]
        return before == after or (
            not before.isascii()
            and (after in (bare, *"?\ufffd") or (is_latin and not after.isascii()))
        )

    # Some programs write a ? for each byte or half of a letter.
    runs = (re.sub(r"[?\ufffd]+", "?", cell) for cell in (re.sub(r"[^\0-~]", "?", ours), theirs))
    return len({*runs}) == 1 or (
        is_narrow and len(ours) == len(theirs) and all(map(is_kept, ours, theirs))
    )
