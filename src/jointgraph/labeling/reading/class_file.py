"""The classes that a user names: from a file, a list or a mapping."""

import json
import logging
import re
from collections.abc import Iterable, Mapping
from itertools import product
from os import PathLike
from pathlib import Path
from typing import Any

from jointgraph.errors import InputError, LimitError, did_you_mean
from jointgraph.tables.label_cells import class_key
from jointgraph.tables.labels import MAX_CLASSES, LabeledTable
from jointgraph.tables.read import read_file, read_table
from jointgraph.tables.table import name_key, tidy

log = logging.getLogger(__name__)

_TABLES = {".csv", ".tsv", ".jsonl"}
_HEADS = (  # the usual ones, which go first, and others
    re.compile(r"(class_)?name|class|label|category|intent|names|classes|labels"),
    re.compile(
        r"topic|th[eè]ma|tema|cat[eé]gor([ií]a|ies?)|classe|klassen?|kategori[ea]|nom(bre|e)?|naam"
        r"|nazwa|klasa|clase|[eé]ti(quette|queta|chetta)|класс|категория|название|类别|類別|クラス"
    ),
)
_ABOUT = re.compile(
    r"desc(r\w*i[oó]n[es]?|rição)?|d[eé]finition|meaning|beschreibung|(be|om)schrijving|opis"
    r"|описание|描述|說明|説明"
)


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
    file, suffixes = read_file(path, None), {suffix.lower() for suffix in path.suffixes}
    if ".json" in suffixes or (file.format == "json" and ".jsonl" not in suffixes):
        return _from_json(file.text, path)
    lines = [line.strip() for line in file.text.splitlines() if line.strip()]
    first = re.split("[,;|]", lines[0]) if lines and ": " not in lines[0] else []
    has_header = len(first) > 1 and class_head(cell.strip('"') for cell in first)
    is_packed_table = path.suffix.lower() == ".zip" and ": " not in file.text
    if file.content or suffixes & _TABLES or has_header or is_packed_table:
        return _from_table(path)
    rows = (re.split(r"\t|:\s|:$", line, maxsplit=1) for line in lines)
    return _without_header([(name, "".join(rest)) for name, *rest in rows], path)


def class_head(names: Iterable[str]) -> str | None:
    """Return the column name that stands above the classes, if there is one."""
    return next(
        (name for heads, name in product(_HEADS, names) if heads.fullmatch(name_key(name))), None
    )


def _without_header(pairs: list[tuple[str, str]], path: Path) -> list[tuple[str, str]]:
    if len(pairs) < 2:
        return pairs
    (name, about), *others = pairs
    is_head = class_head([name]) and " " not in about
    # A class may well be called name, so alone that word proves nothing.
    if _ABOUT.fullmatch(name_key(about)) or (is_head and (about or name_key(name) != "name")):
        log.warning("%s: the first line, %r, is taken for a header and not a class", path, name)
        return others
    if is_head or (len(about.split()) == 1 and all(" " in each for _, each in others)):
        log.warning(
            "%s: the first line, %r, counts as a class. If it is a header, delete it", path, name
        )
    return pairs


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
    if head := class_head(columns):
        others = {name: cells for name, cells in columns.items() if name != head}
        about = [cells for name, cells in others.items() if _ABOUT.match(name_key(name))]
        about = about or [cells for cells in others.values() if all(" " in c for c in cells)][:1]
        rows = zip(columns[head], *about, strict=True)
        return [(name, " ".join(rest)) for name, *rest in rows]
    rows = zip(*([name, *cells] for name, cells in columns.items()), strict=True)
    return _without_header([(name, " ".join(rest)) for name, *rest in rows], path)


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
    first = next(iter(described))
    if {*map(class_key, described)} - {*map(class_key, data.classes)} == {class_key(first)}:
        log.warning(
            "Of the named classes only the first, %r, has no label. If it is a header, delete it",
            first,
        )
    data = data.with_classes(names.values())
    return data, [": ".join(filter(None, [_in_words(c), described.get(c)])) for c in data.classes]


def _in_words(name: str) -> str:
    return re.sub(r"_+|(?<=[a-z])(?=[A-Z][a-z])", " ", name)
