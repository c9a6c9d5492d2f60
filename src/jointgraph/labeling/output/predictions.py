"""What is known of each row, and the columns that say it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from jointgraph.arrays import UNLABELED, Indices, Labels, Mask, Matrix, Vector
from jointgraph.labeling.estimates.audit import Estimate
from jointgraph.project.draws import AUDIT, Queue
from jointgraph.tables.own_columns import (
    ACCEPTED,
    PROBABILITY,
    REASON,
    ROW_KEY,
    RUNNER_UP,
    kept_names,
    with_own_columns,
)
from jointgraph.tables.table import Table

if TYPE_CHECKING:
    from pandas import DataFrame

SUSPECT, UNREACHED, EMPTY_TEXT = "suspect label", "unreached", "empty text"
UNFAMILIAR, UNREADABLE = "unfamiliar", "unreadable picture"
_WITH_GAPS = {"review_priority": "Int64", ACCEPTED: "boolean"}


def as_written(value: Any) -> str:
    if isinstance(value, float):
        return "" if math.isnan(value) else f"{value:.4f}"
    return "" if value is None else str(value)


@dataclass(frozen=True)
class Predictions:
    classes: list[str]
    labels: Labels
    """`UNLABELED` where there is neither a label nor a model."""
    probabilities: Matrix
    """A labeled row's are held out, or NaN if it was not checked."""
    review_order: Indices
    """The unlabeled rows, the most worth labeling first."""
    flags: dict[str, Mask]
    least_confidence: float | None = None
    """Of an accepted row. None if no one asked which rows are."""
    queue: Queue | None = None
    """The `review_order` of a project's rows, as the record has it."""
    expected: Estimate | str = ""
    """The accuracy of new rows, or why it is not known."""

    @cached_property
    def reasons(self) -> list[str]:
        """Why each row is asked for, or ""."""
        reasons = np.full(len(self.labels), "", object)
        if self.queue:
            reasons[self.review_order] = np.where(self.queue.chances, AUDIT, self.queue.reason)
        return reasons.tolist()

    @cached_property
    def accepted(self) -> Mask:
        """The unlabeled rows that can go unchecked. Held-out labels say nothing of flagged ones."""
        is_open = np.zeros(len(self.labels), dtype=bool)
        is_open[self.review_order] = True
        return is_open & ~self.is_flagged & (self.confidence >= (self.least_confidence or np.inf))

    @cached_property
    def is_flagged(self) -> Mask:
        return np.logical_or.reduce([*self.flags.values()])

    @cached_property
    def confidence(self) -> Vector:
        if not self.classes:
            return np.full(len(self.labels), np.nan)
        return self.probabilities[np.arange(len(self.labels)), self.labels]

    @cached_property
    def runner_up(self) -> Labels:
        if not self.classes:
            return self.labels
        best = np.where(self.has, -1, self.probabilities).argmax(axis=1)
        return np.where(np.isnan(self.confidence), UNLABELED, best)

    @cached_property
    def has(self) -> Mask:
        """Rows × classes."""
        return self.labels[:, None] == np.arange(len(self.classes))

    @property
    def leading(self) -> Labels:
        """One class a row, to colour it by."""
        return self.labels

    @cached_property
    def names(self) -> list[str]:
        """Each row's label or prediction, or ""."""
        return self.named(self.labels)

    def named(self, labels: Labels) -> list[str]:
        return np.array([*self.classes, ""], object)[labels].tolist()  # UNLABELED is -1

    def _values(self, labels: Labels, values: Sequence[Any] | None) -> list[Any]:
        """`values` are a data frame's."""
        named = [*(values or self.classes), None]
        return [named[label] for label in labels]

    @property
    def suspects(self) -> Indices:
        """The rows whose labels look wrong, the clearest first."""
        rows = np.flatnonzero(self.flags[SUSPECT])
        return rows[np.argsort(self.confidence[rows])]

    def flags_of(self, row: int) -> str:
        return "; ".join(flag for flag, rows in self.flags.items() if rows[row])

    def cells(
        self, table: Table, probabilities: bool, keys: Sequence[str] = ()
    ) -> dict[str, list[str]]:
        """Return the columns of predictions.csv."""
        own = self._columns(None, probabilities, keys)
        return with_own_columns(table, {name: [*map(as_written, own[name])] for name in own})

    def frame(
        self,
        source: "Table | DataFrame",
        values: Sequence[Any],
        probabilities: bool,
        keys: Sequence[str] = (),
    ) -> "DataFrame":
        """Return the source with our columns. `values` stand for the classes."""
        import pandas as pd

        own: dict[str, Any] = self._columns(values, probabilities, keys)
        for name in own.keys() & _WITH_GAPS:
            own[name] = pd.array(own[name], _WITH_GAPS[name])
        if isinstance(source, Table):
            return pd.DataFrame(with_own_columns(source, own))
        names = kept_names(
            source.columns, has_keys=bool(keys) and [*source.get(ROW_KEY, ())][:1] == keys[:1]
        )
        kept = source[[*names]].set_axis([*names.values()], axis=1)
        return pd.concat([kept, pd.DataFrame(own, index=source.index)], axis=1)

    def _columns(
        self, values: Sequence[Any] | None, probabilities: bool, keys: Sequence[str]
    ) -> dict[str, list[Any]]:
        ranks = {row: rank for rank, row in enumerate(self.review_order.tolist(), 1)}
        rows = range(len(self.labels))
        columns = {
            "predicted_label": self._values(self.labels, values),
            "confidence": self.confidence.tolist(),
            "review_priority": [ranks.get(row) for row in rows],
            "flag": [self.flags_of(row) if has else "" for row, has in enumerate(self.is_flagged)],
            RUNNER_UP: self._values(self.runner_up, values),
        }
        if probabilities:
            for name, column in zip(self.classes, self.probabilities.T, strict=True):
                columns[PROBABILITY + name] = column.tolist()
        if self.least_confidence is not None:
            columns[ACCEPTED] = [bool(self.accepted[r]) if r in ranks else None for r in rows]
        return columns | ({ROW_KEY: [*keys], REASON: self.reasons} if keys else {})
