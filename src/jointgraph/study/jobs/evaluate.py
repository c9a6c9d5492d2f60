"""Run classifiers on candidates, and judge them on the validation labels."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse

from jointgraph.arrays import UNLABELED, Labels, Matrix, Tags
from jointgraph.methods.candidate import Candidate
from jointgraph.methods.checking import checked_rows
from jointgraph.methods.tags.scores import TagScores
from jointgraph.study import grid, roc, tags
from jointgraph.study.entries import Entry, load, settings, working_mb, working_seconds
from jointgraph.study.grid import Point
from jointgraph.study.jobs.task import Task, blaming, building_seconds
from jointgraph.study.records import Record, ranked

logger = logging.getLogger(__name__)

LARGEST_KEPT_DEGREE = 100
"""A graph with more edges than that beyond the given ones is not kept, but made again to score."""
TIE = 1e-6
"""Scores this near a row's best are tied, and the first class wins, whatever a solver rounds."""


def screen(task: Task, method: Entry, points: list[Point], classifier: Entry) -> Iterator[Record]:
    """Classify every round of every point, until `patience` rounds bring no gain."""
    seen: dict[str, Record] = {}
    for point in points:
        lowest, lowest_round = np.inf, 0
        for identity, candidate in task.candidates(method, point):
            if (name := grid.point_name(identity)) not in seen:
                seen[name] = ranked(_tuned(task, method, classifier, identity, candidate))[0]
            record = _of(task, seen[name], method, point, candidate)
            yield replace(record, trace=_trace(candidate), seconds=building_seconds(method, point))
            if record.risk is None or record.risk < lowest:
                lowest, lowest_round = record.risk or 0.0, record.round
            elif record.round - lowest_round >= method["patience"]:
                break


def classify(
    task: Task, method: Entry, shortlist: list[dict[str, Any]], classifier: Entry
) -> Iterator[Record]:
    """Classify the shortlisted candidates, at each point of the classifier's grid."""
    points = {grid.point_name(item["point"]): item["point"] for item in shortlist}
    for point in points.values():
        rounds = [item["round"] for item in shortlist if item["point"] == point]
        started = working_seconds()
        for identity, candidate in task.rounds(method, point, rounds):
            remaking = working_seconds() - started
            for record in _tuned(task, method, classifier, identity, candidate):
                record = _of(task, record, method, point, candidate)
                yield replace(record, remaking_seconds=remaking)
                remaking = 0
            started = working_seconds()


def classify_features(task: Task, classifier: Entry) -> Iterator[Record]:
    """Run a classifier that needs no graph. Each point of its grid is a candidate."""
    return _classified(task, classifier, {}, Candidate(graph=None))


def collect(records: Iterable[Record]) -> list[Record]:
    """Measure the records, and keep the graphs of the best one and of round 1's best alone."""
    done: list[Record] = []
    started, held = working_seconds(), working_mb()
    for record in records:
        seconds = record.seconds + working_seconds() - started
        done.append(replace(record, seconds=seconds, peak_mb=working_mb() - held))
        first = [r for r in done if r.round == 1]
        best = {id(ranked(group)[0]) for group in (done, first) if group}
        done = [r if r.graph is None or id(r) in best else replace(r, graph=None) for r in done]
        started = working_seconds()
    return done


def _of(task: Task, record: Record, method: Entry, point: Point, candidate: Candidate) -> Record:
    """Add the grid point, edge scores, and the graph if it is small and no other file holds it."""
    W, given = candidate.graph, task.inputs.graph
    if given is not None and candidate.edge_scores is not None:
        beliefs = roc.at_edges(candidate.edge_scores, given).astype(np.float32)
        record = replace(record, edge_scores=beliefs)
    free = 0 if given is None else given.nnz
    small = sparse.issparse(W) and W.nnz - free <= LARGEST_KEPT_DEGREE * W.shape[0]
    kept = W.copy() if small and not method["graphs"] else None
    return replace(record, point=point, has_graph=W is not None, graph=kept)


def _tuned(
    task: Task, method: Entry, classifier: Entry, identity: Point, candidate: Candidate
) -> Iterator[Record]:
    """Yield a record for each point of the classifier's grid."""
    with blaming(f"on the method {method['name']}", identity):
        for record in _classified(task, classifier, identity, candidate):
            logger.info("%s: validation error %s", grid.point_name(record.params), record.val_error)
            yield record


def _classified(
    task: Task, classifier: Entry, identity: Point, candidate: Candidate
) -> Iterator[Record]:
    X = task.inputs.X if candidate.embedding is None else candidate.embedding
    inputs = replace(task.inputs, X=X, graph=candidate.graph)
    points, whole_grid = classifier["points"], classifier["whole_grid"]

    def run(point: Point) -> Any:
        function, arguments = load(classifier["function"]), settings(classifier, point)
        return inputs.call(function, arguments, scores=candidate.scores)

    with blaming(f"classifier {classifier['name']}", {}):
        results = map(run, points) if whole_grid is None else run(whole_grid)
        for tuned, scores in zip(points, results, strict=True):
            record = partial(Record, {}, identity.get("round", 1), identity, tuned)
            if task.sets is not None:
                scores = _tag_scores(scores, task, task.sets)
                kept = scores.probabilities.astype(np.float32)
                yield record(*tags.judged(scores, task.validation), margins=kept)
                continue
            scores = checked_rows("Class scores", scores, len(X), int(inputs.y.max()) + 1)
            margins, by_auc = roc.margins(scores), classifier.get("measure") == "roc_auc"
            auc = roc.class_auc(margins, inputs.validation) if by_auc else None
            yield record(*_judge(scores, inputs.validation), margins=margins, val_roc_auc=auc)


def _tag_scores(scores: Any, task: Task, sets: Tags) -> TagScores:
    n = len(task.inputs.X)
    if isinstance(scores, TagScores):
        parts = (checked_rows("Tag scores", each, n, sets.shape[1]) for each in scores)
        return TagScores(next(parts), next(parts) == 1)
    scores = checked_rows("Class scores", scores, n, len(sets))
    return TagScores(scores @ sets, sets[_best(scores)] == 1)


def _best(scores: Matrix) -> Labels:
    best = scores.max(axis=1, keepdims=True)
    return np.argmax(scores >= best - TIE * np.abs(best), axis=1)


def _judge(scores: Matrix, validation: Labels) -> tuple[float | None, float | None, Labels]:
    """Return the validation error, the Brier score, and the predictions."""
    predictions, rows = _best(scores), np.flatnonzero(validation != UNLABELED)
    if len(rows) == 0:
        return None, None, predictions
    truth = np.eye(scores.shape[1])[validation[rows]]
    brier = np.sum((scores[rows] - truth) ** 2) / len(rows)
    error = float(np.mean(predictions[rows] != validation[rows]))
    # Rounded, so that the last bits of a solver decide no selection.
    return error, round(float(brier), 5), predictions


def _trace(candidate: Candidate) -> dict[str, float]:
    trace = {name: float(value) for name, value in candidate.trace.items()}
    if (W := candidate.graph) is None:
        return trace
    return {"degree": (W.nnz if sparse.issparse(W) else np.count_nonzero(W)) / W.shape[0], **trace}
