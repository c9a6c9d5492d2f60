"""Every model side by side: its score in each cell, and its error against its time."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from jointgraph.report.results import CELL, MODEL, RUN, Results, comparable, pivoted
from jointgraph.report.style import WIDTH, line_looks
from jointgraph.report.table import Cell, ResultTable, with_spreads


def results_table(results: Results) -> ResultTable:
    """A row for each cell, and a column for each model."""
    scores = _real_or_toy(results)
    data = scores.groupby([*CELL, "measure", "name", "model"], sort=False).score
    data = data.agg(score="mean", sd="std", seeds="size").reset_index()
    means, spreads = (pivoted(data, ["name"], "model", column) for column in ("score", "sd"))
    if len(common := means.dropna()) > 1:  # a mean over other cells would not be comparable
        means.loc[f"mean of {len(common)}"] = common.mean()
    spreads = spreads.reindex(means.index)
    rows = [[Cell(name), *with_spreads(row, spreads.loc[name])] for name, row in means.iterrows()]
    is_partial = len(common) < data.name.nunique()
    note = "A dash marks a model that was left out, and the mean skips its row." * is_partial
    return ResultTable(["Data", *means], rows, 1, data.drop(columns="name"), note)


def error_against_time(results: Results) -> Figure:
    """A point for each model, over the cells in which all of them ran."""
    seconds = results.candidates.groupby(RUN + MODEL).seconds.sum().clip(lower=1e-3)
    scores = _real_or_toy(results).join(seconds, on=RUN + MODEL)
    screening = scores.seconds.where(scores.classifier == "ls", 0)
    screening = screening.groupby([scores[key] for key in [*RUN, "method"]]).transform("sum")
    scores["seconds"] += screening.where(scores.classifier != "ls", 0)
    common, skipped = comparable(pivoted(scores, ["name"], "model", "score"))
    errors = 100 - common.mean()
    times = np.exp(np.log(pivoted(scores, ["name"], "model", "seconds").loc[common.index]).mean())
    times = times[errors.index]
    figure = Figure(figsize=(WIDTH * 0.8, max(3, 0.5 + 0.17 * len(errors))))
    axes = figure.add_subplot(
        xscale="log", xlabel=f"CPU seconds for a run, tuning included{skipped}"
    )
    axes.set_ylabel("Test error (%)")
    looks = line_looks(errors.index)
    for model, error in errors.sort_values(ascending=False).items():
        colour, marker = looks[model]["color"], looks[model]["marker"]
        axes.scatter(times[model], error, 45, colour, marker=marker, label=model, zorder=2)
    axes.set_xlim(
        10 ** np.floor(np.log10(times.min()) - 0.05), 10 ** np.ceil(np.log10(times.max()) + 0.05)
    )
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_formatter("")
    axes.grid(linewidth=0.3)
    figure.legend(loc="outside right center")
    return figure


def _real_or_toy(results: Results) -> pd.DataFrame:
    """Return the scores on the real data sets, or on the toys if there are no others."""
    return results.measured(results.of(toy=results.of(toy=False).empty))
