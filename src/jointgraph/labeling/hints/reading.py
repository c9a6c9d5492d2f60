"""Find a table's sources of hints, and the classes that their values stand for."""

import logging
import re
from collections import Counter
from collections.abc import Container
from dataclasses import replace

import numpy as np

from jointgraph.arrays import UNLABELED
from jointgraph.errors import InputError, LimitError, did_you_mean
from jointgraph.features.column_kinds import CATEGORY, REPEATED_IDS, TAGS, TEXT, ColumnKinds
from jointgraph.labeling.hints.sources import Sources, loose_key, without_wrapping
from jointgraph.labeling.reading.options import Options
from jointgraph.labeling.reading.remembered import with_roles
from jointgraph.methods.hints.matrix import Hints, refuted, renumbered
from jointgraph.project.classes import ClassList
from jointgraph.tables.label_cells import class_key
from jointgraph.tables.labels import MAX_CLASSES, LabeledTable
from jointgraph.tables.numbers import is_missing, is_number
from jointgraph.tables.own_columns import KEPT, is_own
from jointgraph.tables.table import listing, name_key, shorten, tidy

log = logging.getLogger(__name__)

MOSTLY = 0.8
"""Of a column's opinions name a class, if it is a hint unasked."""
TELLING_LABELS, LEAST_LEAD = 20, 0.3
"""Beside so many labels, it must also get that share of the way from guessing to always right."""
SLIP = 0.05
"""A value that is this much rarer than the usual one does not become a class."""
_SILENT = {"-1", "abstain", "unsure", "not_sure"}
_COMMON = re.compile(
    "[a-fnty]|yes|no|true|false|ja|j|nein|nee|nej|nei|wahr|falsch|oui|non|vrai|faux|s[iíì]|sim|não"
    "|verdadero|falso|vero|waar|onwaar|tak|nie|да|нет|истина|ложь|是|否|はい|いいえ|low|medium|high"
)
"""Any column may hold these, so such classes are no sign of a hint."""


