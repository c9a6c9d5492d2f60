"""Our errors beside those on the authors' poster (TextGraphs 2020), which `poster.csv` holds."""

from pathlib import Path

import pandas as pd

from jointgraph.errors import InputError
from jointgraph.report.results import CELL, Results
from jointgraph.report.table import ROW_HEADINGS, Cell, ResultTable, naming_columns, row_names


def beside_poster(results: Results) -> ResultTable:
    poster = _poster()
    data = _shared(results.scores, poster).merge(poster, how="left")

    methods, naming = list(data.method.unique()), naming_columns(data)
    rows = [
        row_names(row.iloc[0], naming) + _cells(row.set_index("method"), methods)
        for _, row in data.groupby(CELL, sort=False)
    ]
    real = data[~data.dataset.isin(results.toys)]
    for features, part in real.groupby("features", sort=False):
        # A mean over only some of the cells would not be comparable with ours.
        mean = part.groupby("method")[["test_error", "poster_error"]].agg(
            lambda v: v.mean(skipna=False)
        )
        names = {"dataset": "mean", "features": features, "split": "real data"}
        rows.append(row_names(names, naming) + _cells(mean, methods))
    return ResultTable([ROW_HEADINGS[key] for key in naming] + methods, rows, len(naming), data)


def against_best(results: Results) -> ResultTable:
    """A row for each method under Label Spreading, over the cells that the poster has too."""
    best = _poster().groupby(["dataset", "split"]).poster_error.min().reset_index()
    data = _shared(results.of(toy=False), best).merge(best)
    rows = [
        [
            Cell(features),
            Cell(method),
            Cell(f"{part.test_error.mean():.1%}"),
            Cell(f"{part.poster_error.mean():.1%}"),
            Cell(f"{(part.test_error < part.poster_error).sum()} of {len(part)}"),
        ]
        for (features, method), part in data.groupby(["features", "method"], sort=False)
    ]
    return ResultTable(
        ["Features", "Method", "Test error", "Poster's best", "Cells below"], rows, 2, data
    )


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
    best = f"{row.test_error.min():.1%}"
    cells = []
    for method in methods:
        ours, theirs = f"{row.test_error[method]:.1%}", row.poster_error[method]
        cells.append(Cell(ours if pd.isna(theirs) else f"{ours} ({theirs:.1%})", bold=ours == best))
    return cells
