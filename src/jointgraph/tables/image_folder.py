"""Read a folder of pictures as a table. Subfolders, or a table in it, give the labels."""

import logging
import os
import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path, PurePosixPath

from jointgraph.errors import InputError
from jointgraph.tables.own_columns import is_fed_back
from jointgraph.tables.table import Table, check_size, fold, listing, name_key, name_words

log = logging.getLogger(__name__)

IMAGE, LABEL = "image", "label"
"""The columns' names."""
SUFFIXES = {
    f".{s}" for s in ("avif", "bmp", "gif", "jfif", "jpeg", "jpg", "png", "tif", "tiff", "webp")
}
_TABLES = {".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods", ".json", ".jsonl", ".parquet"}
_LABEL_WORDS = {"label", "labels", "class", "category", "target"}
_UNDECODED = re.compile("[\ud800-\udfff]")  # a name that no CSV file could hold
_OF_A_SYSTEM = re.compile(
    r"(?i)\.|@(eadir|recycle|__thumb|recently-snapshot)|[#$](recycle|snapshot)"
    r"|(__macosx|thumbs\.db|desktop\.ini|system volume information)$"
)
_SPLIT = re.compile(
    r"(?i)(train(ing)?|test(ing)?|val(id(ation)?)?|dev|eval|pred)[ _-]?(\d*|set|data|images)"
)
_NO_CLASS = re.compile(r"(?i)_?un(label+ed|sorted|classified)|to[ _-]?(label|sort|do)")


def read_image_folder(folder: Path, label: str | None, read: Callable[[Path], Table]) -> Table:
    """`read` opens a table of labels. `label` may name its column."""
    paths, others = _files(folder)
    if not paths:
        raise InputError(
            f"{folder} is a folder with no pictures ({', '.join(sorted(SUFFIXES))}). "
            "To read a table, name its file."
        )
    labels, column = _by_folders([path.split("/")[:-1] for path in paths]), LABEL
    listed: dict[int, str] = {}
    for other in [each for each in others if _may_list_labels(each)]:
        if found := _listed_labels(folder, other, paths, label, read):
            others.remove(other)
            listed |= found[1]
            column = label if label and name_key(found[0]) == name_key(label) else column
    if listed:  # the subfolders may then be batches, and no classes
        are_classes = not {*map(fold, listed.values())}.isdisjoint(filter(None, map(fold, labels)))
        labels = [listed.get(row) or old * are_classes for row, old in enumerate(labels)]
    if others:
        log.warning("These files in %s are not read as pictures: %s", folder, listing(others))
    rows = [*range(1, len(paths) + 1)]
    return Table(folder.resolve().name, {IMAGE: paths, column: labels}, rows, "row", folder=folder)


def _files(folder: Path) -> tuple[list[str], list[str]]:
    """Return the pictures and the other files, without what a system keeps for itself."""
    paths: list[str] = []
    others: list[str] = []
    seen = set()
    for place, subfolders, files in os.walk(folder, followlinks=True, onerror=_refuse):
        seen.add(Path(place).resolve())  # a link may lead back up
        subfolders[:] = [
            name
            for name in sorted(subfolders)
            if not _OF_A_SYSTEM.match(name) and Path(place, name).resolve() not in seen
        ]
        for name in sorted(name for name in files if not _OF_A_SYSTEM.match(name)):
            path = Path(place, name).relative_to(folder).as_posix()
            is_picture = Path(name).suffix.lower() in SUFFIXES and not _UNDECODED.search(path)
            (paths if is_picture else others).append(path)
        check_size(str(folder), rows=len(paths))
    return paths, others


def _refuse(error: OSError) -> None:
    raise InputError(f"Cannot read {error.filename}: {error.strerror}.")


def _by_folders(places: list[list[str]]) -> list[str]:
    """A picture's class is its topmost folder that is no split and not the only one."""
    while True:
        places = [[] if parts and _NO_CLASS.fullmatch(parts[0]) else parts for parts in places]
        tops = {parts[0] for parts in places if parts}
        nested = {parts[0] for parts in places if parts[1:]}
        splits = {name for name in tops if _SPLIT.fullmatch(name)}
        splits |= {name for name in tops if nested and _SPLIT.fullmatch(name.rpartition("_")[2])}
        # Beside cars and ships, a train is a class.
        are_splits = splits == tops or (len(splits) > 1 and splits & nested)
        above = splits if are_splits else nested if len(tops) == 1 else set()
        if not above:
            return ["".join(parts[:1]) for parts in places]
        places = [parts[1:] if parts and parts[0] in above else parts for parts in places]


def _may_list_labels(path: str) -> bool:
    is_sample = re.search(r"(?i)submission|readme|licen[sc]e", path)
    return PurePosixPath(path).suffix.lower() in _TABLES and path.count("/") < 2 and not is_sample


def _listed_labels(
    folder: Path, file: str, paths: list[str], label: str | None, read: Callable[[Path], Table]
) -> tuple[str, dict[int, str]] | None:
    """Return the label column of a table that names these pictures, and each row's label."""
    table = None
    with suppress(InputError):  # any other file may lie here too
        table = read(folder / file)
    if table is None or is_fed_back(table.columns) or len(table.columns) < 2:
        return None
    find = _finder(paths, PurePosixPath(file).parent.as_posix())
    named = max(table.columns, key=lambda name: len({*map(find, table.columns[name])} - {None}))
    rows = [find(cell) for cell in table.columns[named]]
    if sum(row is not None for row in rows) <= len(rows) / 2:
        return None
    others = [name for name in table.columns if name != named and not name.startswith("column ")]
    found = [name for name in others if name_key(name) == name_key(label or LABEL)]
    found = found or [
        name for name in others if _LABEL_WORDS.issuperset(name_words(name)[:1] or "-")
    ]
    if len(found := found or others) != 1:
        raise InputError(
            f"{folder / file} lists the pictures, but it is not clear which of its columns holds "
            f"their labels: {listing(others)}. Name it with --label."
        )
    pairs = [(find(named), found[0]), *zip(rows, table.columns[found[0]], strict=True)]
    log.info("%s: the labels are in the column %r of %s", folder, found[0], file)
    if unknown := [c for c, row in zip(table.columns[named], rows, strict=True) if row is None]:
        log.warning("%s names no one picture in %s: %s", file, folder, listing(unknown))
    return found[0], {row: cell for row, cell in pairs if row is not None and cell.strip()}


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
