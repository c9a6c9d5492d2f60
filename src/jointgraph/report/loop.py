"""The tables and figures of the labeling loop."""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from jointgraph.report.results import Results, dataset_names
from jointgraph.report.style import WIDTH, look, with_legend
from jointgraph.report.table import Cell, ResultTable, formatted

STRATEGIES = ["priority", "random", "uncertainty"]
MEASURED_FROM = 100
INTERVALS = {
    "stated": "Stated",
    "holds": "Holds",
    "width": "Width",
    "gap": "Gap",
    "totals_hold": "Totals hold",
    "totals_width": "Their width",
    "new_holds": "Holds for new rows",
}


def first_rows(results: Results) -> ResultTable:
    first = _named(results).query("round == 0")
    errors = first.groupby(["data", "strategy"], observed=True).error.mean().unstack()
    saving = 1 - errors.priority / errors.random
    return _table({"Random": errors.random, "Priority": errors.priority, "Less error": saving})


def labels_saved(results: Results) -> ResultTable:
    rounds = _named(results).query("round > 0")
    curves = rounds.groupby(["data", "strategy", "labels"], observed=True)[
        ["error", "new_error"]
    ].mean()
    last = curves.error.groupby(["data", "strategy"], observed=True).last().unstack()

    def needed(errors: pd.Series) -> float:
        ours, random = (errors.xs(s, level="strategy").droplevel("data") for s in STRATEGIES[:2])
        best = ours.cummin().drop_duplicates()[::-1]
        labels = np.interp(random.iloc[-1], best, best.index, left=random.index[-1])
        return float(labels / random.index[-1])

    shares = curves.groupby("data", observed=True).agg(needed)
    errors = {name.capitalize(): last[name] for name in ("random", "uncertainty", "priority")}
    return _table(errors | {"Labels needed": shares.error, "For new rows": shares.new_error})


def coverage(results: Results) -> ResultTable:
    """The share of the accuracy's intervals that hold, by data set and strategy."""
    rounds = _measured(results)
    cells = rounds.groupby(["data", "strategy"], observed=True, sort=False).holds.mean().unstack()
    pooled = rounds.groupby("strategy", sort=False).holds.mean()
    columns = {name.capitalize(): cells[name].sort_index() for name in pooled.index}
    return _table(columns, means=pooled.rename(str.capitalize).to_dict())


def intervals(results: Results) -> ResultTable:
    """A row for each strategy. An unfair start owes no figure until the queue has given labels."""
    rounds = _measured(results)
    is_due = (rounds.given >= rounds.labels.min()) | ~rounds.strategy.isin(["sorted", "grouped"])
    rounds = rounds.assign(stated=rounds.stated.where(is_due))
    headings = {name: heading for name, heading in INTERVALS.items() if name in rounds}
    means = rounds.groupby("strategy", sort=False)[[*headings]].mean().rename(columns=headings)
    pooled = rounds[[*headings]].mean().rename(headings)
    return _table(dict(means.items()), first="Strategy", means=pooled.to_dict())


def _measured(results: Results) -> pd.DataFrame:
    rounds = _named(results).query("round > 0")
    rounds = rounds.reindex(columns=rounds.columns.union(["holds"]))
    return rounds[rounds.labels >= min(MEASURED_FROM, rounds.labels.max())]


def finds(results: Results, labels: int) -> ResultTable:
    rounds = _named(results)
    rounds = rounds[rounds.data.isin(rounds.query("strategy == 'find'").data)]
    found = rounds.groupby(["data", "strategy", "labels"], observed=True).found.mean()
    last = found.xs(labels, level="labels").unstack()
    share = 100 * rounds.groupby("data", observed=True).share.first()
    columns = {"Class's share (%)": share, "Random": last.random, "Priority": last.priority}
    columns |= {"Find": last.find, "Find / priority": last.find / last.priority}
    return _table(columns, 1, means={"Find / priority": last.find.mean() / last.priority.mean()})


def percentages(results: Results, by: str, columns: dict[str, str], rows: str) -> ResultTable:
    """Means of the records that match the query `rows`, `by` data or by strategy."""
    means = _named(results).query(rows).groupby(by, observed=True, sort=False)[[*columns]].mean()
    return _table(
        {heading: means[name] for name, heading in columns.items()}, first=by.capitalize()
    )


def error_curves(results: Results) -> Figure:
    figure = Figure()
    for axes, means in _panels(figure, results, "Error on the unlabeled rows (%)"):
        for number, name in enumerate(STRATEGIES):
            _with_spread(axes, means.loc[name].error, means.loc[name].sd, name, number)
    return with_legend(figure)


def accuracy_curves(results: Results) -> Figure:
    figure = Figure()
    for axes, means in _panels(figure, results, "Accuracy, labeling by priority (%)"):
        ours = means.loc["priority"]
        _with_spread(axes, 100 - ours.error, ours.sd, "true", 6)
        axes.plot(ours.reported, label="reported, with its interval", **look(0))
        axes.fill_between(ours.index, ours.low, ours.high, color=look(0)["color"], alpha=0.15, lw=0)
        axes.plot(ours.held_out, "--", label="held-out labels", **look(1))
    return with_legend(figure)


def _named(results: Results) -> pd.DataFrame:
    """Return the scores under loop.csv's names, with the data sets in the study's order."""
    records = results.scores.rename(columns={"method": "strategy", "test_error": "error"})
    names = dataset_names(records, ", ")
    return records.assign(data=pd.Categorical(names, names.unique()))


def _table(
    columns: dict[str, pd.Series],
    scale: float = 100,
    first: str = "Data",
    means: dict[str, float] | None = None,
) -> ResultTable:
    """The last row has each column's mean, unless `means` gives another."""
    shares = pd.DataFrame(columns).rename(str)
    shares = pd.concat([shares, shares.mean().to_frame("mean").T.assign(**means or {})])
    rows = [
        [Cell(text, bold=name == "mean") for text in (name, *formatted(scale * values, ".1f"))]
        for name, values in shares.iterrows()
    ]
    return ResultTable([first, *shares], rows, 1, shares.rename_axis(first).reset_index())


def _panels(figure: Figure, results: Results, what: str) -> Iterator[tuple[Axes, pd.DataFrame]]:
    """Yield each data set's axes, and its means over the seeds and the error's `sd`, in percent."""
    groups = _named(results).query("round > 0").groupby("data", observed=True)
    columns = min(3, len(groups))
    lines = math.ceil(len(groups) / columns)
    figure.set_size_inches(WIDTH, 0.6 + 1.7 * lines)
    figure.supylabel(what, fontsize="medium")
    for place, (name, rows) in enumerate(groups, 1):
        axes = figure.add_subplot(lines, columns, place, title=name)
        axes.set_xticks(rows.labels.unique())
        if place > len(groups) - columns:
            axes.set_xlabel("Labels")
        points = rows.groupby(["strategy", "labels"])
        yield axes, 100 * points.mean(numeric_only=True).assign(sd=points.error.std().fillna(0))


def _with_spread(axes: Axes, means: pd.Series, sd: pd.Series, name: str, number: int) -> None:
    axes.errorbar(means.index, means, sd, label=name, elinewidth=0.6, capsize=1.5, **look(number))
