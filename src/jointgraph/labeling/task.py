"""Label a table: featurise, fit, compare, calibrate, and judge each row."""

import logging
import warnings
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from jointgraph.arrays import UNLABELED, Labels, Matrix
from jointgraph.errors import InputError
from jointgraph.estimator.classifier import JointGraphClassifier
from jointgraph.features.column_kinds import ColumnKinds
from jointgraph.features.table_features import Features, TableFeaturizer
from jointgraph.labeling.baselines import Folds
from jointgraph.labeling.calibration import Confidence
from jointgraph.labeling.comparison import Comparison, compare
from jointgraph.labeling.leaks import warn_of_leaks
from jointgraph.labeling.model import Blend, Model
from jointgraph.labeling.predictions import EMPTY_TEXT, SUSPECT, UNREACHED, Predictions
from jointgraph.labeling.review import labeling_order, looks_wrong
from jointgraph.tables.labels import LabeledTable
from jointgraph.tables.table import listing

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Result:
    data: LabeledTable
    kinds: ColumnKinds
    graph: JointGraphClassifier
    comparison: Comparison | None
    """None if there are too few labels to hold any out."""
    model: Model
    predictions: Predictions


def label_table(
    data: LabeledTable,
    kinds: ColumnKinds,
    vectors: Path | None = None,
    encoder: str | None = None,
    seed: int = 0,
    prompt: str | None = None,
    revision: str | None = None,
) -> Result:
    warn_of_leaks(data, kinds)
    log.info("[1/4] Turning the columns into features")
    featurizer, features = TableFeaturizer.fit(
        data.table,
        kinds,
        vectors,
        encoder,
        n_classes=len(data.classes),
        prompt=prompt,
        revision=revision,
    )
    if not np.ptp(features.matrix, axis=0).any():
        raise InputError(
            f"{data.table.source}: the rows do not differ in {listing(featurizer.columns)}, "
            "so there is nothing to learn from. Add a column that tells them apart."
        )
    return label_features(data, kinds, featurizer, features, seed)


def label_features(
    data: LabeledTable,
    kinds: ColumnKinds,
    featurizer: TableFeaturizer,
    features: Features,
    seed: int,
) -> Result:
    X = features.matrix
    log.info("[2/4] Learning the graph and the representation of %d rows × %d features", *X.shape)
    graph = _fit_graph(X, data, seed)
    log.info("[3/4] Comparing with simpler models on held-out labels")
    comparison = _compare(X, data, graph)
    blend = comparison.blend if comparison else Blend({"graph": 1.0})
    model = Model(
        data.classes,
        featurizer,
        graph if "graph" in blend.powers else None,
        comparison.logistic if comparison and "logistic" in blend.powers else None,
        blend,
        Confidence.fit(comparison.probabilities, comparison.folds.truth)
        if comparison
        else Confidence.unchecked(len(data.classes)),
    )
    predictions = _judge_rows(data.y, features, graph, model, comparison)
    return Result(data, kinds, graph, comparison, model, predictions)


def _fit_graph(X: Matrix, data: LabeledTable, seed: int) -> JointGraphClassifier:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "No label reaches")  # said below, in terms of the table
        graph = JointGraphClassifier(unlabeled=UNLABELED, random_state=seed).fit(X, data.y)
    if graph.unreached_.any():
        log.warning(
            "No label reaches %d of %d rows through the graph; the first is in %s. They are "
            "flagged unreached and their labels are guesses: label a few of them",
            graph.unreached_.sum(),
            len(X),
            data.table.where(int(graph.unreached_.argmax())),
        )
    return graph


def _compare(X: Matrix, data: LabeledTable, graph: JointGraphClassifier) -> Comparison | None:
    held_out = graph.held_out_
    if held_out is None:
        log.warning(
            "There are too few labels to hold any out: the accuracy is unknown and `confidence` "
            "is not calibrated. Label at least five rows of each class"
        )
        return None
    counts = np.bincount(data.y[data.y != UNLABELED])
    if single := [name for name, count in zip(data.classes, counts, strict=True) if count == 1]:
        log.warning(
            "Classes with one labeled row count as errors in the accuracy: %s", listing(single)
        )
    if len(held_out.rows) < counts.sum():
        log.warning(
            "A sample of %d of the %d labels is held out; only those are checked for errors",
            len(held_out.rows),
            counts.sum(),
        )
    folds = Folds(data.y, held_out.rows, held_out.folds)
    return compare(X, folds, held_out.probabilities)


def _judge_rows(
    y: Labels,
    features: Features,
    graph: JointGraphClassifier,
    model: Model,
    comparison: Comparison | None,
) -> Predictions:
    unlabeled = y == UNLABELED
    probabilities = model.probabilities(features.matrix, graph.label_distributions_)
    confidence = np.where(unlabeled, model.confidence(probabilities), np.nan)
    # Held-out labels say nothing of rows that are unlike every labeled row.
    confidence[graph.unreached_] = np.minimum(confidence[graph.unreached_], 1 / len(model.classes))

    suspect = np.zeros(len(y), dtype=bool)
    if comparison:
        # With a class's only label hidden, no model can name that class.
        checked = np.bincount(y[~unlabeled])[comparison.folds.truth] > 1
        rows, held_out = comparison.folds.rows[checked], comparison.probabilities[checked]
        confidence[rows] = model.confidence.in_classes(held_out, y[rows])
        suspect[rows] = looks_wrong(held_out, model.confidence(held_out), y[rows])
    # There is nothing to read in an empty text, so labeling one teaches little.
    doubt = np.where(features.empty_text, 0, 1 - confidence)
    return Predictions(
        np.where(unlabeled, probabilities.argmax(axis=1), y),
        confidence,
        labeling_order(graph.graph_, doubt, unlabeled, features.matrix),
        {SUSPECT: suspect, UNREACHED: graph.unreached_, EMPTY_TEXT: features.empty_text},
    )
