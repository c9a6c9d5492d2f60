"""Tables 1 and 2: test accuracy of each method."""

import pandas as pd

from jointgraph.report.results import CELL, MODEL, Results, model_names, stands_alone
from jointgraph.report.table import ROW_HEADINGS, Cell, Table, naming_columns, row_names


def accuracy(results: Results, classifiers: list[str] | None = None, toy: bool = False) -> Table:
    """A row for each cell and classifier, and a column for each method."""
    data = _summarised(results, classifiers, toy)
    models = list(data.model.unique())
    naming = naming_columns(data)
    rows = [
        row_names(row.iloc[0], naming) + _cells(row.set_index("model"), models)
        for _, row in data.groupby([*CELL, "classifier"], sort=False)
    ]
    if len(rows) > 1 and not toy and "features" not in naming and "classifier" not in naming:
        mean = data.groupby("model")[["accuracy"]].mean().assign(sd=float("nan"), dagger=False)
        rows.append([Cell("mean"), Cell(""), *_cells(mean, models)])
    return Table([ROW_HEADINGS[key] for key in naming] + models, rows, len(naming), data)


def _summarised(results: Results, classifiers: list[str] | None, toy: bool) -> pd.DataFrame:
    scores = results.of(toy)
    percent = scores.assign(accuracy=100 * (1 - scores.test_error)).groupby(
        CELL + MODEL, sort=False
    )
    data = percent.accuracy.agg(accuracy="mean", sd="std", seeds="size")
    data["dagger"] = data.index.isin(results.daggers())
    data = data.reset_index()
    data["model"] = model_names(data)
    on_graphs, alone = data[~stands_alone(data)], data[stands_alone(data)]
    shown = classifiers or list(on_graphs.classifier.unique()) or [""]
    parts = [
        part
        for classifier in shown
        for part in (
            on_graphs[on_graphs.classifier == classifier],
            alone.assign(classifier=classifier),
        )
    ]
    return pd.concat(parts)[[*CELL, "classifier", "model", "accuracy", "sd", "seeds", "dagger"]]


def _cells(row: pd.DataFrame, models: list[str]) -> list[Cell]:
    best = f"{row.accuracy.max():.1f}"

    def cell(model: str) -> Cell:
        if model not in row.index:
            return Cell("–")
        mean, sd = f"{row.accuracy[model]:.1f}", row.sd[model]
        text = mean if pd.isna(sd) else f"{mean} ± {sd:.1f}"
        return Cell(text, bold=mean == best, dagger=bool(row.dagger[model]))

    return [cell(model) for model in models]
