"""A project's folder: its files, its lock, and how its files are replaced without a loss."""

import logging
import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from filelock import FileLock, Timeout

from jointgraph.errors import InputError
from jointgraph.files import digest
from jointgraph.project.record import Record

log = logging.getLogger(__name__)

RECORD, LOCK, PARTIAL = "project.sqlite", ".lock", ".partial-"
EXPORTS = ("predictions.csv", "report.html", "model.npz", "summary.json", "next-rows.xlsx")
PREDICTIONS, REPORT, MODEL, SUMMARY, NEXT_ROWS = EXPORTS
SUMMARY_FORMAT = 1
LINKS = "links.csv"
"""Only a round with links writes it."""
JOURNAL = "new-labels.jsonl"
"""Only version 0.1 wrote it."""
ENCODER, VOTES, TRAINING = "encoder", "votes.npz", ".encoder-training"
"""The folder of a tuned encoder, our file in it, and the folder in which it is trained."""
EDITABLE = (PREDICTIONS, NEXT_ROWS, SUMMARY, LINKS, JOURNAL)


@dataclass(frozen=True)
class FoundFiles:
    """The files that people edit, as they were when a round read the folder."""

    digests: dict[str, str] = field(default_factory=dict)
    ours: set[str] = field(default_factory=set)
    """The names that the project has written."""
    spent: set[str] = field(default_factory=set)
    """The files that hold nothing which the record lacks."""
    merged: set[str] = field(default_factory=set)
    """The digests of those that had been edited."""


def files(has_links: bool) -> tuple[str, ...]:
    return (RECORD, *EXPORTS, *[LINKS] * has_links)


def is_project(folder: Path) -> bool:
    has = {name for name in files(False) if (folder / name).is_file()}
    return RECORD in has or (PREDICTIONS in has and bool({MODEL, SUMMARY} & has))


def project_folder(path: Path) -> Path | None:
    """A project goes by its folder, its predictions.csv or its record."""
    folder = path.parent if path.name in (PREDICTIONS, RECORD) and not path.is_dir() else path
    return folder if is_project(folder) else None


def digests(folder: Path) -> dict[str, str]:
    found = {}
    for name in (name for name in EDITABLE if (folder / name).is_file()):
        with _in_use(folder / name):
            found[name] = digest(folder / name)
    return found


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Be the folder's only writer. The system frees the lock when a process ends in any way."""
    check_output(folder / RECORD, [])
    made = [each for each in (folder.resolve(), *folder.resolve().parents) if not each.exists()]
    folder.mkdir(parents=True, exist_ok=True)
    try:
        (lock := FileLock(folder / LOCK)).acquire(blocking=False)
    except Timeout:
        raise InputError(
            f"Another `jointgraph label` or `jointgraph review` is open on {folder}. Wait for it "
            "or stop it, or choose another --out."
        ) from None
    try:
        for left in folder.glob(f"{PARTIAL}*/"):  # by a writer that was killed
            shutil.rmtree(left, ignore_errors=True)
        yield
    finally:
        with suppress(OSError):  # on Windows, the release deletes it
            (folder / LOCK).unlink()
        lock.release()
        with suppress(OSError):
            for empty in made:
                empty.rmdir()


def check_outputs(folder: Path, inputs: Iterable[Any], has_links: bool) -> None:
    """A project's own exports may be read, and then written again."""
    paths = [Path(each) for each in inputs if isinstance(each, str | os.PathLike)]
    for name in files(has_links):
        is_read_back = name in (RECORD, PREDICTIONS, NEXT_ROWS) and is_project(folder)
        check_output(folder / name, [] if is_read_back else paths)


def check_encoder_place(folder: Path, frozen: str) -> None:
    place = folder / ENCODER
    if place.exists() and (
        not (place / VOTES).is_file() or place.resolve() == Path(frozen).resolve()
    ):
        raise InputError(
            f"The tuned encoder would overwrite {place}, which is no result of this project. Move "
            "that, or choose another --out."
        )


