"""Tell which column of an edge list holds the links' weights, and which their signs."""

import logging
import re
from dataclasses import replace
from itertools import pairwise
from statistics import median_low

from jointgraph.errors import InputError
from jointgraph.tables.ids import whole_number
from jointgraph.tables.link_columns import (
    NAME_THEM,
    SOURCE,
    TARGET,
    WEIGHT,
    is_unnamed,
    own_names,
    top_cells,
    weight_rank,
)
from jointgraph.tables.numbers import is_missing, is_number, readings
from jointgraph.tables.table import Table, fold, listing, name_words

log = logging.getLogger(__name__)

_SIGN_NAMES = {"sign", "polarity", "sentiment", "valence", "vote"}
_AGAINST = re.compile(r"-|neg(ative)?|(dis|mis)trusts?|dislikes?|foes?|enem(y|ies)|hostile")
_FOR = re.compile(r"\+|pos(itive)?|trusts?|likes?|friend(s|ly)?|all(y|ies)")
_SCORE_OF_OURS = re.compile(r"(\d\.\d{4})?")


def with_roles(table: Table, ends: list[str]) -> Table:
    """Return the ends and any weight. A link whose sign is negative gets the weight 0."""
    columns = {SOURCE: table.columns[ends[0]], TARGET: table.columns[ends[1]]}
    others = [name for name in own_names(table) if name not in ends]
    signs = {name: against for name in others if (against := _negative_signs(table, name))}
    others = [name for name in others if name not in signs]
    if weight := _weight_column(table, ends, others):
        is_sure = is_unnamed(table) or weight_rank(weight) == 0
        columns[WEIGHT] = table.columns[weight] if is_sure else _filled(table.columns[weight])
        log.info("%s: the weights are in column %s", table.source, _shown(table, weight))
    for name, against in signs.items():
        weights = zip(table.columns[name], columns.get(WEIGHT, ["1"] * len(table)), strict=True)
        columns[WEIGHT] = ["0" if sign in against else cell for sign, cell in weights]
        message = "%s: the links with a negative sign in column %s are left out"
        log.warning(message, table.source, _shown(table, name))
    if unused := [_shown(table, name) for name in others if name != weight]:
        hint = ". --link-columns can name a weight" * (not weight)
        log.info("%s: these columns are not used: %s%s", table.source, listing(unused), hint)
    return replace(table, columns=columns)


def _shown(table: Table, name: str) -> str:
    return str([*table.columns].index(name) + 1) if is_unnamed(table) else repr(name)


def _negative_signs(table: Table, name: str) -> set[str]:
    """Return the cells that say distrust, if the column holds signs."""
    is_named = bool(_SIGN_NAMES.intersection(name_words(name)))
    if not is_named and len({*top_cells(table, name)}) > 4:
        return set()
    cells = {*filter(str.strip, table.columns[name])}
    against = {cell for cell in cells if _AGAINST.fullmatch(fold(cell))}
    values = {cell: readings(cell).point for cell in cells - against}
    if is_named:
        return against | {cell for cell, n in values.items() if n is not None and n <= 0}
    in_words = against and any(_FOR.fullmatch(fold(cell)) for cell in values)
    if in_words and against != {"-"}:
        return against
    if (in_words or {*values.values()} - {0} == {-1, 1}) and weight_rank(name) is None:
        if is_unnamed(table):
            return against | {cell for cell in values if values[cell] == -1}
        if not {"direction", "strand", "orientation"}.intersection(name_words(name)):
            raise InputError(
                f"{table.source}: the column {name!r} may tell trust from distrust. If it does, "
                "call it sign. If not, name the other columns with --link-columns."
            )
    return set()


def _weight_column(table: Table, ends: list[str], others: list[str]) -> str | None:
    header = [*table.columns]
    found = [name for name in others if any(map(is_number, top_cells(table, name)))]
    if is_unnamed(table):  # what stands between the ends is the kind of link
        first, last = sorted(map(header.index, ends))
        after = [n for n in found if header.index(n) > last and not _are_stamps(table, n)]
        after = after[:1] + [name for name in after[1:] if not _are_times(table, name)]
        found = after or [n for n in found if header.index(n) < first and not _are_times(table, n)]
    elif header == [SOURCE, TARGET, "score"] and all(
        map(_SCORE_OF_OURS.fullmatch, table.columns["score"])
    ):
        return None  # an earlier fit's, which has seen the labels
    else:
        ranks = {name: rank for name in found if (rank := weight_rank(name)) is not None}
        found = [name for name in ranks if ranks[name] == min(ranks.values())]
    if len(found) > 1:
        raise InputError(
            f"{table.source} has several columns that may be the links' weight: "
            f"{listing([_shown(table, name) for name in found])}. {NAME_THEM}"
        )
    return next(iter(found), None)


def _filled(cells: list[str]) -> list[str]:
    """A link without a score is a link all the same, and gets the usual one."""
    if not (gaps := {cell for cell in {*cells} if is_missing(cell)}):
        return cells
    usual = median_low((readings(c).point or 0, c) for c in cells[:1000] if c not in gaps)[1]
    return [usual if cell in gaps else cell for cell in cells]


def _are_stamps(table: Table, name: str) -> bool:
    """Seconds since 1970."""
    return all(1e8 < (whole_number(cell) or 0) < 1e13 for cell in top_cells(table, name))


def _are_times(table: Table, name: str) -> bool:
    values = [readings(cell).point or 0 for cell in top_cells(table, name)]
    return _are_stamps(table, name) or all(a <= b for a, b in pairwise(values))
