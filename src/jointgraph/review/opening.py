"""Start a review from a folder of results, or from a table that has none yet."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from jointgraph.errors import InputError
from jointgraph.labeling import sentences
from jointgraph.labeling.folder import (
    PREDICTIONS,
    check_not_in_review,
    check_outputs,
    is_result,
    review_lock,
)
from jointgraph.labeling.notices import collected_warnings
from jointgraph.labeling.options import Earlier
from jointgraph.labeling.reading import read_job
from jointgraph.review.desk import Desk

log = logging.getLogger(__name__)

_OF_THE_FILE = ("sheet", "encoding")


@contextmanager
def opened_desk(source: Path, out: Path | None, options: dict[str, Any]) -> Iterator[Desk]:
    """`options` are `label_table`'s. Unless the block fails, the folder is then up to date."""
    source = source.parent if source.name == PREDICTIONS and is_result(source.parent) else source
    name = source.resolve().name if source.is_dir() else source.name.partition(".")[0]
    folder = out or (source if is_result(source) else Path(f"{name}-labeled"))
    if not is_result(folder):
        _start(source, folder, options)
        options = {}
    elif folder.resolve() != source.resolve():
        _check_same_table(source, folder)
        log.warning("%s already holds results, so the review goes on with those", folder)
        options = {name: options[name] for name in options if name not in _OF_THE_FILE}
    lock = review_lock(folder)
    try:
        with Desk(folder, options) as desk:
            yield desk
            desk.finish()
    finally:
        lock.release()


def _start(source: Path, folder: Path, options: dict[str, Any]) -> None:
    with collected_warnings() as warnings:
        job = read_job(source, **options, adds_label_column=True)
        check_outputs(folder, job.inputs, bool(job.links))
        check_not_in_review(folder)
        print(sentences.of_input(job))
        from jointgraph.labeling.result import Result  # slow

        Result.of(job, warnings).save(folder)


def _check_same_table(source: Path, folder: Path) -> None:
    earlier = Earlier.beside(folder / PREDICTIONS)
    if not earlier or earlier.table_name != source.resolve().name:
        raise InputError(
            f"{folder} holds the results of another table. Choose another --out, or go on with "
            "those by giving that folder to `jointgraph review`."
        )
    if source.stat().st_mtime > (folder / PREDICTIONS).stat().st_mtime:
        raise InputError(
            f"{source} has changed since the results in {folder}. Choose another --out, and bring "
            f"the labels along with --labels {folder / PREDICTIONS}."
        )
