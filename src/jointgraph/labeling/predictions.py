"""What is known of each row, and the columns that say it."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from jointgraph.arrays import Indices, Labels, Mask, Vector
from jointgraph.tables.own_columns import with_own_columns
from jointgraph.tables.spreadsheet import write_csv
from jointgraph.tables.table import Table

SUSPECT, UNREACHED, EMPTY_TEXT = "suspect label", "unreached", "empty text"


@dataclass(frozen=True)
class Predictions:
    labels: Labels
    confidence: Vector
    """NaN for a given label that was not checked."""
    review_order: Indices
    """The unlabeled rows, the most worth labeling first."""
    flags: dict[str, Mask]

    def flags_of(self, row: int) -> str:
        return "; ".join(flag for flag, rows in self.flags.items() if rows[row])

    def write(self, path: Path, table: Table, classes: list[str]) -> None:
        ranks = np.zeros(len(table), dtype=int)
        ranks[self.review_order] = 1 + np.arange(len(self.review_order))
        columns = with_own_columns(
            table,
            [classes[label] for label in self.labels],
            ["" if np.isnan(value) else f"{value:.4f}" for value in self.confidence],
            [str(rank or "") for rank in ranks],
            [self.flags_of(row) for row in range(len(table))],
        )
        write_csv(path, columns)
