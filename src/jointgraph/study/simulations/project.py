"""A labeling project whose true classes play the person who labels.

It goes through the record, the queue and the checks, as `jointgraph label` does.
"""

from collections.abc import Iterator
from copy import copy, deepcopy
from dataclasses import replace
from typing import Any, Self

import numpy as np
from sklearn.cluster import KMeans

from jointgraph.arrays import UNLABELED, Indices, Labels, Matrix
from jointgraph.labeling.reading.more_files import merge_label_files
from jointgraph.labeling.reading.options import Options
from jointgraph.labeling.reading.request import request_of
from jointgraph.labeling.reading.target import FRAME, Target
from jointgraph.labeling.result import Result
from jointgraph.tables.own_columns import ROW_KEY
from jointgraph.tables.table import Table

GROUP_ROWS = 25


def as_table(X: Matrix) -> Table:
    vectors = [f"[{' '.join(f'{value:.4g}' for value in row)}]" for row in X.tolist()]
    return Table("simulated", {"x": vectors}, [*range(len(X))], "row")


class SimulatedProject:
    def __init__(self, table: Table, truth: Labels, start: Indices, **options: Any) -> None:
        """The rows `start` come with their labels."""
        self.truth, self.options = truth, Options.of(label="label", **options)
        labels = np.where(np.isin(np.arange(len(truth)), start), truth.astype(str), "").tolist()
        table = replace(table, columns=table.columns | {"label": labels})
        self.record = Target().with_table(table, FRAME, self.options, must_fit=False)
        self.n_start = len(start)
        self._fit()

    def fork(self, **options: Any) -> Self:
        """Return a project that goes on apart from this one, and with these options too."""
        other = copy(self)
        other.record, other.options = deepcopy(self.record), replace(self.options, **options)
        return other._fit() if options else other

    def label(self, rows: Indices) -> Self:
        """Merge a file with these rows' labels, and fit again."""
        keys = self.record.rows.keys
        given = {ROW_KEY: [keys[row] for row in rows], "label": self.truth[rows].astype(str)}
        merge_label_files(self.record, replace(self.options, labels=[given]))
        return self._fit()

    def follow_queue(self, until: int) -> Self:
        return self.label(self.rows.review_order[: until - self.summary["labels"]])

    def _fit(self) -> Self:
        labels = {*self.record.labels("label").values()}  # a search needs one of its class
        options = replace(
            self.options, find=self.options.find if self.options.find in labels else None
        )
        result = Result.of(request_of(self.record, options), [])
        self.summary, (self.model, self.figures, self.rows) = result.summary, result._fit
        self.classes = np.array(self.model.classes, int)
        self.is_open = self.figures.is_open
        return self

    @property
    def predicted(self) -> Labels:
        """While there is one class, it is every row's."""
        return self.classes[np.where(self.rows.labels == UNLABELED, 0, self.rows.labels)]

    def graded(self) -> dict[str, Any]:
        """Return the error, and how the stated accuracy and totals compare with the truth."""
        summary, right = self.summary, (self.predicted == self.truth)[self.is_open].mean()
        low, high = summary["interval"] or (None, None)
        record = {
            "labels": summary["labels"],
            "error": 1 - right,
            "reported": summary["accuracy"],
            "low": low,
            "high": high,
            "held_out": summary["held_out"] and summary["held_out"]["accuracy"],
            "given": summary["labels"] - self.n_start,
            "unfair": int(bool(summary["unfair"])),
            "stated": int(low is not None),
        }
        if low is None or high is None:
            return record
        whole, counted = (
            np.sum(c[:, None] == self.classes, 0) for c in (self.truth, self.predicted)
        )
        total, least, most = np.transpose(
            [[c["total"], *c["total_interval"]] for c in summary["classes"]]
        )
        return record | {
            "holds": int(low <= right <= high),
            "width": high - low,
            "gap": abs(summary["accuracy"] - right),
            "totals_hold": np.mean((least <= whole) & (whole <= most)),
            "totals_width": np.mean((most - least) / whole),
            "totals_gap": np.mean(abs(total - whole) / whole),
            "counting_gap": np.mean(abs(counted - whole) / whole),
        }


def unfair_starts(
    X: Matrix, truth: Labels, count: int, seed: int
) -> Iterator[tuple[str, SimulatedProject]]:
    """Label a stretch of the table when it is sorted by class, and the top when by like rows."""
    rng, table = np.random.default_rng(seed), as_table(X)
    clusters = KMeans(1 + len(X) // GROUP_ROWS, n_init=1, max_iter=5, random_state=seed)
    for name, keys in ("sorted", truth), ("grouped", clusters.fit_predict(X)):
        order = np.argsort(rng.permutation(keys.max() + 1)[keys], kind="stable")
        # The stretch ends past the first class, or no second one would have a label.
        first = np.clip(np.sum(keys == keys[order[0]]) - 3 * count // 4, 0, len(X) - count)
        start = first * (name == "sorted") + np.arange(count)
        yield name, SimulatedProject(table.of_rows(order), truth[order], start, seed=seed)
