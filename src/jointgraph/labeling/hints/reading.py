"""Find a table's sources of hints, and the classes that their values stand for."""

import logging
from collections import Counter
from dataclasses import replace

import numpy as np

from jointgraph.arrays import UNLABELED
from jointgraph.errors import InputError, LimitError, did_you_mean
from jointgraph.features.column_kinds import CATEGORY, HINT, REPEATED_IDS, TAGS, TEXT, ColumnKinds
from jointgraph.labeling.hints.sources import Sources, loose_key, without_wrapping
from jointgraph.labeling.reading.options import Options
from jointgraph.labeling.reading.remembered import ROLES
from jointgraph.methods.hints.matrix import Hints, refuted, renumbered
from jointgraph.project.classes import ClassList
from jointgraph.tables.labels import MAX_CLASSES, LabeledTable, class_key
from jointgraph.tables.numbers import is_missing, is_number
from jointgraph.tables.own_columns import KEPT, is_own
from jointgraph.tables.table import listing, name_key, tidy

log = logging.getLogger(__name__)

MOSTLY = 0.8
"""Of a column's opinions name a class, if it is a hint unasked."""
LEAST_SHARE = 0.001
"""Of a column's opinions, for a value to become a class. Rarer ones are slips."""
_SILENT = {"-1", "abstain", "unsure", "not_sure"}
_COMMON = {
    *("yes", "no", "y", "n", "true", "false", "t", "f", "ja", "nein", "oui", "non", "si", "sí"),
    *("low", "medium", "med", "high", "a", "b", "c", "d", "e"),
}
"""Any column may hold these, so such classes are no sign of a hint."""


def with_found_hints(kinds: ColumnKinds, data: LabeledTable, options: Options) -> ColumnKinds:
    """Take each column that holds the classes' names for a hint, unless it was given a role."""
    keys = {*map(loose_key, data.classes)}
    if (
        sum(not (is_number(key) or key in _COMMON or _is_silent(key)) for key in keys)
        < len(keys) / 2
    ):
        return kinds
    told = {name_key(name) for role in ROLES for name in getattr(options, role)}

    def is_hint(name: str, kind: str) -> bool:
        if kind not in (CATEGORY, TEXT, TAGS, *REPEATED_IDS) or name_key(name) in told:
            return False
        cells = data.table.columns[name]
        counts = _opinions(cells[:: 1 + len(cells) // 1000], keys)
        named = [count for value, count in counts.items() if loose_key(value) in keys]
        is_ours = is_own(name.removesuffix(KEPT))
        return len(named) > 1 and sum(named) >= MOSTLY * counts.total() and not is_ours

    found = [name for name, kind in (kinds.used | kinds.ignored).items() if is_hint(name, kind)]
    used = {name: kind for name, kind in kinds.used.items() if name not in found}
    if not (used or options.links):
        return kinds
    for name in found:
        log.info(
            "The column %r holds the classes' names, so it is taken as a hint. If it is an "
            "ordinary column, run again with --category %r",
            name,
            name,
        )
    return replace(kinds, used=used, ignored=kinds.ignored | dict.fromkeys(found, HINT))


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
    rules = _rules(options.rules or [], keys)
    if not (texts := kinds.of_kind(TEXT)) and rules:
        raise InputError(f"{table.source} has no text column for --rules. Name one with --text.")
    opinions = {name: _opinions(table.columns[name], keys) for name in kinds.hints}
    for name in {*map(name_key, options.hint)} - {*map(name_key, earlier.hint if earlier else [])}:
        _require_classes(table.find(name), [*opinions[table.find(name)]], data.classes)
    named = [name for _, name in rules]
    named += [value for name in options.hint for value in _common(opinions[table.find(name)])]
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
    if unknown := sorted(v for v in {*named}.union(*opinions.values()) if sources.number(v) < 0):
        log.warning("These hints are no classes, and count as no opinion: %s", listing(unknown, 5))
    counts = np.bincount(hints.indices, minlength=hints.shape[1])
    if idle := [name for name, count in zip(sources.names, counts, strict=True) if not count]:
        log.warning("These sources have an opinion on no row: %s", listing(idle, 5))
    sources = replace(sources, coverage=(counts[: len(kinds.hints)] / len(table)).tolist())
    return (data, sources, hints) if hints.nnz else (data, None, None)


def _rules(rules: list[list[str]], keys: set[str]) -> list[list[str]]:
    """A file without a header may have its classes first, and only the labels show that."""
    phrases, classes = ({loose_key(rule[end]) for rule in rules} for end in (0, 1))
    return [rule[::-1] for rule in rules] if phrases <= keys and not classes & keys else rules


def _require_classes(column: str, values: list[str], classes: list[str]) -> None:
    if values and len(classes) > 1 and not {*map(loose_key, values)} & {*map(loose_key, classes)}:
        raise InputError(
            f"The hint column {column!r} holds {listing(values, 5)}, and the classes are "
            f"{listing(classes, 5)}. Spell them alike, or give the column as --category."
        )


def _common(counts: Counter[str]) -> list[str]:
    least = max(2, LEAST_SHARE * counts.total())
    return [value for value, count in counts.items() if count >= least]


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


def _opinions(cells: list[str], keys: set[str]) -> Counter[str]:
    """Count the values that are no gaps, each under its commonest spelling."""
    counts: Counter[str] = Counter()
    spellings: dict[str, str] = {}
    for cell, count in sorted(Counter(cells).items(), key=lambda item: (-item[1], item[0])):
        if (key := loose_key(cell)) in keys or not _is_silent(key):
            counts[spellings.setdefault(key, tidy(cell[:500]))] += count
    return counts


def _is_silent(key: str) -> bool:
    return is_missing(key) or key in _SILENT
