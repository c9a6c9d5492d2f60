"""What the other process does: refit on the folder's table and journal, and then save the folder.

It lives as long as the page, so it keeps the work that needs no labels.
"""

import logging
import multiprocessing
import os
import signal
import threading
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from jointgraph.arrays import Indices, Mask, Matrix
from jointgraph.errors import InputError
from jointgraph.features.principal import principal_components
from jointgraph.files import digest
from jointgraph.labeling.notices import collected_warnings
from jointgraph.labeling.output.folder import PREDICTIONS
from jointgraph.labeling.reading.table import read_request

if TYPE_CHECKING:
    from jointgraph.labeling.result import Result

LIKELY_CLASSES, DIMENSIONS = 9, 64

_results: list["Result"] = []
"""The fit that `save` is to write. It is too large to send to the page's process and back."""


@dataclass(frozen=True)
class Suggestions:
    """What the page needs of a fit."""

    summary: dict[str, Any]
    order: Indices
    likely: Indices
    """Rows × at most nine of the summary's classes, from the predicted one down."""
    chances: Matrix
    """Of those classes. A labeled row's are held out, or NaN."""
    flags: dict[str, Mask]
    suspects: Indices
    """The clearest first."""
    positions: Matrix | None
    """Rows that the fit finds alike lie close."""


def start() -> None:
    """Leave Ctrl-C to the page's process, and end with it, however it ends."""

    def watch() -> None:
        parent = multiprocessing.parent_process()
        assert parent
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
    logging.getLogger("jointgraph").addHandler(logging.NullHandler())  # the page shows warnings
    if hasattr(os, "nice"):
        os.nice(5)


def refit(folder: Path, options: dict[str, Any], known: str) -> Suggestions:
    """`known` is the digest of the predictions that the page shows."""
    from jointgraph.labeling.result import Result  # slow, and the page's process does without

    _check_unchanged(folder, known)
    _results.clear()
    with collected_warnings() as warnings:
        request = replace(read_request(folder, **options), in_review=True)
        _results.append(result := Result.of(request, warnings))
    done, rows = result._round, result._rows
    leaning = np.nan_to_num(rows.probabilities)
    leaning = done.labeler.weighted(leaning) if done.labeler else leaning
    likely = np.argsort(-leaning, axis=1, kind="stable")[:, :LIKELY_CLASSES]
    chances = np.take_along_axis(rows.probabilities, likely, axis=1).astype(np.float32)
    positions = None
    if done.estimator is not None and request.kinds.used:
        positions = principal_components(done.estimator.embedding_, DIMENSIONS)
    return Suggestions(
        result.summary,
        done.order,
        likely.astype(np.uint8),
        chances,
        rows.flags,
        rows.suspects,
        positions,
    )


def save(folder: Path, known: str) -> tuple[str, list[str]]:
    """Write the last fit. Return the new digest, and any warnings."""
    _check_unchanged(folder, known)
    with collected_warnings() as warnings:
        _results.pop().save(folder)
    with (folder / PREDICTIONS).open("r+b") as file:
        os.fsync(file.fileno())  # the journal is about to forget these labels
    return digest(folder / PREDICTIONS), warnings


def _check_unchanged(folder: Path, known: str) -> None:
    if digest(folder / PREDICTIONS) != known:
        raise InputError(
            f"Another program has changed {PREDICTIONS}. Stop the review and start it again, "
            "to go on with those changes."
        )
