"""Tell which columns of an edge list hold a link's two ends."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from jointgraph.errors import InputError
from jointgraph.tables.ids import Ids, whole_number
from jointgraph.tables.numbers import is_number
from jointgraph.tables.table import Table, listing, name_key, name_words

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
    {"score", "strength", "similarity", "sim", "affinity", "confidence", "probability", "prob"}
    | {"correlation", "rating", "trust"},
    {"count", "frequency", "freq", "value"},
)
_COMBINED = {"combined", "overall", "final", "total"}
_INDEX = re.compile(r"unnamed: \d+|__index.*|#")


def own_names(table: Table) -> list[str]:
    """Return the columns' names, without those of row numbers."""
    return [name for name in table.columns if not _INDEX.fullmatch(name_key(name))]


def weight_rank(name: str) -> int | None:
    """Return how surely a name means a link's weight, the surest lowest, or None if it does not."""
    words = [word for word in name_words(name) if word not in _FILLERS - {"id"} and word.isalpha()]
    if not words or {*words} & (_ENDS[0] | _ENDS[1] | {"is", "has", "p", "q", "e"}):
        return None
    if words[0] in _COMBINED and (len(words) == 1 or words[-1] in _WEIGHTS[1]):
        return 2
    ranks = (3 * rank + (len(words) > 1) for rank, each in enumerate(_WEIGHTS) if words[-1] in each)
    return next(ranks, None)


def is_unnamed(table: Table) -> bool:
    """Columns without a header are numbered from 0, as pandas numbers them."""
    names = own_names(table)
    return names == [*map(str, range(len(names)))]


def named_ends(header: Sequence[str]) -> list[str]:
    """Return two names that differ as from and to do, such as from_account and to_account."""
    words = {name: {*name_words(re.sub(r"\(.*\)", "", name))} - _FILLERS for name in header}
    starts, ends = ([name for name in header[:100] if words[name] & end] for end in _ENDS)
    pairs = [[a, b] for a in starts for b in ends if words[a] - _ENDS[0] == words[b] - _ENDS[1]]
    plain = [pair for pair in pairs if words[pair[0]] <= _ENDS[0]]
    return next((found[0] for found in (plain, pairs) if len(found) == 1), [])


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
    if len(header := own_names(table)) < 2:
        raise InputError(f"{table.source} has one column. A link needs two ids.")
    if len(names := [name for name in header if weight_rank(name) is None]) <= 2:
        return named_ends(header) or (names if len(names) == 2 else header[:2])
    held = {name: _ids_held(table.columns[name], ids) for name in names}
    ranked = sorted(names, key=lambda name: -held[name])
    most, second, third = (held[name] for name in ranked[:3])
    best, named = [name for name in names if name in ranked[:2]], named_ends(names)
    are_numbers = not any(
        cell in ids and not is_number(cell) for cell in top_cells(table, ranked[1])
    )
    if named and (max(map(held.__getitem__, named)) >= CLOSE * most or second < FEW_IDS):
        return named
    keys = [name for name in names if "id" in name_words(name)]
    of_keys = sorted(held[name] for name in keys)
    if len(keys) == 2 and are_numbers and not of_keys[0] and of_keys[1] >= CLOSE * most:
        return keys  # one of them is of other things, which a later message says
    is_likely = best == names[:2] or second >= CLOSE * most
    if second and not third and (is_likely or second >= most / 2 or not are_numbers):
        return best
    if second >= FEW_IDS and third < CLOSE * second and is_likely:
        return best
    is_plain = is_unnamed(table) and len(names) == 3 and not _counts_lines(table.columns[names[0]])
    if (is_plain and (second < FEW_IDS or best == names[:2])) or not most:
        return names[:2]
    shown = f"{len(header)} with no names" if is_unnamed(table) else listing(header)
    raise InputError(
        f"{table.source} has columns that do not show a link's two ends: {shown}. {NAME_THEM}"
    )


def top_cells(table: Table, name: str) -> list[str]:
    return table.columns[name][:1000]


def _ids_held(cells: list[str], ids: Ids) -> float:
    """Return how many different rows a column names, less if it also holds other things."""
    counts = Counter(cells[:: 1 + len(cells) // 20_000])
    known = ids.places(counts)
    return len(known) * sum(counts[cell] for cell in known) / counts.total()


def _counts_lines(cells: list[str]) -> bool:
    numbers = [*map(whole_number, cells[:200])]
    return len(cells) > 3 and any(numbers == [*range(n, n + len(numbers))] for n in (0, 1))
