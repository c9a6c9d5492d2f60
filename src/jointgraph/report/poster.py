"""Our errors beside those on the authors' poster (TextGraphs 2020), which `poster.csv` holds."""

from pathlib import Path

import pandas as pd

from jointgraph.report.results import CELL, Results
from jointgraph.report.table import ROW_HEADINGS, Cell, Table, naming_columns, row_names


def beside_poster(results: Results) -> Table:
    poster = pd.read_csv(Path(__file__).with_name("poster.csv"))
    poster["split"] = "unlabeled-" + poster.pop("unlabeled").astype(str)
    spread = results.scores[results.scores.classifier == "ls"]
    ours = spread.groupby([*CELL, "method"], sort=False).test_error.mean().reset_index()
    data = ours.merge(poster.rename(columns={"test_error": "poster_error"}), how="left")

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
    return Table([ROW_HEADINGS[key] for key in naming] + methods, rows, len(naming), data)


def _cells(row: pd.DataFrame, methods: list[str]) -> list[Cell]:
    best = f"{row.test_error.min():.3f}"
    cells = []
    for method in methods:
        ours, theirs = f"{row.test_error[method]:.3f}", row.poster_error[method]
        cells.append(Cell(ours if pd.isna(theirs) else f"{ours} ({theirs:.3f})", bold=ours == best))
    return cells
