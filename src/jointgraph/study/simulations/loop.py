"""The labeling loop on data whose classes are known, which play the person who labels."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from jointgraph.arrays import UNLABELED, Indices, Labels, Matrix
from jointgraph.errors import InputError
from jointgraph.labeling.estimates.audit import Estimate
from jointgraph.labeling.new_rows import NewRows
from jointgraph.labeling.reading.options import Options
from jointgraph.study.simulations.project import SimulatedProject, as_table, unfair_starts
from jointgraph.tables.table import Table

ROWS_PER_CLASS = 40
"""The sample is no smaller, if the data has as many."""
SET_ASIDE = 0.2
FIRST_LABELS = 2
"""For each class, in round 0."""


def simulate(
    X: Matrix, truth: Labels, seed: int, *, rows: int, batch: int, rounds: int
) -> Iterator[dict[str, Any]]:
    """Yield a record for each strategy and round, on a sample of `rows` rows.

    Round 0 stands alone. Each later round adds `batch` labels, or as many as round 0 has if that
    is more. The strategy "uncertainty" has no model at first, and starts from the random rows.
    "sorted" and "grouped" start from two unfair batches, and follow the queue for two at a time.
    """
    rng = np.random.default_rng(seed)
    known = np.flatnonzero(truth != UNLABELED)
    n_classes = len(np.unique(truth[known]))
    sample = rng.permutation(known)[: max(rows, ROWS_PER_CLASS * n_classes)]
    new, pool = np.split(sample, [round(SET_ASIDE * len(sample))])
    first = FIRST_LABELS * n_classes
    batch = max(batch, first)
    if rounds * batch >= len(pool):
        raise InputError(
            f"{rounds} rounds of {batch} labels would use up all {len(pool)} rows. "
            "Lower `batch` or `rounds` under `loop`."
        )
    new_rows, shuffled = as_table(X[new]), np.arange(len(pool))
    started = partial(SimulatedProject, as_table(X[pool]), truth[pool], seed=seed)

    def graded(strategy: str, number: int, project: SimulatedProject) -> dict[str, Any]:
        found = project.graded() | _of_new_rows(project, new_rows, truth[new])
        front = {name: found[name] for name in ("labels", "error", "new_error")}
        return {"strategy": strategy, "round": number} | front | found

    empty, at_random = started(shuffled[:0]), started(shuffled[:batch])
    yield graded("priority", 0, empty.fork().follow_queue(first))
    yield graded("random", 0, started(shuffled[-first:]))
    starts = {
        "priority": empty.follow_queue(batch),
        "random": at_random.fork(),
        "uncertainty": at_random,
    }
    for strategy, project in starts.items():
        for number in range(1, rounds + 1):
            if number > 1:
                project.label(_order(strategy, project)[:batch])
            yield graded(strategy, number, project)
    for strategy, project in unfair_starts(X[pool], truth[pool], 2 * batch, seed):
        yield graded(strategy, 2, project)
        for number in range(4, rounds + 1, 2):
            yield graded(strategy, number, project.follow_queue(number * batch))


def _order(strategy: str, project: SimulatedProject) -> Indices:
    unlabeled = np.flatnonzero(project.is_open)  # the pool is shuffled
    if strategy == "uncertainty":
        return unlabeled[np.argsort(project.rows.confidence[unlabeled], kind="stable")]
    return project.rows.review_order if strategy == "priority" else unlabeled


def _of_new_rows(project: SimulatedProject, rows: Table, truth: Labels) -> dict[str, Any]:
    if not project.model.labeler:
        return {"new_error": np.mean(truth != project.classes[0])}
    found = NewRows(project.model, Options.of()).all_of(rows)
    right = np.mean(project.classes[found.labels] == truth)
    if not isinstance(expected := found.expected, Estimate):
        return {"new_error": 1 - right}
    holds = int(expected.low <= right <= expected.high)
    return {"new_error": 1 - right, "new_holds": holds, "new_width": expected.high - expected.low}
