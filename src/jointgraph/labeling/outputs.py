"""Write a run's three files: all of them or none."""

import logging
from contextlib import ExitStack
from itertools import count
from pathlib import Path

from jointgraph.files import atomic, write_text
from jointgraph.labeling.folder import FILES, MODEL, PREDICTIONS, digest
from jointgraph.labeling.report import render_report
from jointgraph.labeling.storage import save_model, stored_predictions_digest
from jointgraph.labeling.task import Result

log = logging.getLogger(__name__)


def write_outputs(result: Result, warnings: list[str], folder: Path) -> None:
    log.info("[4/4] Drawing the graph and writing the files")
    page = render_report(result, warnings)
    with ExitStack() as stack:
        predictions, report, model = (stack.enter_context(atomic(folder / name)) for name in FILES)
        result.predictions.write(predictions, result.data.table, result.data.classes)
        write_text(report, page)
        save_model(model, result.model, digest(predictions))
        _set_aside_if_edited(folder)


def _set_aside_if_edited(folder: Path) -> None:
    """Labels typed into an earlier run's predictions may exist nowhere else."""
    earlier = folder / PREDICTIONS
    if earlier.exists() and digest(earlier) != stored_predictions_digest(folder / MODEL):
        names = (folder / f"predictions.edited-{number}.csv" for number in count(1))
        kept = earlier.rename(next(name for name in names if not name.exists()))
        log.warning("%s was edited, so it is kept as %s", earlier, kept.name)
