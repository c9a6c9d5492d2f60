"""Rules: plain phrases with their classes, and the rows in which they occur."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

from jointgraph.errors import InputError, LimitError
from jointgraph.features.marks import MARKS, UNSPACED
from jointgraph.labeling.reading.class_file import class_head
from jointgraph.tables.label_cells import class_key
from jointgraph.tables.read import read_file, read_table
from jointgraph.tables.stored import as_cell, as_frame, table_from_frame
from jointgraph.tables.table import fold, listing, name_key, tidy

Lines: TypeAlias = list[list[str]]

HEADER, MAX_RULES = ["phrase", "class"], 2000

_PHRASES = re.compile(
    r"(phrase|key_?word|key_phrase|word|(search_)?term|pattern|rule|text|contain|trigger|if)s?"
)
_WORD = re.compile(rf"(?:[^\W{UNSPACED}]|(?![{UNSPACED}])[{MARKS}])+|\S")


def read_rules(given: Any) -> Lines:
    """Return the two cells of each line, of which the first may be a header. See `settled`."""
    source = str(given) if (is_file := isinstance(given, str | PathLike)) else "rules"
    if is_file and (file := read_file(Path(source), None)).format == "json":
        with suppress(ValueError):  # JSON Lines are a table
            given, is_file = json.loads(file.text), False
    if is_file:
        lines = _of_columns(read_table(source).columns, source)
    elif isinstance(given, Mapping):
        lines = [HEADER]
        for key, value in given.items():  # a list holds one class's phrases
            lines += [[each, key] for each in value] if isinstance(value, list) else [[key, value]]
    elif hasattr(given, "columns") or any(isinstance(each, Mapping) for each in given):
        first, *others = _of_columns(table_from_frame(as_frame(given)).columns, source)
        lines = [first if any(map(_is_heading, first)) else ["", ""], *others]
    else:
        lines = [HEADER, *([each] if isinstance(each, str) else each for each in given)]
    first, *others = ([tidy(as_cell(cell)) for cell in line] for line in lines)
    if not (others := [*filter(any, others)]):
        raise InputError(f"{source} has no rule. Give one a line, below a header `phrase,class`.")
    if faulty := next((line for line in others if not (all(line) and len(line) == 2)), None):
        raise InputError(f"{source}: the rule {listing(faulty)!r} needs a phrase and a class.")
    if len(others) > MAX_RULES:
        raise LimitError(f"{source} is past the limit of {MAX_RULES:,} rules.")
    return [first, *others]


def _of_columns(columns: dict[str, list[str]], source: str) -> Lines:
    names = [next(filter(_is_of_phrases, columns), ""), next(filter(_is_of_classes, columns), "")]
    if all(names) and names[0] != names[1]:
        return [HEADER, *map(list, zip(*(columns[name] for name in names), strict=True))]
    if len(columns) != 2:
        raise InputError(
            f"{source} needs two columns, or two that are named phrase and class. It has: "
            f"{listing([*columns])}."
        )
    first, second = columns
    second = first if second == f"{first} (2)" else second  # as a repeated name is read
    return [[first, second], *map(list, zip(*columns.values(), strict=True))]


def settled(lines: Lines, classes: Sequence[str]) -> Lines:
    """Return `HEADER`, and then each distinct rule's phrase and class. `classes` have labels."""
    keys = {*map(class_key, classes)}
    if lines[0] != HEADER:
        sides = ({class_key(line[side]) for line in lines} for side in (0, 1))
        signs = [(len(cells & keys), -len(cells)) for cells in sides]  # of holding the classes
        first, *others = lines = [line[::-1] for line in lines] if signs[0] > signs[1] else lines
        if all(first) and class_key(first[1]) in keys | {class_key(name) for _, name in others}:
            lines = [HEADER, *lines]
        elif any(first) and not (len(keys) > 1 and any(map(_is_heading, first))):
            raise InputError(
                f"The rules' first line, {listing(first)!r}, may be a header or a rule. Start the "
                "file with the line `phrase,class`, and delete any other header."
            )
    rules = {tuple(map(fold, line)): line for line in sorted(lines[1:])}
    return [HEADER, *rules.values()]


def _is_of_phrases(name: str) -> bool:
    return bool(_PHRASES.fullmatch(name_key(name)))


def _is_of_classes(name: str) -> bool:
    return bool(class_head([name]) or name_key(name) in ("then", "tag", "target"))


def _is_heading(name: str) -> bool:
    return _is_of_phrases(name) or _is_of_classes(name)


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
