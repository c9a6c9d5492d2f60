"""Our errors against the lowest that any method has in the same cell of the authors' poster."""

from pathlib import Path

import pandas as pd

from jointgraph.errors import InputError
from jointgraph.report.results import CELL, Results
from jointgraph.report.table import Cell, Table


def against_best(results: Results) -> Table:
    """A row for each method under Label Spreading, over the cells that the poster has too."""
    poster = pd.read_csv(Path(__file__).with_name("poster.csv"))
    poster["split"] = "unlabeled-" + poster.unlabeled.astype(str)
    best = poster.groupby(["dataset", "split"]).test_error.min().rename("poster_error")
    scores = results.of(toy=False)
    ours = scores[scores.classifier == "ls"].groupby([*CELL, "method"], sort=False).test_error
    data = ours.mean().reset_index().merge(best.reset_index())
    if data.empty:
        raise InputError(
            "No data set and split of this study is on the poster. Take this table out of `tables`."
        )
    rows = [
        [
            Cell(features),
            Cell(method),
            Cell(f"{part.test_error.mean():.3f}"),
            Cell(f"{part.poster_error.mean():.3f}"),
            Cell(f"{(part.test_error < part.poster_error).sum()} of {len(part)}"),
        ]
        for (features, method), part in data.groupby(["features", "method"], sort=False)
    ]
    return Table(
        ["Features", "Method", "Test error", "Poster's best", "Cells below"], rows, 2, data
    )
