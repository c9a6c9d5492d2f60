"""Read the labels that a table in a folder of pictures gives them."""

import logging
import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from jointgraph.errors import InputError
from jointgraph.tables.own_columns import is_fed_back
from jointgraph.tables.table import Table, fold, is_label_name, listing, name_key, name_words

log = logging.getLogger(__name__)

_TABLES = {".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods", ".json", ".jsonl", ".parquet"}
_NO_LABELS = {"id", "split", "set", "fold", "caption", "text", "width", "height", "size", "column"}


class Listed(NamedTuple):
    column: str
    labels: list[tuple[int, str]]
    """Each with its picture's row."""


def may_list_labels(path: str) -> bool:
    is_sample = re.search(r"(?i)submission|readme|licen[sc]e", path)
    return PurePosixPath(path).suffix.lower() in _TABLES and path.count("/") < 2 and not is_sample


def listed_labels(
    folder: Path,
    file: str,
    paths: list[str],
    label: str | None,
    has_classes: bool,
    read: Callable[[Path], Table],
) -> Listed | None:
    """Return None for any other table. Where the folder `has_classes`, only a name makes labels."""
    is_meant = is_label_name(PurePosixPath(file).stem)
    try:
        columns = _columns(read(folder / file))
    except InputError:
        if is_meant:
            raise
        return None
    find = _finder(paths, PurePosixPath(file).parent.as_posix())

    def evidence(name: str) -> tuple[int, int]:
        """A column of numbers may name 1.jpg by chance, so suffixes count too."""
        found = [cell for cell in columns[name] if find(cell) is not None]
        return sum("." in cell for cell in found), len(found)

    named = max(columns, key=evidence)
    rows = [*map(find, columns[named])]
    if is_fed_back(columns) or evidence(named)[1] <= min(len(rows), len(paths)) / 2:
        return None
    others = [name for name in columns if name != named]
    found = [name for name in others if label and name_key(name) == name_key(label)]
    found = found or [*filter(is_label_name, others)]
    if not found and (is_meant or not has_classes):
        found = [name for name in others if _NO_LABELS.isdisjoint(name_words(name))]
    if len(found) > 1:
        raise InputError(
            f"{folder / file} lists the pictures, but it is not clear which of its columns holds "
            f"their labels: {listing(found)}. Name it with --label."
        )
    if not found:
        return None
    log.info("%s: the labels are in the column %r of %s", folder, found[0], file)
    if unknown := [cell for cell, row in zip(columns[named], rows, strict=True) if row is None]:
        log.warning("%s names no one picture in %s: %s", file, folder, listing(unknown))
    # Without a header, the first picture has been taken for one.
    pairs = [(find(named), found[0]), *zip(rows, columns[found[0]], strict=True)]
    return Listed(found[0], [(row, c) for row, c in pairs if row is not None and c.strip()])


def _columns(table: Table) -> dict[str, list[str]]:
    """Also of a mapping from names to labels, and of lines with a space between the two."""
    columns = table.columns
    if len(table) == 1 and len(columns) > 2 and all("." in name for name in columns):
        return {"file": [*columns], "label": [cell for (cell,) in columns.values()]}
    if len(columns) == 1:
        pairs = [
            line.strip().rpartition(" ") for n, cells in columns.items() for line in [n, *cells]
        ]
        return {"file": [name for name, *_ in pairs], "label": [label for *_, label in pairs]}
    return columns


def _finder(paths: list[str], beside: str) -> Callable[[str], int | None]:
    """A picture goes by the end of its path, with or without its suffix, if no other's ends so."""
    endings = [
        {
            "/".join(parts[start:])
            for whole in (fold(path), fold(path).rpartition(".")[0])
            for parts in [f"/{whole}".split("/")]
            for start in range(len(parts))
        }
        for path in paths
    ]
    counts = Counter(ending for each in endings for ending in each)
    rows = {end: row for row, each in enumerate(endings) for end in each if counts[end] == 1}

    def find(cell: str) -> int | None:
        path = fold(cell).replace("\\", "/").removeprefix("./")
        parts = path.split("/")
        tails = ("/" + "/".join(parts[start:]) for start in range(1, len(parts)))
        tries = [f"/{fold(beside)}/{path}", f"/{path}", path, *tails]
        return next((rows[each] for each in tries if each in rows), None)

    return find
