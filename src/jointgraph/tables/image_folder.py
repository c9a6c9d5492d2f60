"""Read a folder of pictures as a table: subfolders are classes, and loose files are unlabeled."""

import logging
import os
import re
from pathlib import Path

from jointgraph.errors import InputError
from jointgraph.tables.table import Table, check_size, listing

log = logging.getLogger(__name__)

IMAGE, LABEL = "image", "label"
"""The columns' names."""
SUFFIXES = {
    f".{s}" for s in ("avif", "bmp", "gif", "jfif", "jpeg", "jpg", "png", "tif", "tiff", "webp")
}
_UNDECODED = re.compile("[\ud800-\udfff]")  # a name that no CSV file could hold


def read_image_folder(folder: Path) -> Table:
    """A picture's class is the name of its topmost subfolder. Hidden files are left out."""
    paths: list[str] = []
    others: list[str] = []
    seen = set()
    for place, subfolders, files in os.walk(folder, followlinks=True, onerror=_refuse):
        seen.add(Path(place).resolve())  # a link may lead back up
        subfolders[:] = [
            name
            for name in sorted(filter(_is_shown, subfolders))
            if Path(place, name).resolve() not in seen
        ]
        for name in sorted(filter(_is_shown, files)):
            path = Path(place, name).relative_to(folder).as_posix()
            is_picture = Path(name).suffix.lower() in SUFFIXES and not _UNDECODED.search(path)
            (paths if is_picture else others).append(path)
        check_size(str(folder), rows=len(paths))
    if not paths:
        raise InputError(
            f"{folder} is a folder with no pictures ({', '.join(sorted(SUFFIXES))}). "
            "To read a table, name its file."
        )
    if others:
        log.warning("These files in %s are not read as pictures: %s", folder, listing(others))
    labels = [path.split("/")[0] if "/" in path else "" for path in paths]
    rows = [*range(1, len(paths) + 1)]
    return Table(folder.resolve().name, {IMAGE: paths, LABEL: labels}, rows, "row", folder=folder)


def _is_shown(name: str) -> bool:
    return not name.startswith(".") and name not in ("__MACOSX", "Thumbs.db", "desktop.ini")


def _refuse(error: OSError) -> None:
    raise InputError(f"Cannot read {error.filename}: {error.strerror}.")
