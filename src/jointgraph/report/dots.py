"""Every run's test error as a dot, which shows a failure that a mean would hide."""

from matplotlib.figure import Figure

from jointgraph.report.results import CELL, Results, distinct_model_names
from jointgraph.report.style import WIDTH, dot_lines
from jointgraph.report.table import naming_columns, row_names

COLUMNS = 3


def every_seed(results: Results) -> Figure:
    """A panel for each cell, and in it a line for each model."""
    scores = results.of(toy=False)
    scores = scores.assign(model=distinct_model_names(scores))
    models = list(scores.model.unique())
    naming = [key for key in naming_columns(scores[CELL]) if scores[key].nunique() > 1]

    cells = scores.groupby(CELL, sort=False)
    columns = min(cells.ngroups, COLUMNS)
    rows = -(-cells.ngroups // columns)
    figure = Figure(figsize=(WIDTH, 0.3 + rows * (0.5 + 0.18 * len(models))))
    grid = figure.subplots(rows, columns, sharex=True, sharey=True, squeeze=False)
    for axes, (_, cell) in zip(grid.flat, cells, strict=False):
        dot_lines(axes, 100 * cell.test_error, cell.model, models)
        axes.set_title(", ".join(name.text for name in row_names(cell.iloc[0], naming)))
    for axes in grid.flat[cells.ngroups :]:
        axes.set_visible(False)
    grid[0, 0].set_xlim(left=0)
    figure.supxlabel("Test error (%)", fontsize="medium")
    return figure
