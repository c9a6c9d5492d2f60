"""Every run's test error as a dot, which shows a failure that a mean would hide."""

import numpy as np
from matplotlib.figure import Figure

from jointgraph.report.results import CELL, Results, classifier_name, model_names, stands_alone
from jointgraph.report.style import COLOURS, WIDTH
from jointgraph.report.table import naming_columns, row_names

COLUMNS = 3


def every_seed(results: Results) -> Figure:
    """A panel for each cell, and in it a line for each model."""
    scores = results.of(toy=False)
    names, on_graphs = model_names(scores), ~stands_alone(scores)
    if scores.classifier[on_graphs].nunique() > 1:
        names = names.where(~on_graphs, names + ", " + scores.classifier.map(classifier_name))
    scores, models = scores.assign(model=names), list(names.unique())
    naming = [key for key in naming_columns(scores[CELL]) if scores[key].nunique() > 1]

    cells = scores.groupby(CELL, sort=False)
    columns = min(cells.ngroups, COLUMNS)
    rows = -(-cells.ngroups // columns)
    figure = Figure(figsize=(WIDTH, 0.3 + rows * (0.5 + 0.18 * len(models))))
    grid = figure.subplots(rows, columns, sharex=True, sharey=True, squeeze=False)
    for axes, (_, cell) in zip(grid.flat, cells, strict=False):
        height = cell.model.map(models.index)
        means = cell.test_error.groupby(height).mean()
        axes.plot(cell.test_error, height, "o", color=COLOURS[0], alpha=0.5, markeredgewidth=0)
        axes.plot(means, means.index, "|", color="black", markersize=9)
        axes.set_title(", ".join(name.text for name in row_names(cell.iloc[0], naming)))
        axes.grid(axis="y", linewidth=0.3)
    for axes in grid.flat[cells.ngroups :]:
        axes.set_visible(False)
    grid[0, 0].set(ylim=(len(models) - 0.5, -0.5), xlim=(0, None))
    grid[0, 0].set_yticks(np.arange(len(models)), models)
    figure.supxlabel("Test error", fontsize="medium")
    return figure
