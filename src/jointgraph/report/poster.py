"""Our errors beside those on the authors' poster (TextGraphs 2020), which `poster.csv` holds."""

from pathlib import Path

import pandas as pd

from jointgraph.errors import InputError
from jointgraph.report.results import CELL, Results
from jointgraph.report.table import Cell, ResultTable, formatted, lowest_in_bold, table_by_cell


def beside_poster(results: Results) -> ResultTable:
    poster = _poster()
    data = _shared(results.scores, poster).merge(poster, how="left")

    methods = list(data.method.unique())
    rows = [
        (row.iloc[0], _cells(row.set_index("method"), methods))
        for _, row in data.groupby(CELL, sort=False)
    ]
    real = data[~data.dataset.isin(results.toys)]
    for features, part in real.groupby("features", sort=False):
        # A mean over only some of the cells would not be comparable with ours.
        errors = part.groupby("method")[["test_error", "poster_error"]]
        mean = errors.agg(lambda values: values.mean(skipna=False))
        names = {"dataset": "mean", "features": features, "split": "real data"}
        rows.append((names, _cells(mean, methods)))
    return table_by_cell(rows, methods, data)


def against_best(results: Results) -> ResultTable:
    """A row for each method under Label Spreading, over the cells that the poster has too."""
    best = _poster().groupby(["dataset", "split"]).poster_error.min().reset_index()
    data = _shared(results.of(toy=False), best).merge(best)
    rows = []
    for names, part in data.groupby(["features", "method"], sort=False):
        errors = formatted([part.test_error.mean(), part.poster_error.mean()], ".1%")
        below = f"{(part.test_error < part.poster_error).sum()} of {len(part)}"
        rows.append([*map(Cell, [*names, *errors, below])])
    header = ["Features", "Method", "Test error", "Poster's best", "Cells below"]
    return ResultTable(header, rows, 2, data)


def _poster() -> pd.DataFrame:
    poster = pd.read_csv(Path(__file__).with_name("poster.csv"))
    poster["split"] = "unlabeled-" + poster.pop("unlabeled").astype(str)
    return poster.rename(columns={"test_error": "poster_error"})


def _shared(scores: pd.DataFrame, poster: pd.DataFrame) -> pd.DataFrame:
    """Return each method's mean error under Label Spreading, in the cells that the poster has."""
    cells = pd.MultiIndex.from_frame(scores[["dataset", "split"]])
    shared = cells.isin(poster.set_index(["dataset", "split"]).index) & (scores.classifier == "ls")
    if not shared.any():
        raise InputError(
            "No data set and split of this study is on the poster. Take this table out of `tables`."
        )
    return scores[shared].groupby([*CELL, "method"], sort=False).test_error.mean().reset_index()


def _cells(row: pd.DataFrame, methods: list[str]) -> list[Cell]:
    row = row.loc[methods]
    return [
        cell if pd.isna(theirs) else Cell(f"{cell.text} ({theirs:.1%})", cell.bold)
        for cell, theirs in zip(lowest_in_bold(row.test_error), row.poster_error, strict=True)
    ]
