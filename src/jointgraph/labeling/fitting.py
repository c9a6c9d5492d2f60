"""Fit one round: from a table as it was read to a model and each row's prediction."""

import logging
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from jointgraph.arrays import UNLABELED, Indices, Mask, Matrix, is_labeled
from jointgraph.errors import InputError
from jointgraph.features.blocks.block import Settings
from jointgraph.features.profiles import evenly
from jointgraph.features.table_features import TableFeaturizer
from jointgraph.graphs.duplicates import Merged
from jointgraph.graphs.given import undirected
from jointgraph.labeling.estimates import advice
from jointgraph.labeling.estimates.fairness import FairnessCheck
from jointgraph.labeling.estimates.figures import Figures
from jointgraph.labeling.estimates.leaks import warn_of_leaks
from jointgraph.labeling.estimates.tag_figures import TagFigures
from jointgraph.labeling.model import Model
from jointgraph.labeling.output.predictions import (
    EMPTY_TEXT,
    SUSPECT,
    UNFAMILIAR,
    UNREACHED,
    UNREADABLE,
    Predictions,
)
from jointgraph.labeling.output.tag_predictions import kind_of_predictions
from jointgraph.labeling.reading.request import RoundRequest
from jointgraph.labeling.reading.room import require_room
from jointgraph.labeling.round.audit_rows import queue_of
from jointgraph.labeling.round.labeling_round import LabelingRound, label_rows
from jointgraph.labeling.round.ranking import looks_wrong, tags_look_wrong
from jointgraph.labeling.tuning.training import Training
from jointgraph.labeling.tuning.tuned import require_untrained
from jointgraph.methods.committee.folds import kin_of
from jointgraph.methods.committee.held_out import HeldOut
from jointgraph.tables.label_cells import class_key
from jointgraph.tables.stored import as_cell
from jointgraph.tables.table import listing

log = logging.getLogger(__name__)


class RoundFit(NamedTuple):
    model: Model
    figures: Figures
    rows: Predictions


def fit_round(request: RoundRequest) -> RoundFit:
    data, options = request.data, request.options
    require_room(request)
    warn_of_leaks(data, request.kinds)
    log.info("[1/3] Turning the columns into features")
    vectors = Path(options.vectors) if options.vectors else None
    encoder = options.encoder, options.encoder_prompt, options.encoder_revision
    settings = Settings(len(data.classes), vectors, *encoder, options.image_encoder)
    featurizer, (X, empty, unfamiliar, unreadable) = TableFeaturizer.fit(
        data.table, request.kinds, settings, data.y, has_tags=bool(data.syntax)
    )
    if request.links and not np.ptp(X, axis=0).any():
        featurizer = TableFeaturizer([], 1.0)
        X, empty, unfamiliar, unreadable = featurizer.transform(data.table)
    elif not np.ptp(X, axis=0).any():
        raise InputError(
            f"{data.table.source}: the rows do not differ in {listing(featurizer.columns)}, "
            "so there is nothing to learn from. Add a column that tells them apart."
        )
    names, tuned = _embedded_names(request, featurizer), None
    if options.encoder:
        require_untrained(options.encoder, data.table, featurizer.text_columns, data.y)

    def tuned_evidence(held_out: HeldOut) -> Matrix | None:
        nonlocal tuned
        training = Training.of(featurizer, data, held_out, options.seed or 0)
        tuned = request.tuner(training) if training.is_possible else None
        if tuned is None:
            return None
        return tuned.unseen(data.table, data.y, kin_of(X, is_labeled(data.y), request.groups))

    log.info("[2/3] Learning the graph and the representation of %d rows × %d features", *X.shape)
    done = label_rows(
        X,
        data.y,
        options.seed or 0,
        names=names,
        empty=empty | unreadable,
        unfamiliar=unfamiliar | unreadable,
        ranks=request.data.table.ranks,
        links=request.links and undirected(request.links.matrix()),
        groups=request.groups,
        find=request.find,
        balanced=bool(options.balanced),
        audited=request.audited,
        reweigh=featurizer.reweigh,
        tuned=tuned_evidence if options.tune and featurizer.texts else None,
        hints=request.hints,
        n_classes=len(data.classes),
        tags=data.tags,
    )
    if options.tune and not (tuned or request.tuner.is_pending):
        log.warning(
            "The encoder is not tuned yet. That takes ten labels, and different texts in each class"
        )
    points = np.arange(len(X)) if request.links else Merged.of(X).point
    figures = (TagFigures if data.syntax else Figures)(
        request, done, FairnessCheck(request, done, featurizer, X)(), points
    )
    advice.warn(figures)
    ids = [*request.links.ids] if request.links and done.estimator is not None else None
    profiles = featurizer.profiles(data.table, evenly(np.argsort(request.data.table.ranks)))
    values, outlook = _class_values(request), figures.outlook
    model = Model(data.classes, values, featurizer, done.labeler, options.id, ids, profiles)
    model = replace(
        model,
        checks=figures.cuts_for_new_rows,
        accept=options.accept,
        outlook=outlook,
        tuned=tuned,
        sources=request.sources,
        separator=data.syntax.separator if data.syntax else None,
    )
    flags = {EMPTY_TEXT: empty} | ({UNREADABLE: unreadable} if options.image else {})
    order, queue = queue_of(request, done)
    rows = replace(_predictions(request, done, flags, order), queue=queue)
    if options.accept:
        cut = figures.cuts.cut(options.accept) if figures.cuts else np.inf
        rows = replace(rows, least_confidence=cut)
    return RoundFit(model, figures, rows)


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
    if request.frame is None or request.data.syntax:
        return classes
    names = *request.kinds.hints, request.data.label
    columns = (
        cells for each in names for name, cells in request.frame.items() if as_cell(name) == each
    )
    found = (value for cells in columns for value in cells.dropna().tolist())
    values = {class_key(as_cell(v)): v for v in found if isinstance(v, bool | int | float)}
    if not all(class_key(name) in values for name in classes):
        return classes
    return [values[class_key(name)] for name in classes]


def _predictions(
    request: RoundRequest, done: LabelingRound, of_cells: dict[str, Mask], order: Indices
) -> Predictions:
    y, tags, labeled = done.y, done.tags, done.y != UNLABELED
    probabilities = np.where(labeled[:, None], np.nan, done.probabilities.astype(float))
    suspect = np.zeros(len(y), dtype=bool)
    if held_out := done.held_out:
        # With a class's only label hidden, no model can name that class.
        is_alone = request.data.counts < 2
        checked = ~(
            is_alone[held_out.labels] if tags is None else held_out.labels[:, is_alone].any(1)
        )
        rows = held_out.rows[checked]
        probabilities[rows] = held_out.probabilities[checked]
        suspect[rows] = (looks_wrong if tags is None else tags_look_wrong)(
            probabilities[rows], held_out.labels[checked]
        )
    flags = {
        SUSPECT: suspect & ~request.confirmed,
        UNREACHED: done.unreached,
        UNFAMILIAR: done.unfamiliar,
    } | of_cells
    kind = kind_of_predictions(request.data.syntax, done.labeler)
    return kind(request.data.classes, done.predicted, probabilities, order, flags)
