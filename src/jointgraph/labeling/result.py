"""The result of a round: as a data frame, a model and the files of a folder."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from jointgraph.files import write_json, write_text
from jointgraph.labeling.fitting import RoundFit, fit_round
from jointgraph.labeling.model import Model, Rows
from jointgraph.labeling.notices import collected_warnings
from jointgraph.labeling.output import sentences, summary
from jointgraph.labeling.output.folder import (
    ENCODER,
    LINKS,
    MODEL,
    NEXT_ROWS,
    PREDICTIONS,
    REPORT,
    SUMMARY,
    FoundFiles,
    check_encoder_place,
    check_outputs,
    locked,
    write_folder,
)
from jointgraph.labeling.output.next_rows import write_next_rows
from jointgraph.labeling.output.predictions import as_written
from jointgraph.labeling.output.report import render_report
from jointgraph.labeling.reading.edits import merge_edits
from jointgraph.labeling.reading.frames import attributes
from jointgraph.labeling.reading.options import Options
from jointgraph.labeling.reading.request import RoundRequest, request_of
from jointgraph.labeling.reading.target import Target
from jointgraph.labeling.store.model_file import save_model
from jointgraph.labeling.tuning.tuned import key_in
from jointgraph.project.record import Record
from jointgraph.tables.spreadsheet import write_csv

if TYPE_CHECKING:
    from pandas import DataFrame

log = logging.getLogger(__name__)


@dataclass(frozen=True, repr=False)
class Result:
    """What `label_table` returns."""

    model: Model
    summary: dict[str, Any]
    """What summary.json holds."""
    _request: RoundRequest
    _fit: RoundFit

    @classmethod
    def of(cls, request: RoundRequest, warnings: list[str], fit: RoundFit | None = None) -> Self:
        """Fit, unless that is done, and add the round to the request's record."""
        model, figures, rows = fit = fit or fit_round(request)
        found, record = summary.of(request, figures, rows, warnings), request.record
        assert rows.queue
        guesses = [rows.names[row] for row in rows.review_order.tolist()]
        record.add_round(
            found["options"], request.last_event, rows.queue, guesses, found["history"]
        )
        return cls(model, found, request, fit)

    @cached_property
    def predictions(self) -> "DataFrame":
        """The input with the columns of predictions.csv. Fill in labels, and pass it back."""
        request = self._request
        source = request.data.table if request.frame is None else request.frame
        has_all = bool(request.options.probabilities)
        frame = self._fit.rows.frame(source, self.model.values, has_all, request.keys)
        frame.attrs |= attributes(request.record)
        return frame

    @property
    def accuracy(self) -> float | None:
        """The estimated accuracy on the unlabeled rows, or None if it could not be measured."""
        return self.summary["accuracy"]

    @property
    def interval(self) -> tuple[float, float] | None:
        """The ends of the accuracy's 95% interval, or None."""
        return self.summary["interval"] and tuple(self.summary["interval"])

    def predict(self, rows: Rows, *, probabilities: bool = False, **options: Any) -> "DataFrame":
        """Return new rows with the columns of predictions.csv added. See `Model.predict`."""
        return self.model.predict(rows, probabilities=probabilities, **options)

    def save(self, folder: str | PathLike[str]) -> None:
        """Write the files that `jointgraph label` writes: all of them, or none.

        If the folder has labels of these rows that this result lacks, it is fitted again with both.
        """
        request, folder = self._request, Path(folder)
        check_outputs(folder, request.inputs, bool(request.links))
        with locked(folder):
            target = Target.of(folder, Options.of(label=request.options.label))
            ours = Record(content=request.record.content())
            record = target.joined(ours, request.options, takes_cells=request.frame is not None)
            if record is ours:
                result = replace(self, _request=replace(request, record=ours, found=target.found))
            else:
                result = self._again(record, target.found)
            result.write(folder)

    def write(self, folder: Path) -> Self:
        """Write to a folder that is locked. Return the result that it then holds."""
        if self.try_to_write(folder):
            return self
        record, options = self._request.record, self._request.options
        return self._again(record, merge_edits(record, folder, options)).write(folder)

    def try_to_write(self, folder: Path) -> bool:
        """Return False if a file of the folder was edited since this round read it."""
        request, (model, figures, rows) = self._request, self._fit
        done = figures.done
        has_all, table = bool(request.options.probabilities), request.data.table
        log.info("[3/3] Drawing the graph and writing the files")
        writers: dict[str, Callable[[Path], object]] = {
            PREDICTIONS: lambda path: write_csv(path, rows.cells(table, has_all, request.keys)),
            REPORT: lambda path: write_text(path, render_report(request, done, rows, self.summary)),
            MODEL: lambda path: save_model(path, model),
            SUMMARY: lambda path: write_json(path, self.summary),
            NEXT_ROWS: lambda path: write_next_rows(path, request, rows),
        }
        if links := request.links:
            scores = [*map(as_written, done.link_scores(links.ends).tolist())]
            writers[LINKS] = lambda path: write_csv(path, links.columns() | {"score": scores})
        if (tuned := model.tuned) and key_in(folder / ENCODER) != tuned.key:
            check_encoder_place(folder, str(request.options.encoder))
            writers[ENCODER] = tuned.copy
        if is_written := write_folder(folder, request.record, request.found, writers):
            request.tuner.tidy()
        return is_written

    def _again(self, record: Record, found: FoundFiles) -> Self:
        old = self._request
        with collected_warnings() as warnings:
            new = replace(
                request_of(record, old.options), frame=old.frame, found=found, tuner=old.tuner
            )
            marks = (
                [e.skipped.tolist(), e.confirmed.tolist(), e.draws, e.arrivals.tolist(), e.keys]
                for e in (old, new)
            )
            if new.data.table.columns == old.data.table.columns and next(marks) == next(marks):
                return self.of(new, self.summary["warnings"], self._fit)
            log.warning(
                "The folder has labels or rows that this result lacks. It gets a fit to all"
            )
            return self.of(new, warnings)

    def __repr__(self) -> str:
        return sentences.of_result(self.summary)
