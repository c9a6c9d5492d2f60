"""The output folder's files, and the checks that keep a run from overwriting the user's work."""

import hashlib
import logging
import os
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from jointgraph.errors import InputError

log = logging.getLogger(__name__)

FILES = ("predictions.csv", "report.html", "model.npz", "summary.json")
PREDICTIONS, REPORT, MODEL, SUMMARY = FILES
LINKS = "links.csv"
"""Only a run with links writes it."""


def files(has_links: bool) -> tuple[str, ...]:
    return (*FILES, LINKS) if has_links else FILES


def check_outputs(folder: Path, inputs: Sequence[Path | None], has_links: bool) -> None:
    for name in files(has_links):
        check_output(folder / name, inputs)


def check_output(path: Path, inputs: Sequence[Path | None]) -> None:
    """Fail now, and not after the work, if `path` is an input or cannot be written."""
    if path.is_dir():
        raise InputError(f"{path} is a folder, where a file is to go. Choose another --out.")
    for source in inputs:
        if (
            source
            and source.exists()
            and path.resolve().exists()
            and path.resolve().samefile(source)
        ):
            raise InputError(f"Writing {path} would overwrite the input. Choose another --out.")
    parent = next(folder for folder in path.resolve().parents if folder.exists())
    if not parent.is_dir():
        raise InputError(f"{parent} is a file, where a folder is needed. Choose another --out.")
    if not os.access(parent, os.W_OK):
        raise InputError(f"The folder {parent} is read-only. Choose another --out.")


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def set_aside_if_edited(path: Path, written: str | None) -> None:
    """Keep a file whose digest is not the `written` one: what it holds may exist nowhere else."""
    if path.exists() and digest(path) != written:
        names = (path.with_stem(f"{path.stem}.edited-{number}") for number in count(1))
        kept = path.rename(next(name for name in names if not name.exists()))
        cause = "was edited" if written else "was edited or is not from jointgraph"
        log.warning("%s %s, so it is kept as %s", path, cause, kept.name)
