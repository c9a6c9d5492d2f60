"""Read a folder of pictures as a table. Subfolders, or a table in it, give the labels."""

import logging
import os
import re
from collections.abc import Callable
from pathlib import Path

from jointgraph.errors import InputError
from jointgraph.tables.image_labels import listed_labels, may_list_labels
from jointgraph.tables.table import Table, check_size, fold, listing, name_key

log = logging.getLogger(__name__)

IMAGE, LABEL = "image", "label"
"""The columns' names."""
SUFFIXES = {
    f".{s}" for s in ("avif", "bmp", "gif", "jfif", "jpeg", "jpg", "png", "tif", "tiff", "webp")
}
_UNDECODED = re.compile("[\ud800-\udfff]")  # a name that no CSV file could hold
_OF_A_SYSTEM = re.compile(
    r"(?i)\.|@(eadir|recycle|__thumb|recently-snapshot)|[#$](recycle|snapshot)"
    r"|(__macosx|thumbs\.db|desktop\.ini|system volume information)$"
)
_SPLIT = re.compile(
    r"(?i)(train(ing)?|test(ing)?|val(id(ation)?)?|dev|eval|pred)[ _-]?(\d*|set|data|images)"
)
_NO_CLASS = re.compile(r"(?i)_?un(label+ed|sorted|classified|known)|to[ _-]?(label|sort|do)")


def read_image_folder(folder: Path, label: str | None, read: Callable[[Path], Table]) -> Table:
    """`read` opens a table of labels. `label` may name its column."""
    paths, others = _files(folder)
    if not paths:
        raise InputError(
            f"{folder} is a folder with no pictures ({', '.join(sorted(SUFFIXES))}). "
            "To read a table, name its file."
        )
    labels, column = _by_folders([path.split("/")[:-1] for path in paths]), LABEL
    has_classes, listed = len({*labels} - {""}) > 1, dict[int, str]()
    for other in [*filter(may_list_labels, others)]:
        if found := listed_labels(folder, other, paths, label, has_classes, read):
            others.remove(other)
            column = label if label and name_key(found.column) == name_key(label) else column
            for row, cell in found.labels:
                if fold(listed.setdefault(row, cell)) != fold(cell):
                    raise InputError(
                        f"{folder / other} gives {paths[row]} the label {cell!r}, but it is also "
                        f"listed as {listed[row]!r}. Keep one."
                    )
    labels = _joined(labels, listed) if listed else labels
    if others:
        log.warning("These files in %s are not read as pictures: %s", folder, listing(others))
    rows = [*range(1, len(paths) + 1)]
    return Table(folder.resolve().name, {IMAGE: paths, column: labels}, rows, "row", folder=folder)


def _joined(by_folders: list[str], listed: dict[int, str]) -> list[str]:
    """The folders may be the listed classes, stand for their codes, or only be batches."""
    pairs = {(fold(by_folders[row]), fold(cell)) for row, cell in listed.items() if by_folders[row]}
    if {*map(fold, listed.values())} & {*map(fold, by_folders)}:
        return [listed.get(row, old) for row, old in enumerate(by_folders)]
    names = {code: name for name, code in pairs}
    if 1 < len(pairs) == len(names) == len({*names.values()}) and all(map(str.isdecimal, names)):
        codes = (fold(listed.get(row, "")) for row in range(len(by_folders)))
        return [old or names.get(code, code) for old, code in zip(by_folders, codes, strict=True)]
    return [listed.get(row, "") for row in range(len(by_folders))]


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
        trained = {name for name in splits & nested if "train" in name.lower()}
        classes = {parts[1] for parts in places if parts[1:] and parts[0] in trained}
        others = (parts[1:2] for parts in places if parts and parts[0] not in splits)
        repeats = len(classes) > 1 and all(not below or below[0] in classes for below in others)
        are_splits = splits == tops or (len(splits) > 1 and splits & nested)
        above = tops if repeats else splits if are_splits else nested if len(tops) == 1 else set()
        if not above:
            return ["".join(parts[:1]) for parts in places]
        places = [parts[1:] if parts and parts[0] in above else parts for parts in places]
        places = [parts[1:] if parts[:1] == ["images"] else parts for parts in places]
