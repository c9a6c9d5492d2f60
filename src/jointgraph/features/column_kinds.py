"""Decide what each column of a table is, from its cells and never from the classes."""

import logging
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Self

from jointgraph.errors import InputError
from jointgraph.features.blocks.block import BLOCKS, BUILT_IN
from jointgraph.features.blocks.categories import Categories
from jointgraph.features.blocks.durations import Durations
from jointgraph.features.blocks.images import Images
from jointgraph.features.blocks.numbers import Numbers
from jointgraph.features.blocks.tags import Tags
from jointgraph.features.blocks.vectors import Vectors
from jointgraph.features.marks import PICTURES, UNSPACED
from jointgraph.tables.dates import is_date
from jointgraph.tables.numbers import are_plain, is_missing, is_number, without_unit
from jointgraph.tables.own_columns import OWN_COLUMNS
from jointgraph.tables.table import Table, fold, listing, name_key, name_words, share_of, tidy

log = logging.getLogger(__name__)

TEXT, NUMERIC, CATEGORY, VECTOR = KINDS = ("text", Numbers.kind, Categories.kind, Vectors.kind)
"""In the order of their features. The text block is not imported here, since that is slow."""
IMAGE, DURATION, TAGS = Images.kind, Durations.kind, Tags.kind

HINT = "hint"
"""Such a column is no feature, and so is listed among the ignored ones."""

REPEATED_IDS = ("id", "too many different values")
"""The reasons to ignore a column that may name groups of rows."""

_ID_WORD = re.compile(
    r"(uu|gu|user|customer|client|order|row|item|product|record|ticket|case|patient|session|account"
    r"|member|student|subject|sample|employee|transaction|message|post|doc|image|store|shop)?id"
)
_DAY_NAME = re.compile(
    r"(?!.*\bto date)(.*\b(timestamp|\w*datum|(order|birth|start|end|due|ship|invoice)?date)\b.*"
    r"|(created|opened|closed)( at| on)?)"
)
_INDEX_NAME = re.compile(r"(?i)unnamed: \d+|__index.*")
_SERIAL_WORDS = {"no", "nr", "num", "number", "key", "ref", "index", "idx", "row", "code"}
NEARLY_ALL = 0.95
"""Of a column's cells. The others are slips, which decide nothing."""
_SERIAL_DATE = re.compile(r"[34]\d{4}([.,]\d+)?")  # a spreadsheet's count of days: 1982 to 2036
_FRACTION = re.compile(r"-?\d+[.,]\d*[1-9]\d*")
_PADDED = re.compile(r"\s*0\d\d+\s*")
_UNSPACED_SCRIPT = re.compile(f"[{UNSPACED}{PICTURES}]")
_ABRIDGED_VECTOR = re.compile(r"\[[-+\d.e,\s]+ \.\.\.,?\s[-+\d.e,\s]+\]")


@dataclass(frozen=True)
class ColumnKinds:
    used: dict[str, str]
    """Column name to the kind of its block."""
    ignored: dict[str, str]
    """Column name to the reason."""
    counting_up: list[str] = field(default_factory=list)
    """The ids that only the order of the rows tells from amounts."""

    @property
    def hints(self) -> list[str]:
        return sorted((name for name in self.ignored if self.ignored[name] == HINT), key=name_key)

    def with_hints(self, names: Sequence[str]) -> Self:
        used = {name: kind for name, kind in self.used.items() if name not in names}
        return replace(self, used=used, ignored=self.ignored | dict.fromkeys(names, HINT))

    def of_kind(self, kind: str) -> list[str]:
        """Return the columns of a kind, in an order that does not depend on the file's."""
        return sorted((name for name in self.used if self.used[name] == kind), key=name_key)


def choose_columns(
    table: Table,
    label: str | None = None,
    *,
    text: Sequence[str] = (),
    numeric: Sequence[str] = (),
    category: Sequence[str] = (),
    vector: Sequence[str] = (),
    ignore: Sequence[str] = (),
    id: str | None = None,
    has_links: bool = False,
    group: str | None = None,
    verdicts: Sequence[str] = (),
    image: str | None = None,
    hint: Sequence[str] = (),
) -> ColumnKinds:
    """Give each column but `label` a kind or a reason to ignore it. Named columns are as told.

    Some column must be used, unless the table `has_links`. The `verdicts` reject labels.
    """
    told = {table.find(label): "label"} if label else {}
    roles = {TEXT: text, NUMERIC: numeric, CATEGORY: category, VECTOR: vector, "ignore": ignore}
    roles[HINT] = hint
    for role, name in ("id", id), ("group", group), (IMAGE, image):
        if name is not None:
            roles["ignore"] = [n for n in roles["ignore"] if table.find(n) != table.find(name)]
            roles[role] = [name]
    if id is not None and image is not None and table.find(id) == table.find(image):
        del roles["id"]  # a picture's path is a fine id
    for role, names in roles.items():
        for name in map(table.find, names):
            if told.setdefault(name, role) != role:
                raise InputError(
                    f"The column {name!r} is given as both --{told[name]} and --{role}. Choose one."
                )
    used: dict[str, str] = {}
    ignored, counting_up = {}, []
    for name, cells in table.columns.items():
        verdict = told.get(name) or (
            "verdicts on labels" if name in verdicts else _guess(name, cells)
        )
        if verdict == NUMERIC and name not in told and _counts_up(cells):
            # Ids stand before the features. Further right, the table was likelier sorted by it.
            if not used:
                verdict = "id"
                counting_up.append(name)
            log.warning(
                "The column %r counts up, as an id does, or an amount that the table was sorted "
                "by. It is taken for %s. If that is wrong, run again with --%s %r",
                name,
                *(("an amount", "ignore") if used else ("an id", NUMERIC)),
                name,
            )
        if verdict == NUMERIC and name in told and _guess("", cells) == DURATION:
            verdict = DURATION
        if verdict == TEXT and text and name not in told:
            verdict = "text that --text does not name"
        if verdict in (*KINDS, *BLOCKS):
            used[name] = verdict
        elif verdict != "label":
            ignored[name] = "as asked" if verdict == "ignore" else verdict
    if not (used or has_links):
        reasons = listing([f"{name} ({reason})" for name, reason in ignored.items()], 20)
        raise InputError(
            f"{table.source} has no column to learn from. Ignored: {reasons or 'none'}. "
            "Name one with --text, --numeric, --category or --image."
        )
    return ColumnKinds(used, ignored, counting_up)


