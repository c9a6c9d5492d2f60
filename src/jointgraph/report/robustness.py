"""Scores against the level of each perturbation."""

import math

import pandas as pd
from matplotlib.figure import Figure

from jointgraph.report.results import (
    CELL,
    MEASURE_REMARKS,
    PERTURBATION,
    Results,
    cell_names,
    distinct_model_names,
)
from jointgraph.report.style import WIDTH, line_looks, shared_legend
from jointgraph.report.table import Cell, ResultTable, highest_in_bold, perturbation_name

MEASURES = {"accuracy": "Accuracy (%)", "roc_auc": "ROC AUC (%)"}
PANELS_ACROSS = 4


def by_level(results: Results) -> ResultTable:
    """A row for each cell and level, and a column for each model."""
    data = _summarised(results, "score")
    return _table(data.assign(name=data.name + data.measure.map(MEASURE_REMARKS)), decimals=1)


def added_edges(results: Results) -> ResultTable:
    """The same rows, for the runs that gained edges and the models that score them."""
    data = _summarised(results, "edge_auroc").dropna(subset="mean")
    return _table(data.assign(measure="edge_auroc"), decimals=3)


def curves(results: Results) -> Figure:
    """A panel for each cell and perturbation. Each curve starts at the unperturbed runs."""
    data = _summarised(results, "score")
    panels = data[data.level > 0].groupby(["name", "perturbation"], sort=False)
    rows = math.ceil(len(panels) / PANELS_ACROSS)
    columns = math.ceil(len(panels) / rows)
    figure = Figure(figsize=(min(WIDTH, 1 + 2.5 * columns), 0.6 + 1.9 * rows))
    looks = line_looks(data.model.unique())
    for place, ((name, perturbation), part) in enumerate(panels, 1):
        axes = figure.add_subplot(rows, columns, place, title=name, xlabel=f"{perturbation} (%)")
        part = pd.concat([data[(data.name == name) & (data.level == 0)], part])
        for model, line in part.groupby("model", sort=False):
            spread = {"yerr": line["std"].fillna(0), "elinewidth": 0.6}
            axes.errorbar(100 * line.level, line["mean"], label=model, **spread, **looks[model])
        axes.set(xticks=100 * part.level.unique(), ylabel=MEASURES[part.measure.iloc[0]])
    shared_legend(figure)
    return figure


def _summarised(results: Results, column: str) -> pd.DataFrame:
    """Return the mean and the deviation over the seeds, and a `name` for each cell."""
    scores = results.measured(results.perturbed)
    scores = scores.assign(name=cell_names(scores), model=distinct_model_names(scores))
    groups = scores.groupby(["name", *CELL, *PERTURBATION, "model", "measure"], sort=False)
    return groups[column].agg(["mean", "std"]).reset_index()


def _table(data: pd.DataFrame, decimals: int) -> ResultTable:
    def text(mean: float, std: float) -> str:
        return f"{mean:.{decimals}f}" + f" ± {std:.{decimals}f}" * pd.notna(std)

    models, rows = list(data.model.unique()), []
    for name, cell in data.groupby("name", sort=False):
        for perturbation, part in cell.groupby(PERTURBATION, sort=False):
            row = part.set_index("model").reindex(models)
            cells = highest_in_bold(row["mean"], map(text, row["mean"], row["std"]), decimals)
            rows.append([Cell(name), Cell(perturbation_name(*perturbation)), *cells])
    note = "" if rows else "No model of this study scored added edges."
    return ResultTable(["Data", "Perturbation", *models], rows, 2, data.drop(columns="name"), note)
