"""Tell which columns of an edge list hold a link's two ends, and which its weight."""

import logging
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from jointgraph.errors import InputError
from jointgraph.tables.ids import Ids, whole_number
from jointgraph.tables.numbers import is_number, readings
from jointgraph.tables.table import Table, fold, listing, name_key, name_words

log = logging.getLogger(__name__)

SOURCE, TARGET, WEIGHT = ROLES = ("source", "target", "weight")
NAME_THEM = "Name them with --link-columns SOURCE,TARGET[,WEIGHT], by name or by number from 1."
FEW_IDS, CLOSE = 10, 0.7
"""Small numbers are ids by chance. A column holds as many ids as another if it has this share."""

_ENDS = (
    {"source", "src", "from", "start", "subject", "head"},
    {"target", "dst", "dest", "destination", "to", "end", "object", "tail"},
)
_FILLERS = {"id", "node", "vertex", "edge", "link", "int", "float", "double", "long"}
_WEIGHTS = (  # the first that any column has counts
    {"weight", "weights", "w", "wt", "gewicht"},
    {"combined", "overall", "final"},
    {"score", "strength", "similarity", "sim", "affinity", "confidence", "probability", "prob"}
    | {"correlation", "rating", "trust"},
    {"count", "frequency", "freq", "value"},
)
_NEGATIVE = {"-1", "-1.0", "-", "neg", "negative", "distrust", "foe", "enemy"}
_SIGNS = _NEGATIVE | {"1", "1.0", "+1", "+", "pos", "positive", "trust", "friend", "0", "0.0", ""}
_INDEX = re.compile(r"unnamed: \d+|__index.*|#")
_SCORE_OF_OURS = re.compile(r"(\d\.\d{4})?")


def is_unnamed(table: Table) -> bool:
    """Columns without a header are numbered from 0, as pandas numbers them."""
    names = [name for name in table.columns if not _INDEX.fullmatch(name_key(name))]
    return names == [*map(str, range(len(names)))]


def named_ends(header: Sequence[str]) -> list[str]:
    words = {name: {*name_words(re.sub(r"\(.*\)", "", name))} - _FILLERS for name in header}
    found = [[name for name in header if words[name] and words[name] <= end] for end in _ENDS]
    return found[0] + found[1] if len(found[0]) == len(found[1]) == 1 else []


def told_columns(table: Table, told: Sequence[str]) -> Table:
    """Each is a name or a number. After an end, +1 or -1 shifts its ids."""
    names, columns = [*table.columns], {}
    for role, name in zip(ROLES, told, strict=False):
        shift = 0
        if role != WEIGHT and name[-2:] in ("+1", "-1") and name not in names:
            name, shift = name[:-2], int(name[-2:])
        if name.isdecimal() and (is_unnamed(table) or name not in names):
            if not 1 <= int(name) <= len(names):
                raise InputError(f"{table.source} has columns 1 to {len(names)}, and no {name}.")
            name = names[int(name) - 1]
        cells = table.columns[table.find(name)]
        numbers = {cell: whole_number(cell) for cell in {*cells}} if shift else {}
        moved = {cell: str(n + shift) for cell, n in numbers.items() if n is not None}
        columns[role] = [*map(moved.get, cells, cells)]
    return replace(table, columns=columns)


def end_columns(table: Table, ids: Ids) -> list[str]:
    """They are the two that hold the ids. Where more seem to, the names or the order must tell."""
    header = [name for name in table.columns if not _INDEX.fullmatch(name_key(name))]
    names = [name for name in header if not _WEIGHTS[0] & {*name_words(name)}]
    if len(names) <= 2 and len(header) > 1:
        return named_ends(header) or (names if len(names) == 2 else header[:2])
    held = {name: _ids_held(table.columns[name], ids) for name in names}
    ranked = sorted(names, key=lambda name: -held[name])
    most, second, third = ([held[name] for name in ranked] + [0] * 3)[:3]
    if (named := named_ends(names)) and (all(map(held.get, named)) or not second):
        return named
    best = [name for name in names if name in ranked[:2]]
    may_be_chance = not any(
        cell in ids and not is_number(cell) for cell in _top(table, ranked[1:2])
    )
    is_likely = best == names[:2] or second >= CLOSE * most
    if second and not third and (is_likely or second >= most / 2 or not may_be_chance):
        return best
    if second >= FEW_IDS and third < CLOSE * second and is_likely:
        return best
    is_plain = is_unnamed(table) and len(names) == 3 and not _counts_lines(table.columns[names[0]])
    if (is_plain and second < FEW_IDS) or (len(names) > 1 and not most):
        return names[:2]
    shown = f"{len(header)} with no names" if is_unnamed(table) else listing(header)
    raise InputError(
        f"{table.source} has columns that do not show a link's two ends: {shown}. {NAME_THEM}"
    )


