"""A table before it takes a format."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from operator import add
from typing import Any

import pandas as pd

from jointgraph.report.results import CELL, classifier_name, split_name

ROW_HEADINGS = {
    "dataset": "Data",
    "features": "Features",
    "split": "Split",
    "classifier": "Classifier",
}
MEAN_ROW = {"dataset": "mean", "features": "", "split": ""}


@dataclass(frozen=True)
class Cell:
    text: str
    bold: bool = False
    dagger: bool = False
    double_dagger: bool = False
    arrow: str = ""

    @property
    def marks(self) -> str:
        return "†" * self.dagger + "‡" * self.double_dagger + self.arrow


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


def formatted(values: Iterable[float], spec: str) -> list[str]:
    return ["–" if pd.isna(value) else format(value, spec) for value in values]


def signed(gain: float) -> str:
    return formatted([gain], "+z.1f")[0].replace("-", "−")


def lowest_in_bold(errors: pd.Series, spec: str = ".1%") -> list[Cell]:
    return [Cell(text, bold=text == format(errors.min(), spec)) for text in formatted(errors, spec)]


def highest_in_bold(scores: pd.Series, texts: Iterable[str], decimals: int = 1) -> list[Cell]:
    highest = f"{scores.max():.{decimals}f}"
    return [
        Cell("–") if pd.isna(score) else Cell(text, bold=f"{score:.{decimals}f}" == highest)
        for score, text in zip(scores, texts, strict=True)
    ]


def with_spreads(means: pd.Series, sds: pd.Series, decimals: int = 1) -> list[Cell]:
    """Show each mean ± its deviation, if it has one, with the highest in bold."""
    spreads = [f" ± {sd:.{decimals}f}" * pd.notna(sd) for sd in sds]
    return highest_in_bold(means, map(add, formatted(means, f".{decimals}f"), spreads), decimals)


def row_names(row: Any, columns: list[str]) -> list[Cell]:
    shown = {"split": split_name, "classifier": classifier_name}
    return [Cell(shown.get(column, str)(row[column])) for column in columns]


def plain_table(
    columns: Iterable[tuple[str, Iterable[str]]], words: int, data: pd.DataFrame, note: str = ""
) -> ResultTable:
    """Show each column's texts under its heading. The first `words` columns hold words."""
    header, texts = zip(*columns, strict=True)
    rows = [[*map(Cell, row)] for row in zip(*texts, strict=True)]
    return ResultTable([*header], rows, words, data, note)


def table_by_cell(
    rows: list[tuple[Any, list[Cell]]], headings: Iterable[str], data: pd.DataFrame, note: str = ""
) -> ResultTable:
    """Start each row with those of its names that tell the rows apart. A blank tells nothing."""
    naming = naming_columns(pd.DataFrame([dict(names) for names, _ in rows]).replace("", None))
    header = [*(ROW_HEADINGS[key] for key in naming), *headings]
    body = [row_names(names, naming) + cells for names, cells in rows]
    return ResultTable(header, body, len(naming), data, note)


def table_with_mean(
    errors: pd.DataFrame, cells: Callable[[pd.Series], list[Cell]], headings: Iterable[str]
) -> ResultTable:
    """Show the `cells` of each row of errors, and then those of the columns' means."""
    rows = [(dict(zip(CELL, cell, strict=True)), cells(row)) for cell, row in errors.iterrows()]
    return table_by_cell([*rows, (MEAN_ROW, cells(errors.mean()))], headings, errors.reset_index())


def error_table(errors: pd.DataFrame) -> ResultTable:
    """Show a frame of errors, with the lowest of each column in bold."""
    naming, data = list(errors.index.names), errors.reset_index()
    columns = [lowest_in_bold(errors[column]) for column in errors]
    names = [row_names(row, naming) for row in data.to_dict("records")]
    rows = [[*name, *cells] for name, *cells in zip(names, *columns, strict=True)]
    header = [*map(str.capitalize, naming), *(split_name(str(column)) for column in errors)]
    return ResultTable(header, rows, len(naming), data)
