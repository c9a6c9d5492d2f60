"""The output folder's files, and the checks that keep a run from overwriting the user's work."""

import logging
import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from itertools import count
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import BaseFileLock, FileLock, Timeout

from jointgraph.errors import InputError
from jointgraph.files import digest
from jointgraph.labeling.journal import JOURNAL, LOCK, read_journal

log = logging.getLogger(__name__)

FILES = ("predictions.csv", "report.html", "model.npz", "summary.json", "next-rows.xlsx")
PREDICTIONS, REPORT, MODEL, SUMMARY, NEXT_ROWS = FILES
LINKS = "links.csv"
"""Only a run with links writes it."""
HAS_NEW_LABELS = "reviewed "
"""Before a stored digest, it spoils the match, so that the next run keeps a copy of that file."""


def files(has_links: bool) -> tuple[str, ...]:
    return (*FILES, LINKS) if has_links else FILES


def is_result(folder: Path) -> bool:
    return (folder / PREDICTIONS).is_file() and (folder / MODEL).is_file()


def table_path(given: str | PathLike[str]) -> Path:
    """A folder of results stands for its predictions."""
    return Path(given, PREDICTIONS) if is_result(Path(given)) else Path(given)


def check_not_in_review(folder: Path) -> None:
    if (folder / LOCK).exists():
        review_lock(folder).release()
    if read_journal(folder):
        raise InputError(
            f"{folder} holds labels from `jointgraph review` that are only in {JOURNAL}. "
            f"Choose another --out, or run `jointgraph review` on it once more to save them."
        )


def review_lock(folder: Path) -> BaseFileLock:
    """Return the lock, held. The system frees it when its process ends in any way."""
    try:
        (lock := FileLock(folder / LOCK)).acquire(blocking=False)
    except Timeout:
        raise InputError(
            f"`jointgraph review` is open on {folder}. Use its page, or stop it."
        ) from None
    return lock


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
    if path.is_file() and os.access(path, os.W_OK):
        with _in_use(path):  # Windows lets no one write to a file that Excel has open
            path.open("r+b").close()


@contextmanager
def all_or_none(paths: Sequence[Path]) -> Iterator[list[Path]]:
    """Yield temporary paths, which replace all of `paths` if the block finishes, or else none."""
    paths[0].parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".partial-", dir=paths[0].parent) as scratch:
        partials = [Path(scratch, path.name) for path in paths]
        yield partials
        with ExitStack() as undo:
            for partial, path in zip(partials, paths, strict=True):
                with _in_use(path):
                    old = path.exists() and Path(shutil.copy2(path, f"{partial}.old"))
                    partial.replace(path)
                undo.callback(old.replace, path) if old else undo.callback(path.unlink)
            undo.pop_all()


@contextmanager
def keeping_edited(written: Mapping[Path, str | None]) -> Iterator[None]:
    """Copy each file whose digest is not the `written` one: it may hold the only labels."""
    copies = {}
    with ExitStack() as undo:
        for path in written:
            with _in_use(path):
                if path.exists() and digest(path) != written[path]:
                    names = (path.with_stem(f"{path.stem}.edited-{number}") for number in count(1))
                    copies[path] = next(name for name in names if not name.exists())
                    undo.callback(copies[path].unlink, missing_ok=True)
                    shutil.copy2(path, copies[path])
        yield
        undo.pop_all()
    for path, copy in copies.items():
        cause = "was edited" if written[path] else "was edited or is not from jointgraph"
        if (written[path] or "").startswith(HAS_NEW_LABELS):
            cause = "may hold labels that no other file has"
        log.warning("%s %s, so it is kept as %s", path, cause, copy.name)


@contextmanager
def _in_use(path: Path) -> Iterator[None]:
    try:
        yield
    except PermissionError:
        raise InputError(
            f"{path} is open in another program, such as Excel, or is protected. Close it, or "
            "choose another --out. No file was changed."
        ) from None
