"""What the other process does: refit on the folder's record, and then write its exports.

It lives as long as the page, so it keeps the work that needs no labels.
"""

import logging
import multiprocessing
import os
import signal
import threading
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from jointgraph.arrays import Indices, Mask, Matrix
from jointgraph.features.principal import principal_components
from jointgraph.labeling.notices import collected_warnings
from jointgraph.labeling.output.folder import RECORD
from jointgraph.labeling.reading.edits import merge_edits
from jointgraph.labeling.reading.options import Options
from jointgraph.labeling.reading.request import request_of
from jointgraph.labeling.tuning.tuner import Tuner
from jointgraph.project.classes import KEYS
from jointgraph.project.draws import Queue
from jointgraph.project.record import Record

if TYPE_CHECKING:
    from jointgraph.labeling.result import Result

DIMENSIONS = 64

_results: list["Result"] = []
"""The fit that `save` is to write. It is too large to send to the page's process and back."""
_merged: set[str] = set()


@dataclass(frozen=True)
class Suggestions:
    """What the page needs of a fit."""

    summary: dict[str, Any]
    order: Indices
    queue: Queue
    """Without its keys, for which `order` has the rows."""
    likely: Indices
    """Rows × the summary's classes, from the predicted one down."""
    chances: Matrix
    """Of the first nine. A labeled row's are held out, or NaN."""
    n_predicted: Indices
    """How many of each row's likely classes are predicted. With tags, it is not always one."""
    flags: dict[str, Mask]
    suspects: dict[int, str]
    """With the labels that look wrong, the clearest first."""
    positions: Matrix | None
    """Rows that the fit finds alike lie close."""
    merges: frozenset[str]
    """The digests of the edited exports that this process has merged into the record."""
    awaits_tuning: bool
    """Whether the encoder has yet to train on these labels."""


def start() -> None:
    """Leave Ctrl-C to the page's process, and end with it, however it ends."""

    from tqdm import tqdm

    def watch() -> None:
        parent = multiprocessing.parent_process()
        assert parent
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
    logging.getLogger("jointgraph").addHandler(logging.NullHandler())  # the page shows warnings
    os.environ["HF_HUB_DISABLE_PROGRESS_BARS"] = "1"
    tqdm.set_lock(threading.RLock())  # its own is a semaphore, which a killed process leaks
    if hasattr(os, "nice"):
        os.nice(5)


def refit(folder: Path, options: Options) -> Suggestions:
    from jointgraph.labeling.result import Result  # slow, and the page's process does without

    _results.clear()
    record = _record(folder)
    with collected_warnings() as warnings:
        found = merge_edits(record, folder, options)
        request = replace(
            request_of(record, options), found=found, tuner=Tuner(out=folder, waits=False)
        )
        _results.append(result := Result.of(request, warnings))
    _merged.update(found.merged)
    _, figures, rows = result._fit
    done = figures.done
    assert rows.queue
    leaning = np.nan_to_num(rows.probabilities)
    leaning = done.labeler.weighted(leaning) if done.labeler else leaning
    likely = np.argsort(-leaning, axis=1, kind="stable")
    chances = np.take_along_axis(rows.probabilities, likely[:, :KEYS], axis=1).astype(np.float32)
    positions = None
    if done.estimator is not None and request.kinds.used:
        positions = principal_components(done.estimator.embedding_, DIMENSIONS)
    return Suggestions(
        result.summary,
        rows.review_order,
        rows.queue._replace(keys=[]),
        likely.astype(np.uint8),
        chances,
        done.labeler.choose(leaning).sum(axis=1)
        if done.labeler and request.data.syntax
        else np.ones(len(likely), int),
        rows.flags,
        {row: rows.names[row] for row in rows.suspects.tolist()},
        positions,
        frozenset(_merged),
        request.tuner.is_pending,
    )


def tune(folder: Path, options: Options) -> None:
    """Leave a newly trained encoder for the next refit to find. A third process does this."""
    from jointgraph.labeling.fitting import fit_round

    fit_round(replace(request_of(_record(folder), options), tuner=Tuner(out=folder)))


def save(folder: Path) -> list[str] | None:
    """Write the last fit, and return any warnings. None if an export was edited meanwhile."""
    with collected_warnings() as warnings:
        return warnings if _results.pop().try_to_write(folder) else None


@cache
def _record(folder: Path) -> Record:
    return Record(folder / RECORD)
