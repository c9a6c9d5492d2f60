"""Scores against the level of each perturbation."""

import math

import pandas as pd
from matplotlib.figure import Figure

from jointgraph.report.results import CELL, PERTURBATION, Results, perturbation_name
from jointgraph.report.style import WIDTH, line_looks, with_legend
from jointgraph.report.table import Cell, ResultTable, with_spreads

MEASURES = {"accuracy": "Accuracy (%)", "roc_auc": "ROC AUC (%)"}
PANELS_ACROSS = 4


def by_level(results: Results) -> ResultTable:
    """A row for each cell and level, and a column for each model."""
    return _table(_summarised(results, "score", "name"), decimals=1)


def added_edges(results: Results) -> ResultTable:
    """The same rows, for the runs that gained edges and the models that score them."""
    data = _summarised(results, "edge_auroc", "cell").dropna(subset="mean")
    return _table(data.assign(measure="edge_auroc"), decimals=3)


def curves(results: Results) -> Figure:
    """A panel for each cell and perturbation. Each curve starts at the unperturbed runs."""
    data = _summarised(results, "score", "cell")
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
    return with_legend(figure)


def _summarised(results: Results, column: str, naming: str) -> pd.DataFrame:
    """Return the mean and the deviation over the seeds, with the column `naming` as `name`."""
    scores = results.measured(results.perturbed).assign(name=lambda scores: scores[naming])
    groups = scores.groupby(["name", *CELL, *PERTURBATION, "model", "measure"], sort=False)
    return groups[column].agg(["mean", "std"]).reset_index()


def _table(data: pd.DataFrame, decimals: int) -> ResultTable:
    models, rows = list(data.model.unique()), []
    for name, cell in data.groupby("name", sort=False):
        for perturbation, part in cell.groupby(PERTURBATION, sort=False):
            row = part.set_index("model").reindex(models)
            cells = with_spreads(row["mean"], row["std"], decimals)
            rows.append([Cell(name), Cell(perturbation_name(*perturbation)), *cells])
    note = "" if rows else "No model of this study scored added edges."
    return ResultTable(["Data", "Perturbation", *models], rows, 2, data.drop(columns="name"), note)