def _top(table: Table, names: list[str]) -> list[str]:
    return [cell for name in names for cell in table.columns[name][:1000]]


def _ids_held(cells: list[str], ids: Ids) -> float:
    """Return how many different rows a column names, less if it also holds other things."""
    counts = Counter(cells[:: 1 + len(cells) // 20_000])
    known = ids.places(counts)
    return len(known) * sum(counts[cell] for cell in known) / counts.total()


def _counts_lines(cells: list[str]) -> bool:
    numbers = [*map(whole_number, cells[:200])]
    return len(cells) > 3 and any(numbers == [*range(n, n + len(numbers))] for n in (0, 1))


def with_roles(table: Table, ends: list[str]) -> Table:
    """Return the ends and any weight. A link whose sign is negative gets the weight 0."""
    others = [n for n in table.columns if n not in ends and not _INDEX.fullmatch(name_key(n))]
    columns = {role: table.columns[name] for role, name in zip(ROLES, ends, strict=False)}
    signs = [name for name in others if _holds_signs(table.columns[name])]
    others = [name for name in others if name not in signs]
    if weight := _weight_column(table, ends, others):
        columns[WEIGHT] = table.columns[weight]
        log.info("%s: the weights are in column %s", table.source, _shown(table, weight))
    for name in signs:
        weights = zip(table.columns[name], columns.get(WEIGHT, ["1"] * len(table)), strict=True)
        columns[WEIGHT] = ["0" if fold(sign) in _NEGATIVE else cell for sign, cell in weights]
        message = "%s: the links with a negative sign in column %s are left out"
        log.warning(message, table.source, _shown(table, name))
    if unused := [_shown(table, name) for name in others if name != weight]:
        hint = ". --link-columns can name a weight" * (not weight)
        log.info("%s: these columns are not used: %s%s", table.source, listing(unused), hint)
    return replace(table, columns=columns)


def _shown(table: Table, name: str) -> str:
    return str([*table.columns].index(name) + 1) if is_unnamed(table) else repr(name)


def _holds_signs(cells: list[str]) -> bool:
    if not _SIGNS.issuperset(map(fold, cells[:200])):
        return False
    values = {*map(fold, {*cells})} - {""}
    return bool(values <= _SIGNS and values & _NEGATIVE and values - _NEGATIVE - {"0", "0.0"})


def _weight_column(table: Table, ends: list[str], others: list[str]) -> str | None:
    header = [*table.columns]
    numeric = [name for name in others if any(map(is_number, _top(table, [name])))]
    if is_unnamed(table):  # what stands between the ends is the kind of link
        first, last = sorted(map(header.index, ends))
        after = [n for n in numeric if header.index(n) == last + 1 and not _are_stamps(table, n)]
        before = [n for n in numeric if header.index(n) < first and not _are_times(table, n)]
        return next(iter(after + before), None)
    if header == [SOURCE, TARGET, "score"] and all(
        map(_SCORE_OF_OURS.fullmatch, table.columns["score"])
    ):
        return None  # an earlier fit's, which has seen the labels
    for words in _WEIGHTS:
        found = [name for name in numeric if words & {*name_words(name)}]
        found = [name for name in found if not {"p", "q", "e", "id"} & {*name_words(name)}]
        found = [name for name in found if {*name_words(name)} <= words | {"total"}] or found
        if len(found) > 1:
            raise InputError(
                f"{table.source} has several columns that may be the links' weight: "
                f"{listing(found)}. {NAME_THEM}"
            )
        if found:
            return found[0]
    return None


def _are_stamps(table: Table, name: str) -> bool:
    """Seconds since 1970."""
    return all(1e8 < (whole_number(cell) or 0) < 1e13 for cell in _top(table, [name]))


def _are_times(table: Table, name: str) -> bool:
    values = [readings(cell).point or 0 for cell in _top(table, [name])]
    return _are_stamps(table, name) or all(a <= b for a, b in pairwise(values))