def found_hints(kinds: ColumnKinds, data: LabeledTable, options: Options) -> list[str]:
    """Return the columns that hold the classes' names, and were given no role."""
    numbers = {loose_key(name): number for number, name in enumerate(data.classes)}
    if 2 * sum(bool(is_number(key) or _COMMON.fullmatch(key)) for key in numbers) > len(numbers):
        return []
    labeled = np.flatnonzero(data.y != UNLABELED)

    def is_hint(name: str) -> bool:
        cells = data.table.columns[name]
        counts = _opinions(cells[:: 1 + len(cells) // 1000], numbers)
        named = [count for value, count in counts.items() if loose_key(value) in numbers]
        if len(named) < 2 or sum(named) < MOSTLY * counts.total():
            return False
        said = np.array([numbers.get(loose_key(cells[row]), UNLABELED) for row in labeled], int)
        is_right, chance = (said == data.y[labeled])[said != UNLABELED], 1 / len(numbers)
        return len(is_right) < TELLING_LABELS or is_right.mean() > chance + LEAST_LEAD * (
            1 - chance
        )

    found = [
        name
        for name, kind in (kinds.used | kinds.ignored).items()
        if kind in (CATEGORY, TEXT, TAGS, *REPEATED_IDS)
        and name_key(name) not in with_roles(options)
        if not is_own(name.removesuffix(KEPT)) and is_hint(name)
    ]
    if not (kinds.used.keys() - found or options.links):
        return []
    for name in found:
        log.info(
            "The column %r holds the classes' names, so it is taken as a hint. If it is an "
            "ordinary column, run again with --category %r",
            name,
            name,
        )
    return found


def read_hints(
    data: LabeledTable,
    kinds: ColumnKinds,
    options: Options,
    earlier: Options | None,
    class_list: ClassList,
) -> tuple[LabeledTable, Sources | None, Hints | None]:
    """Return also the table, with the classes that only the hints name."""
    if not (kinds.hints or options.rules):
        return data, None, None
    table, keys = data.table, {*map(loose_key, data.classes)}
    rules, marker = (options.rules or [])[1:], loose_key(options.unlabeled_marker or "")
    if not (texts := kinds.of_kind(TEXT)) and rules:
        raise InputError(f"{table.source} has no text column for --rules. Name one with --text.")
    opinions = {name: _opinions(table.columns[name], keys) for name in kinds.hints}
    for name in {*map(name_key, options.hint)} - {*map(name_key, earlier.hint if earlier else [])}:
        _require_classes(table.find(name), [*opinions[table.find(name)]], data.classes)
    named = [name for _, name in rules]
    named += [v for each in opinions.values() for v in _common(each) if loose_key(v) != marker]
    added = [] if options.classes else _new_classes(named, data.classes, class_list)

    def with_classes(added: list[str]) -> tuple[LabeledTable, Sources]:
        more = data.with_classes(data.classes + added)
        return more, Sources(kinds.hints, rules, texts, _numbers(more.classes, class_list), [])

    more, sources = with_classes(added)
    hints = sources(table)
    gone = np.array(more.classes)[refuted(hints, more.y, len(more.classes))]
    more_classes, labeled = more.classes, data.classes
    data, sources = with_classes(added := [name for name in added if name not in gone])
    hints = renumbered(hints, np.array([*map(sources.number, more_classes)], int))

    for name in added if len(labeled) > 1 else ():
        said = "The hints name %r, which no label has. It counts as one more class.%s"
        log.warning(said, name, did_you_mean(name, labeled))
    values = {*named}.union(*(table.columns[name] for name in kinds.hints))
    if unknown := sorted(v for v in values if v.strip() and sources.number(v) == UNLABELED):
        log.warning(
            "These hints are no classes, and count as no opinion: %s",
            listing([shorten(v, 40) for v in unknown], 5),
        )
    counts = np.bincount(hints.indices, minlength=hints.shape[1])
    if idle := [name for name, count in zip(sources.names, counts, strict=True) if not count]:
        log.warning("These sources have an opinion on no row: %s", listing(idle, 5))
    sources = replace(sources, coverage=(counts[: len(kinds.hints)] / len(table)).tolist())
    return (data, sources, hints) if hints.nnz else (data, None, None)


def _require_classes(column: str, values: list[str], classes: list[str]) -> None:
    keys, known = {*map(loose_key, values)}, {*map(loose_key, classes)}
    are_scores = 2 * sum(bool(re.fullmatch(r"-?\d*[.,]\d+", key)) for key in keys - known) > len(
        keys
    )
    if are_scores or (keys and len(known) > 1 and not keys & known):
        raise InputError(
            f"The hint column {column!r} holds {listing(values, 5)}, which are not the classes. "
            "Spell them as the labels do, or give the column as --category or --numeric."
        )


def _common(counts: Counter[str]) -> list[str]:
    usual = sum(count**2 for count in counts.values()) / (counts.total() or 1)
    return [value for value, count in counts.items() if count >= max(2, SLIP * usual)]


def _new_classes(values: list[str], classes: list[str], class_list: ClassList) -> list[str]:
    names = {loose_key(name): "" for name in classes}
    for value in values:
        if now := class_list.now(without_wrapping(value), classes):
            names.setdefault(loose_key(now), now)
    if len(names) > MAX_CLASSES:
        raise LimitError(
            f"With the hints' values there are {len(names):,} classes, past the limit of "
            f"{MAX_CLASSES}. Are they the right columns?"
        )
    return [*filter(None, names.values())]


def _numbers(classes: list[str], class_list: ClassList) -> dict[str, int]:
    """The hints still call a class by its old name, after the page has renamed or merged it."""
    numbers = {key(name): n for key in (loose_key, class_key) for n, name in enumerate(classes)}
    for change in class_list.changes:
        if now := class_list.now(change.old, classes):
            numbers.setdefault(loose_key(change.old), numbers.get(class_key(now), UNLABELED))
    return numbers


def _opinions(cells: list[str], keys: Container[str]) -> Counter[str]:
    """Count the values that are no gaps, each under its commonest spelling."""
    counts: Counter[str] = Counter()
    spellings: dict[str, str] = {}
    for cell, count in sorted(Counter(cells).items(), key=lambda item: (-item[1], item[0])):
        if (key := loose_key(cell)) in keys or not (is_missing(key) or key in _SILENT):
            counts[spellings.setdefault(key, tidy(cell[:500]))] += count
    return counts
