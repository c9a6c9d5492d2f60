"""Start a review from a folder of results, or from a table that has none yet."""

import logging
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from jointgraph.errors import InputError
from jointgraph.labeling.journal import row_keys
from jointgraph.labeling.notices import collected_warnings
from jointgraph.labeling.output import sentences
from jointgraph.labeling.output.folder import (
    PREDICTIONS,
    check_not_in_review,
    check_outputs,
    is_result,
    review_lock,
    table_path,
)
from jointgraph.labeling.reading.table import read_request
from jointgraph.review.state import ReviewState
from jointgraph.tables.own_columns import is_own
from jointgraph.tables.read import read_table

log = logging.getLogger(__name__)

_OF_THE_FILE = ("labels", "sheet", "encoding")


@contextmanager
def opened_review(source: Path, out: Path | None, options: dict[str, Any]) -> Iterator[ReviewState]:
    """`options` are `label_table`'s. Unless the block fails, the folder is then up to date."""
    source = source.parent if source.name == PREDICTIONS and is_result(source.parent) else source
    name = source.resolve().name if source.is_dir() else source.name.partition(".")[0]
    folder = out or (source if is_result(source) else Path(f"{name}-labeled"))
    if not is_result(folder):
        _start(source, folder, options)
        options = {}
    elif folder.resolve() != source.resolve():
        _check_same_table(source, folder, options)
        log.warning(
            "The review goes on with the labels in %s. To bring in others, give that folder and "
            "--labels",
            folder,
        )
        options = {name: options[name] for name in options if name not in _OF_THE_FILE}
    lock = review_lock(folder)
    try:
        state = ReviewState(folder, options)
        with closing(state.refitter):
            yield state
            state.refitter.finish()
    finally:
        lock.release()


def _start(source: Path, folder: Path, options: dict[str, Any]) -> None:
    with collected_warnings() as warnings:
        request = read_request(source, **options, adds_label_column=True)
        check_outputs(folder, request.inputs, bool(request.links))
        check_not_in_review(folder)
        print(sentences.of_input(request))
        from jointgraph.labeling.result import Result  # slow

        Result.of(request, warnings).save(folder)


def _check_same_table(source: Path, folder: Path, options: dict[str, Any]) -> None:
    ours = read_request(folder).data
    reading: dict[str, Any] = {name: options.get(name) for name in ("sheet", "encoding")}
    table = read_table(table_path(source), **reading)
    columns = [name for name in table.columns if name != ours.label and not is_own(name)]
    if sorted(row_keys(table, columns)) != sorted(row_keys(ours.table, columns)):
        raise InputError(
            f"{folder} holds the results of other rows than {source} has. Give that folder to go "
            f"on with them, or choose another --out. If both have ids, --labels {folder} brings "
            "its labels along."
        )
