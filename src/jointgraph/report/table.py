"""A table before it takes a format."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from jointgraph.report.results import classifier_name, split_name

ROW_HEADINGS = {
    "dataset": "Data",
    "features": "Features",
    "split": "Split",
    "classifier": "Classifier",
}


@dataclass(frozen=True)
class Cell:
    text: str
    bold: bool = False
    dagger: bool = False


@dataclass(frozen=True)
class Table:
    header: list[str]
    rows: list[list[Cell]]
    text_columns: int
    """How many columns, from the left, hold words."""
    data: pd.DataFrame
    """The same content as plain numbers, for the CSV file."""


def naming_columns(frame: pd.DataFrame) -> list[str]:
    """Return the columns that tell a table's rows apart, and always the data set and split."""
    return [
        key
        for key in ROW_HEADINGS
        if key in ("dataset", "split") or (key in frame and frame[key].nunique() > 1)
    ]


def row_names(row: Any, columns: list[str]) -> list[Cell]:
    shown = {"split": split_name, "classifier": classifier_name}
    return [Cell(shown.get(column, str)(row[column])) for column in columns]