def id_column(table: Table, named: str | None) -> str | None:
    """Return the named column, or the first that looks like an id and differs in every row."""
    if named:
        return table.find(named)
    for name, cells in table.columns.items():
        is_id = len({*cells}) == len(cells) and _guess(name, cells) == "id"
        if is_id and len({*map(fold, cells), ""}) > len(cells):
            return name
    return None


def _guess(name: str, cells: list[str]) -> str:
    """Return the column's kind, or the reason to ignore it."""
    if name_key(name) in OWN_COLUMNS:
        return "named like an output column"
    # Evenly spaced cells tell the kind as well as all would.
    filled = [*filter(str.strip, cells)]
    sample, is_plain = sorted(filled)[:: max(1, len(filled) // 1000)], are_plain(filled)
    gaps = () if is_plain else {cell for cell in {*sample} if is_missing(cell[:40])}
    present = [cell for cell in sample if cell not in gaps]
    if not present:
        return "empty"
    for kind, block in sorted(BLOCKS.items()):
        if not (is_plain and kind in BUILT_IN) and block.claims(present) and len({*filled}) > 1:
            return kind
    if not is_plain and share_of(present, _ABRIDGED_VECTOR.fullmatch) > 0.8:
        return "vectors cut short by '...': save them as lists, or in Parquet"
    values = {*filled} if is_plain else {*map(fold, {*filled})}
    if len(filled) == 1:
        return "nearly empty"
    if len(values) == 1 and (len(filled) == len(cells) or is_number(filled[0])):
        return "constant"
    if _is_id(name, present, filled, len(values)):
        return "id"
    is_day = _DAY_NAME.fullmatch(" ".join(name_words(name)))
    if (is_day or not is_plain) and share_of(
        present, lambda cell: is_date(cell) or (is_day and _SERIAL_DATE.fullmatch(cell))
    ) > 0.8:
        return "dates"
    if is_plain or share_of(without_unit(present), is_number) >= 0.8:
        are_codes = _are_padded(present) or (_is_id_name(name) and not _has_fractions(present))
        return CATEGORY if are_codes and len(values) <= len(filled) / 2 else NUMERIC
    return _guess_from_words(sample, len(values), len(filled))


def _is_id_name(name: str) -> bool:
    words = name_words(name) or [""]
    return bool(
        _ID_WORD.fullmatch(words[-1]) or words[:-1] == ["id"] or _INDEX_NAME.fullmatch(name)
    )


def _is_id(name: str, present: list[str], filled: list[str], distinct: int) -> bool:
    """A name helps only where the cells may be ids: mostly different, and no texts or amounts."""
    if _is_id_name(name) and distinct > len(filled) / 2:
        texts = sum(len(cell.split()) > 3 for cell in present)
        if texts < len(present) / 2 and not _has_fractions(present):
            return True
    if distinct < NEARLY_ALL * len(filled) or not (serials := sorted(_serials(filled))):
        return False
    n, odd = len(serials), len(serials) // 50
    low, high = serials[odd], serials[-1 - odd]
    long_and_even = len(str(high)) == len(str(low)) > (7 if high < 1.5 * low else 10)
    long_and_even |= _are_padded(present, 0.5)
    is_named = name.endswith("#") or bool(_SERIAL_WORDS.intersection(name_words(name)[-1:]))
    return is_named or (n >= 20 and (high - low < 1.25 * (n - 2 * odd) or long_and_even))


def _has_fractions(cells: list[str]) -> bool:
    return sum(bool(_FRACTION.fullmatch(cell)) for cell in cells) > len(cells) / 2


def _counts_up(cells: list[str]) -> bool:
    serials = _serials([*filter(str.strip, cells)])
    return len(serials) >= 20 and all(a < b for a, b in pairwise(serials))


def _serials(filled: list[str]) -> list[int]:
    """Return the cells that are whole numbers, or nothing unless nearly all are."""
    if sum(map(str.isdecimal, map(str.strip, filled))) < NEARLY_ALL * len(filled):
        return []
    whole = [int(cell) for cell in filled if cell.strip().isdecimal() and len(cell) < 40]
    return whole if len(whole) >= NEARLY_ALL * len(filled) else []


def _are_padded(cells: list[str], least: float = 0.02) -> bool:
    """Tell postcodes and the like, such as 02134, from amounts."""
    count = sum(map(bool, map(_PADDED.fullmatch, cells)))
    return count > max(1, least * len(cells))


def _guess_from_words(sample: list[str], distinct: int, rows: int) -> str:
    words = sum(
        len(tidy(cell[:200]).split()) + len(_UNSPACED_SCRIPT.findall(cell[:200])) / 2
        for cell in sample
    ) / len(sample)
    mostly_distinct = distinct > rows / 2
    if words >= 4 or (words >= 1.5 and (mostly_distinct or distinct > 100)):
        return TEXT
    if mostly_distinct and Counter(map(fold, sample)).most_common(1)[0][1] < len(sample) / 4:
        return "id" if distinct > 0.95 * rows else "too many different values"
    return CATEGORY
