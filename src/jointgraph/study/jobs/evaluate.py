"""Run classifiers on candidates, and judge them on the validation labels."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from jointgraph.arrays import UNLABELED, Graph, Labels, Matrix
from jointgraph.errors import InputError
from jointgraph.methods.candidate import Candidate
from jointgraph.study import grid
from jointgraph.study.entries import Entry, call
from jointgraph.study.grid import Point
from jointgraph.study.jobs.task import Task
from jointgraph.study.records import Record, ranked

logger = logging.getLogger(__name__)


def screen(task: Task, method: Entry, points: list[Point], classifier: Entry) -> list[Record]:
    """Classify every round of every point, until `patience` rounds bring no gain."""
    records = []
    seen: dict[str, Record] = {}
    for point in points:
        lowest, lowest_round = np.inf, 0
        for identity, candidate in task.candidates(method, point):
            name = grid.point_name(identity)
            if name not in seen:
                seen[name] = _tune(task, classifier, point, identity, candidate)
            record = replace(seen[name], point=point, trace=_trace(candidate))
            records.append(record)
            if record.val_error is None or record.val_error < lowest:
                lowest, lowest_round = record.val_error or 0.0, record.round
            elif record.round - lowest_round >= method["patience"]:
                break
    return records


def classify(
    task: Task, method: Entry, shortlist: list[dict[str, Any]], classifier: Entry
) -> list[Record]:
    """Classify the shortlisted candidates, which are made again rather than stored."""
    return [_tune(task, classifier, *found) for found in _replay(task, method, shortlist)]


def classify_features(task: Task, classifier: Entry) -> list[Record]:
    """Run a classifier that needs no graph."""
    return [_tune(task, classifier, {}, {}, Candidate(graph=None))]


def _replay(
    task: Task, method: Entry, shortlist: list[dict[str, Any]]
) -> Iterator[tuple[Point, dict[str, Any], Candidate]]:
    for point in {grid.point_name(item["point"]): item["point"] for item in shortlist}.values():
        wanted = [item["round"] for item in shortlist if item["point"] == point]
        rounds = range(1, max(wanted) + 1)
        for number, found in zip(rounds, task.candidates(method, point), strict=False):
            if number in wanted:
                yield point, *found


def _tune(
    task: Task, classifier: Entry, point: Point, identity: dict[str, Any], candidate: Candidate
) -> Record:
    """Return the record of the classifier's best grid point."""
    offered = {
        **task.offered,
        "graph": candidate.graph,
        "scores": candidate.scores,
    }
    if candidate.embedding is not None:
        offered["X"] = candidate.embedding
    settings = grid.points(classifier["grid"])
    if classifier["whole_grid"]:
        results = call(classifier, offered, classifier["grid"])
    else:
        results = (call(classifier, offered, tuned) for tuned in settings)
    best = ranked(
        Record(point, identity.get("round", 1), identity, tuned, *_judge(scores, task.validation))
        for tuned, scores in zip(settings, results, strict=True)
    )[0]
    logger.info("%s: validation error %s", grid.point_name(best.params), best.val_error)
    return best


def _judge(scores: Matrix, validation: Labels) -> tuple[float | None, float | None, Labels]:
    """Return the validation error, the Brier score, and the predictions."""
    if np.ndim(scores) != 2 or len(scores) != len(validation) or not np.isfinite(scores).all():
        raise InputError(
            f"Class scores must be finite, with a row for each of {len(validation)} points."
        )
    predictions = scores.argmax(axis=1)
    rows = np.flatnonzero(validation != UNLABELED)
    if len(rows) == 0:
        return None, None, predictions
    truth = np.eye(scores.shape[1])[validation[rows]]
    brier = np.sum((scores[rows] - truth) ** 2) / len(rows)
    # Rounded, so that the last bits of a solver decide no selection.
    return (
        float(np.mean(predictions[rows] != validation[rows])),
        round(float(brier), 5),
        predictions,
    )


def _trace(candidate: Candidate) -> dict[str, float]:
    W: Graph = candidate.graph
    edges = W.nnz if sparse.issparse(W) else np.count_nonzero(W)
    return {"degree": edges / W.shape[0], **{k: float(v) for k, v in candidate.trace.items()}}
