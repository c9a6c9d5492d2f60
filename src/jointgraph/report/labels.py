"""Show each entry of the catalog under its `label`. The CSV files keep the names."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from jointgraph.report.results import classifier_name
from jointgraph.report.table import ResultTable

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def labeled(text: str, labels: dict[str, str]) -> str:
    """Replace whole names only: not `joint` in `joint-1alt`, nor in a path, nor after "the"."""
    labels = labels | {classifier_name(name): label for name, label in labels.items()}
    return re.sub(r"(?:\b[Tt]he )?[\w./-]*\w", lambda name: labels.get(name[0], name[0]), text)


def labeled_table(table: ResultTable, labels: dict[str, str]) -> ResultTable:
    rows = [
        [replace(cell, text=labeled(cell.text, labels)) for cell in row[: table.text_columns]]
        + row[table.text_columns :]
        for row in table.rows
    ]
    header = [labeled(heading, labels) for heading in table.header]
    return replace(table, header=header, rows=rows, note=labeled(table.note, labels))


def labeled_figure(figure: "Figure", labels: dict[str, str]) -> "Figure":
    """It edits the figure."""
    from matplotlib.text import Text

    # Ticks get their texts anew when they are drawn.
    ticks = [
        (axis, [tick.get_text() for tick in axis.get_ticklabels()])
        for axes in figure.axes
        for axis in (axes.xaxis, axes.yaxis)
    ]
    for text in figure.findobj(Text):
        text.set_text(labeled(text.get_text(), labels))
    for axis, names in ticks:
        if (shown := [labeled(name, labels) for name in names]) != names:
            axis.set_ticks(axis.get_ticklocs(), shown)
    return figure
