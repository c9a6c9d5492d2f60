"""Refuse links whose numbers are the table's ids only by chance."""

import re
from collections import Counter

from jointgraph.errors import InputError
from jointgraph.tables.ids import Ids, whole_number
from jointgraph.tables.link_columns import FEW_IDS, is_unnamed, named_ends
from jointgraph.tables.table import Table, name_words

_THINGS = {"item", "product", "movie", "film", "book", "song", "track", "artist", "game", "sku"}
_THINGS |= {"tag", "word", "topic", "group", "club", "course", "event", "venue", "store", "shop"}
_THINGS |= {"order", "paper", "article", "post", "video", "project", "gene", "drug", "disease"}
_THINGS |= {"business", "restaurant", "hotel", "place", "category", "team", "company", "recipe"}
_ROLES = re.compile(
    r"friend|follow|manage|super|boss|parent|child|cit(ed|ing)|owner|neighbo|contact|partner|other"
    r"|refer|send|rec(eiv|ip)|call|mentor|repl|link|relat|next|prev|co(author|worker)|first|second"
)
"""They name one end of a link between two things of one kind."""
_PEOPLE = {"user", "customer", "author", "person", "member", "student", "patient", "actor"}


def refuse_other_numbers(table: Table, ends: list[str], ids: Ids) -> None:
    ours = {number for name in ids.names if (number := whole_number(name)) is not None}
    cells = [table.columns[name] for name in ends]
    values = {cell: whole_number(cell) for cell in {*cells[0], *cells[1]}} if ours else {}
    numbers = [{n for cell in {*end} if (n := values.get(cell)) is not None} for end in cells]
    if not all(each & ours for each in numbers):
        return
    a, b = (str([*table.columns].index(n) + 1) if is_unnamed(table) else n for n in ends)
    as_they_are = f"say so with --link-columns '{a},{b}'"
    if _are_two_kinds(table, ends, numbers, ours):
        raise InputError(
            f"{table.source}: the columns {a} and {b} seem to number two kinds of thing, such as "
            f"users and items, so only one can hold the table's ids. Give links between its rows, "
            f"such as between two that share an item. If both do hold its ids, {as_they_are}."
        )
    theirs = numbers[0] | numbers[1]
    if len(theirs) < FEW_IDS or not (unknown := theirs - ours):
        return
    spans = (
        f"{table.source} names {min(theirs)} to {max(theirs)}, and the table's ids are "
        f"{min(ours)} to {max(ours)}"
    )
    for shift in 1, -1:
        if sum(number + shift not in ours for number in theirs) <= len(unknown) / 2:
            raise InputError(
                f"{spans}, so its ids seem to be off by one. To shift them, use --link-columns "
                f"'{a}{shift:+},{b}{shift:+}'. If they are right, {as_they_are}."
            )
    if min(theirs) in (0, 1) and 0.9 * len(ours) <= max(theirs) <= len(ours) < max(ours) - 1:
        raise InputError(
            f"{spans}, so it seems to count the rows. Give --id a column that counts them too. If "
            f"those are the ids, {as_they_are}."
        )


def _are_two_kinds(table: Table, ends: list[str], numbers: list[set[int]], ours: set[int]) -> bool:
    """Either the names say so, or two of three signs do."""
    if named_ends(ends) or _ROLES.search(" ".join(ends).lower()):
        return False
    words = [{*name_words(name)} for name in ends]
    kinds = [each & (_THINGS | _PEOPLE) for each in words]
    if all(kinds) and not kinds[0] & kinds[1] and (kinds[0] | kinds[1]) & _THINGS:
        return True
    few, many = sorted(numbers, key=max)
    is_count = any(min(n) <= 1 and len(n) > 0.8 * max(n) for n in numbers if n is few or n - ours)
    is_apart = is_count and len(many) >= FEW_IDS and max(few) < 0.7 * max(many)
    are_named = all("id" in each for each in words) and _stem(words[0]) != _stem(words[1])
    # Two counts of their own meet by chance, while a row is seldom linked to itself.
    first, second = (table.columns[name] for name in ends)
    counts, loops = Counter(second), sum(map(str.__eq__, first, second))
    do_meet = loops > sum(map(counts.__getitem__, first)) / len(table) / 4
    return is_apart + are_named + do_meet > 1


def _stem(words: set[str]) -> frozenset[str]:
    return frozenset(word for word in words if len(word) > 1 and not word.isdecimal())
