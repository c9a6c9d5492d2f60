"""The classes that a user names: from a file, a list or a mapping."""

import json
import logging
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from jointgraph.arrays import UNLABELED
from jointgraph.errors import InputError, LimitError, did_you_mean
from jointgraph.tables.labels import MAX_CLASSES, LabeledTable, class_key
from jointgraph.tables.read import read_table
from jointgraph.tables.table import check_size, name_key, tidy
from jointgraph.tables.text import decode

log = logging.getLogger(__name__)

_TABLES = {".csv", ".tsv", ".xlsx", ".xls", ".ods", ".parquet", ".jsonl"}
_HEADS = {
    "name",
    "class",
    "label",
    "category",
    "intent",
    "class_name",
    "names",
    "classes",
    "labels",
}


def described_classes(given: str | PathLike[str] | Iterable[Any]) -> dict[str, str]:
    """Return each class's description by its name; "" where it has none."""
    is_file = isinstance(given, str | PathLike)
    source = str(given) if is_file else "classes"
    pairs = _read(Path(source)) if is_file else _pairs(given)
    classes: dict[str, str] = {}
    seen: set[str] = set()
    for name, description in pairs:
        if (key := class_key(name)) in seen:
            raise InputError(f"{source} names the class {name!r} twice. Keep one.")
        if len(seen) == MAX_CLASSES:
            raise LimitError(f"{source} is past the limit of {MAX_CLASSES} classes.")
        if key:
            seen.add(key)
            classes[tidy(name)] = tidy(description)
    if len(classes) < 2:
        raise InputError(
            f"{source} names fewer than two classes. Give one a line, as `name` or "
            "`name: description`."
        )
    return classes


def _pairs(given: Any) -> list[tuple[str, str]]:
    described = given if isinstance(given, Mapping) else dict.fromkeys(map(str, given))
    return [(str(name), str(description or "")) for name, description in described.items()]


def _read(path: Path) -> list[tuple[str, str]]:
    try:
        check_size(path.name, size=path.stat().st_size)
        if path.suffix.lower() in _TABLES:
            return _from_table(path)
        text, _ = decode(path.read_bytes(), path.name)
        if path.suffix.lower() == ".json":
            return _from_json(text, path)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {(error.strerror or str(error)).lower()}.") from None
    lines = (re.split(r"\t|:\s|:$", line.strip(), maxsplit=1) for line in text.splitlines())
    return [(name, "".join(description)) for name, *description in lines]


def _from_json(text: str, path: Path) -> list[tuple[str, str]]:
    try:
        given = json.loads(text)
    except ValueError as error:
        raise InputError(f"{path} is cut off or is not JSON ({error}).") from None
    if isinstance(given, dict) or (isinstance(given, list) and dict not in map(type, given)):
        return _pairs(given)
    return _from_table(path)


def _from_table(path: Path) -> list[tuple[str, str]]:
    columns = read_table(path).columns
    head = next((name for name in columns if name_key(name) in _HEADS), None)
    if head:
        about = [cells for name, cells in columns.items() if name_key(name).startswith("desc")]
        names, *others = columns[head], *about
    else:  # no header: the first line is a class too
        names, *others = ([name, *cells] for name, cells in columns.items())
    return [(name, " ".join(rest)) for name, *rest in zip(names, *others, strict=True)]


def with_named_classes(
    data: LabeledTable, described: dict[str, str]
) -> tuple[LabeledTable, list[str]]:
    """Add the named classes to the labeled ones. Return also the text that stands for each."""
    names = {class_key(name): name for name in described}
    for name in data.classes:
        if names.setdefault(class_key(name), name) not in described:
            log.warning(
                "The label %r is not among the named classes, and counts as one more.%s",
                name,
                did_you_mean(name, described),
            )
    keys = sorted(names)
    places = np.array([*(keys.index(class_key(name)) for name in data.classes), UNLABELED])
    classes = [names[key] for key in keys]
    texts = [": ".join(filter(None, [_in_words(name), described.get(name)])) for name in classes]
    return replace(data, classes=classes, y=places[data.y]), texts


def _in_words(name: str) -> str:
    return re.sub(r"_+|(?<=[a-z])(?=[A-Z][a-z])", " ", name)
