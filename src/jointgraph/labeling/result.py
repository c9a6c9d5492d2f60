"""Label a table that has been read, and offer the result: as a data frame, a model and files."""

import json
import logging
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from jointgraph.arrays import UNLABELED, Mask, Matrix
from jointgraph.errors import InputError
from jointgraph.features.blocks.block import Settings
from jointgraph.features.profiles import evenly
from jointgraph.features.table_features import TableFeaturizer
from jointgraph.files import digest, write_json, write_text
from jointgraph.graphs.given import undirected
from jointgraph.labeling.estimates import advice
from jointgraph.labeling.estimates.acceptance import ConfidenceCuts
from jointgraph.labeling.estimates.fairness import unfairness, was_unfair
from jointgraph.labeling.estimates.leaks import warn_of_leaks
from jointgraph.labeling.model import Model, Rows
from jointgraph.labeling.output import sentences, summary
from jointgraph.labeling.output.folder import (
    HAS_NEW_LABELS,
    LINKS,
    MODEL,
    NEXT_ROWS,
    PREDICTIONS,
    REPORT,
    SUMMARY,
    all_or_none,
    check_not_in_review,
    check_outputs,
    files,
    keeping_edited,
)
from jointgraph.labeling.output.next_rows import write_next_rows
from jointgraph.labeling.output.predictions import (
    EMPTY_TEXT,
    SUSPECT,
    UNFAMILIAR,
    UNREACHED,
    UNREADABLE,
    Predictions,
    as_written,
)
from jointgraph.labeling.output.report import render_report
from jointgraph.labeling.reading.request import ATTRIBUTE, RoundRequest
from jointgraph.labeling.round.labeler import LabelingRound, label_rows
from jointgraph.labeling.round.ranking import looks_wrong
from jointgraph.labeling.store.model_file import save_model, stored_digests
from jointgraph.tables.labels import class_key
from jointgraph.tables.spreadsheet import write_csv
from jointgraph.tables.stored import as_cell
from jointgraph.tables.table import listing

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
    _round: LabelingRound
    _rows: Predictions

    @classmethod
    def of(cls, request: RoundRequest, warnings: list[str]) -> Self:
        data, options = request.data, request.options
        warn_of_leaks(data, request.kinds)
        log.info("[1/3] Turning the columns into features")
        vectors = Path(options.vectors) if options.vectors else None
        encoder = options.encoder, options.encoder_prompt, options.encoder_revision
        settings = Settings(len(data.classes), vectors, *encoder, options.image_encoder)
        featurizer, (X, empty, unfamiliar, unreadable) = TableFeaturizer.fit(
            data.table, request.kinds, settings, data.y
        )
        if request.links and not np.ptp(X, axis=0).any():
            featurizer = TableFeaturizer([], 1.0)
            X, empty, unfamiliar, unreadable = featurizer.transform(data.table)
        elif not np.ptp(X, axis=0).any():
            raise InputError(
                f"{data.table.source}: the rows do not differ in {listing(featurizer.columns)}, "
                "so there is nothing to learn from. Add a column that tells them apart."
            )
        names = _embedded_names(request, featurizer)
        log.info(
            "[2/3] Learning the graph and the representation of %d rows × %d features", *X.shape
        )
        ranks = data.table.ranks()
        done = label_rows(
            X,
            data.y,
            options.seed or 0,
            names=names,
            empty=empty | unreadable,
            unfamiliar=unfamiliar | unreadable,
            ranks=ranks,
            links=request.links and undirected(request.links.matrix()),
            groups=request.groups,
            find=request.find,
            balanced=bool(options.balanced),
        )
        if done.held_out:
            strange = done.unfamiliar | (done.unreached & (request.links is None))
            done = replace(done, unfair=unfairness(request, featurizer, X, ranks, strange))
            done = replace(done, was_unfair=was_unfair(request))
        advice.warn(request, done)
        ids = [*request.links.ids] if request.links and done.estimator is not None else None
        profiles = featurizer.profiles(data.table, evenly(np.argsort(ranks)))
        values = _class_values(request)
        model = Model(data.classes, values, featurizer, done.labeler, options.id, ids, profiles)
        flags = {EMPTY_TEXT: empty} | ({UNREADABLE: unreadable} if options.image else {})
        rows = _predictions(data.classes, done, flags)
        checks = None
        if done.held_out and done.can_vouch:
            checks = ConfidenceCuts.of(done.held_out, rows.confidence[done.order])
        model = replace(model, checks=checks, accept=options.accept)
        if options.accept:
            rows = replace(rows, least_confidence=checks.cut(options.accept) if checks else np.inf)
        return cls(model, summary.of(request, done, rows, warnings), request, done, rows)

    @cached_property
    def predictions(self) -> "DataFrame":
        """The input with the columns of predictions.csv. Fill in labels, and pass it back."""
        request = self._request
        source = request.data.table if isinstance(request.source, Path) else request.source
        frame = self._rows.frame(source, self.model.values, bool(request.options.probabilities))
        remembered = (
            "format",
            "jointgraph",
            "options",
            "history",
            "classes",
            "by_priority",
            "table",
        )
        frame.attrs[ATTRIBUTE] = {key: self.summary[key] for key in remembered}
        if request.links and request.options.links == LINKS:  # as text, which pandas need not copy
            frame.attrs[ATTRIBUTE]["links"] = json.dumps(request.links.columns())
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
        """Write the files that `jointgraph label` writes: all of them, or none."""
        request, folder = self._request, Path(folder)
        check_outputs(folder, request.inputs, bool(request.links))
        if not request.in_review:
            check_not_in_review(folder)
        log.info("[3/3] Drawing the graph and writing the files")
        page = render_report(request, self._round, self._rows, self.summary)
        names, stored = files(bool(request.links)), stored_digests(folder / MODEL)
        if request.in_review and (last := stored[PREDICTIONS]):
            stored[PREDICTIONS] = last.removeprefix(HAS_NEW_LABELS)
        replaced = {folder / n: stored[n] for n in stored if n in names or stored[n]}
        with keeping_edited(replaced), all_or_none([folder / name for name in names]) as partials:
            new = dict(zip(names, partials, strict=True))
            self._rows.write(
                new[PREDICTIONS], request.data.table, bool(request.options.probabilities)
            )
            write_text(new[REPORT], page)
            write_json(new[SUMMARY], self.summary)
            write_next_rows(new[NEXT_ROWS], request, self._rows)
            if request.links:
                scores = self._round.link_scores(request.links.ends).tolist()
                write_csv(
                    new[LINKS], request.links.columns() | {"score": [*map(as_written, scores)]}
                )
            digests = {name: digest(new[name]) for name in new if name not in (MODEL, REPORT)}
            if request.in_review or request.label_files:
                digests[PREDICTIONS] = HAS_NEW_LABELS + digests[PREDICTIONS]
            save_model(new[MODEL], self.model, digests)
        if stored[LINKS] and not request.links:  # an earlier run's must not pass for this one's
            (folder / LINKS).unlink(missing_ok=True)

    def __repr__(self) -> str:
        return sentences.of_result(self.summary)


