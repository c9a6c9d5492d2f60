"""A table before it takes a format."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import pandas as pd

from jointgraph.report.results import LEVEL, Results, classifier_name, split_name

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
    double_dagger: bool = False

    @property
    def marks(self) -> str:
        return "†" * self.dagger + "‡" * self.double_dagger


@dataclass(frozen=True)
class ResultTable:
    header: list[str]
    rows: list[list[Cell]]
    text_columns: int
    """How many columns, from the left, hold words."""
    data: pd.DataFrame
    """The same content as plain numbers, for the CSV file."""
    note: str = ""
    """The end of the caption, which depends on the study."""


def naming_columns(frame: pd.DataFrame) -> list[str]:
    """Return the columns that tell a table's rows apart, and always the data set and split."""
    return [
        key
        for key in ROW_HEADINGS
        if key in ("dataset", "split") or (key in frame and frame[key].nunique() > 1)
    ]


def marks_note(results: Results, shown: pd.DataFrame) -> str:
    """Explain the marks that the rows of `results.marks` in `shown` were tested for."""
    baselines = ", ".join(results.baselines)
    meanings = {
        "dagger": f"†: better than the baseline graph ({baselines}) that is best on validation.",
        "double_dagger": "‡: better than logistic regression.",
    }
    if not (used := [text for mark, text in meanings.items() if shown[mark].notna().any()]):
        return ""
    test = f"A mark needs a win by McNemar's exact test at {LEVEL} on more than half of the seeds."
    return " ".join([*used, test])


def lowest_in_bold(errors: pd.Series) -> list[Cell]:
    lowest = f"{errors.min():.1%}"
    texts = ["–" if pd.isna(error) else f"{error:.1%}" for error in errors]
    return [Cell(text, bold=text == lowest) for text in texts]


def highest_in_bold(scores: pd.Series, texts: Iterable[str], decimals: int = 1) -> list[Cell]:
    highest = f"{scores.max():.{decimals}f}"
    return [
        Cell("–") if pd.isna(score) else Cell(text, bold=f"{score:.{decimals}f}" == highest)
        for score, text in zip(scores, texts, strict=True)
    ]


def perturbation_name(perturbation: str, level: float) -> str:
    return f"{perturbation} {100 * level:g}%" if level else perturbation


def row_names(row: Any, columns: list[str]) -> list[Cell]:
    shown = {"split": split_name, "classifier": classifier_name}
    return [Cell(shown.get(column, str)(row[column])) for column in columns]


def error_table(errors: pd.DataFrame) -> ResultTable:
    """Show a frame of errors, with the lowest of each column in bold."""
    naming, data = list(errors.index.names), errors.reset_index()
    columns = [lowest_in_bold(errors[column]) for column in errors]
    names = [row_names(row, naming) for row in data.to_dict("records")]
    rows = [[*name, *cells] for name, *cells in zip(names, *columns, strict=True)]
    header = [*map(str.capitalize, naming), *(split_name(str(column)) for column in errors)]
    return ResultTable(header, rows, len(naming), data)
