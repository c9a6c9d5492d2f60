"""Rules: plain phrases with their classes, and the rows in which they occur."""

import re
from collections.abc import Iterator, Mapping, Sequence
from os import PathLike
from typing import Any

from jointgraph.errors import InputError, LimitError
from jointgraph.features.marks import MARKS, UNSPACED
from jointgraph.labeling.reading.class_file import class_head
from jointgraph.tables.read import read_table
from jointgraph.tables.stored import as_cell
from jointgraph.tables.table import fold, listing, name_key, tidy

MAX_RULES = 2000

_PHRASES = re.compile(r"(phrase|key_?word|key_phrase|word|term|pattern|rule|text|contain)s?")
_WORD = re.compile(rf"(?:[^\W{UNSPACED}]|(?![{UNSPACED}])[{MARKS}])+|\S")


def read_rules(given: Any) -> list[list[str]]:
    """Return each rule's phrase and class, from a file, a data frame, pairs or a mapping."""
    source = str(given) if isinstance(given, str | PathLike) else "rules"
    if isinstance(given, str | PathLike):
        pairs = _of_columns(read_table(source).columns, source)
    elif hasattr(given, "columns"):
        pairs = _of_columns({str(n): [*map(as_cell, given[n])] for n in given}, source, True)
    else:
        pairs = [*given.items()] if isinstance(given, Mapping) else [*given]
    rules: dict[tuple[str, ...], list[str]] = {}
    for pair in pairs:
        rule = [tidy(as_cell(cell)) for cell in ([pair] if isinstance(pair, str) else pair)]
        if any(rule) and not (all(rule) and len(rule) == 2):
            raise InputError(f"{source}: the rule {listing(rule)!r} needs a phrase and a class.")
        rules.setdefault(tuple(map(fold, rule)), rule)
    if len(rules) > MAX_RULES:
        raise LimitError(f"{source} is past the limit of {MAX_RULES:,} rules.")
    if not (found := [rules[key] for key in sorted(rules) if any(key)]):
        raise InputError(f"{source} has no rule. Give one a line, as `phrase,class`.")
    return found


def _of_columns(columns: dict[str, list[str]], source: str, is_named: bool = False) -> list[Any]:
    phrases = next((name for name in columns if _PHRASES.fullmatch(name_key(name))), None)
    classes = class_head(columns)
    if phrases and classes:
        return [*zip(columns[phrases], columns[classes], strict=True)]
    if len(columns) != 2:
        raise InputError(
            f"{source} needs two columns, or two that are named phrase and class. It has: "
            f"{listing([*columns])}."
        )
    first, second = columns
    # A first line whose class recurs is a rule, whatever its words.
    is_header = is_named or ((phrases or classes) and second not in columns[second])
    lists = [cells if is_header else [name, *cells] for name, cells in columns.items()]
    if is_header and (phrases or classes):
        is_reversed = first == classes or second == phrases
    else:
        is_reversed = len({*lists[0]}) < len({*lists[1]})
    return [*zip(*(lists[::-1] if is_reversed else lists), strict=True)]


def matches(phrases: Sequence[str], texts: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Yield each text's number with that of every phrase in it, as whole words in any case."""
    tree: dict[Any, Any] = {}
    for number, phrase in enumerate(phrases):
        node = tree
        for word in _words(phrase):
            node = node.setdefault(word, {})
        node.setdefault(None, []).append(number)
    for row, words in enumerate(map(_words, texts)):
        begun: list[dict[Any, Any]] = []
        for word in words:
            if begun or word in tree:
                begun = [node[word] for node in (tree, *begun) if word in node]
                yield from ((row, number) for node in begun for number in node.get(None, ()))


def _words(text: str) -> list[str]:
    """A sign is a word of its own, and so is each character of a script without spaces."""
    return _WORD.findall(fold(text).replace("’", "'"))