def _embedded_names(request: RoundRequest, featurizer: TableFeaturizer) -> Matrix | None:
    if request.name_texts is None:
        return None
    if not featurizer.texts:
        raise InputError(
            f"{request.data.table.source} has no text column to compare with the names of "
            "--classes. Name one with --text, or leave --classes out."
        )
    names = np.hstack(
        featurizer.weighed([t.embedder.transform(request.name_texts) for t in featurizer.texts])
    )
    if unknown := [n for n, row in zip(request.data.classes, names, strict=True) if not row.any()]:
        log.warning("No word is known in these classes' names: %s. Describe them", listing(unknown))
    return names


def _class_values(request: RoundRequest) -> list[Any]:
    """A data frame whose classes are numbers or booleans gets its predictions as such."""
    classes = request.data.classes
    if isinstance(request.source, Path):
        return classes
    columns = (
        cells for name, cells in request.source.items() if as_cell(name) == request.data.label
    )
    found = (value for cells in columns for value in cells.dropna().tolist())
    values = {class_key(as_cell(v)): v for v in found if isinstance(v, bool | int | float)}
    if not all(class_key(name) in values for name in classes):
        return classes
    return [values[class_key(name)] for name in classes]


def _predictions(classes: list[str], done: LabelingRound, of_cells: dict[str, Mask]) -> Predictions:
    y, labeled = done.y, done.y != UNLABELED
    probabilities = np.where(labeled[:, None], np.nan, done.probabilities.astype(float))
    suspect = np.zeros(len(y), dtype=bool)
    if held_out := done.held_out:
        # With a class's only label hidden, no model can name that class.
        checked = np.bincount(y[labeled])[held_out.labels] > 1
        rows = held_out.rows[checked]
        probabilities[rows] = held_out.probabilities[checked]
        suspect[rows] = looks_wrong(probabilities[rows], y[rows])
    flags = {
        SUSPECT: suspect,
        UNREACHED: done.unreached,
        UNFAMILIAR: done.unfamiliar,
    } | of_cells
    return Predictions(classes, done.predicted, probabilities, done.order, flags)