def check_output(path: Path, inputs: Sequence[Path | None]) -> None:
    """Fail now, and not after the work, if `path` is an input or cannot be written."""
    if path.is_dir():
        raise InputError(f"{path} is a folder, where a file is to go. Choose another --out.")
    existing = (source for source in inputs if source and source.exists())
    if path.resolve().exists() and any(map(path.resolve().samefile, existing)):
        raise InputError(f"Writing {path} would overwrite the input. Choose another --out.")
    parent = next(folder for folder in path.resolve().parents if folder.exists())
    if not parent.is_dir():
        raise InputError(f"{parent} is a file, where a folder is needed. Choose another --out.")
    if not os.access(parent, os.W_OK):
        raise InputError(f"The folder {parent} is read-only. Choose another --out.")
    if path.is_file() and os.access(path, os.W_OK) and path.name != RECORD:
        with _in_use(path):  # Windows lets no one write to a file that Excel has open
            path.open("r+b").close()


def write_folder(
    folder: Path, record: Record, found: FoundFiles, writers: Mapping[str, Callable[[Path], object]]
) -> bool:
    """Write the record and then its exports. Return False if a file was edited since it was found.

    The record knows the old files and the new, so a kill in between leaves none that looks edited.
    """
    with _scratch_in(folder) as scratch:
        for name, write in writers.items():
            write(scratch / name)
        if digests(folder) != found.digests:
            return False
        replaced = [name for name in found.digests if name in writers or name in found.ours]
        with _keeping([folder / name for name in replaced if name not in found.spent]):
            known = {*digests(scratch).items(), *((n, found.digests[n]) for n in replaced)}
            record.set_exports(known, [source_name(folder / name) for name in replaced])
            if not record.path:
                (scratch / RECORD).write_bytes(record.content())
            _replace_all(scratch, folder, [RECORD] * (not record.path) + [*writers])
    for name in {*replaced} - {*writers}:  # an earlier round's must not pass for this one's
        (folder / name).unlink()
    return True


def write_record(folder: Path, record: Record) -> None:
    with write_whole(folder / RECORD) as partial:
        partial.write_bytes(record.content())


@contextmanager
def write_whole(path: Path) -> Iterator[Path]:
    with _scratch_in(path.parent) as scratch:
        yield scratch / path.name
        _replace_all(scratch, path.parent, [path.name])


@contextmanager
def _scratch_in(folder: Path) -> Iterator[Path]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=PARTIAL, dir=folder) as scratch:
            yield Path(scratch)
    except OSError as error:
        cause = error.strerror or error
        raise OSError(f"Cannot write to {folder}: {cause}. No file was changed.") from error


def source_name(path: Path) -> str:
    """Return the name by which the record knows a file that gave labels."""
    return str(path.resolve()).encode(errors="backslashreplace").decode()


def _replace_all(scratch: Path, folder: Path, names: Sequence[str]) -> None:
    """Move the files, each on the disk before it counts. If one cannot be moved, none is."""
    with ExitStack() as undo:
        for new, path in ((scratch / name, folder / name) for name in names):
            for each in filter(Path.is_file, [new, *new.rglob("*")]):
                with each.open("r+b") as file:
                    os.fsync(file.fileno())
            with _in_use(path):
                if new.is_dir():  # a folder cannot take another's place in one step
                    if path.exists():
                        undo.callback(path.replace(f"{new}.old").replace, path)
                    undo.callback(new.replace(path).replace, new)
                    continue
                old = path.exists() and Path(shutil.copy2(path, f"{new}.old"))
                new.replace(path)
            undo.callback(old.replace, path) if old else undo.callback(path.unlink)
        undo.pop_all()


@contextmanager
def _keeping(paths: list[Path]) -> Iterator[None]:
    """Copy the files, unless the block fails."""
    copies = {}
    with ExitStack() as undo:
        for path in paths:
            names = (path.with_stem(f"{path.stem}.edited-{number}") for number in count(1))
            copies[path] = next(name for name in names if not name.exists())
            undo.callback(copies[path].unlink, missing_ok=True)
            shutil.copy2(path, copies[path])
        yield
        undo.pop_all()
    for path, copy in copies.items():
        log.warning("%s holds more than the project takes, so it is kept as %s", path, copy.name)


@contextmanager
def _in_use(path: Path) -> Iterator[None]:
    try:
        yield
    except PermissionError:
        raise InputError(
            f"{path} is open in another program, such as Excel, or is protected. Close it, or "
            "choose another --out. No file was changed."
        ) from None
