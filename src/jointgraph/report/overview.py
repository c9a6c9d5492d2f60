"""Every model side by side: its score in each cell, and its error against its time."""

from dataclasses import replace

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

from jointgraph.report.gains import Gains, is_significant
from jointgraph.report.results import CELL, MODEL, RUN, Results, comparable, pivoted, split_name
from jointgraph.report.style import COLUMN, line_looks, wrapped
from jointgraph.report.table import Cell, ResultTable, with_spreads

ARROWS = (
    "↓ and ↑ mark a model below and above {}, where the 95% interval of their paired difference"
    " excludes 0. They are not corrected for the number of tests."
)


def results_table(results: Results, method: str = "", classifier: str = "") -> ResultTable:
    """A row for each cell, and a column for each model, which is tested against the one named."""
    scores = _real_or_toy(results)
    data = scores.groupby([*CELL, "measure", "name", "model"], sort=False).score
    data = data.agg(score="mean", sd="std", seeds="size").reset_index()
    data["arrow"], notes = _arrows(results, data, method, classifier)
    means, spreads = (pivoted(data, ["name"], "model", column) for column in ("score", "sd"))
    common = means.dropna()  # a mean over other cells would not be comparable
    if len(common) < len(means):
        notes.append("A dash marks a model that was left out, and the mean skips its row.")
    # Each split of a sweep gets its own mean.
    is_sweep = data.groupby("dataset").split.nunique().max() > 1
    splits = data.groupby("name").split.first().map(lambda split: f", {split_name(split)}")
    for split, part in common.groupby(splits if is_sweep else lambda _: "", sort=False):
        if len(part) > 1:
            means.loc[f"mean of {len(part)}{split}"] = part.mean()
    spreads, arrows = spreads.reindex(means.index), data.set_index(["name", "model"]).arrow
    rows = []
    for name, row in means.iterrows():
        cells = zip(row.index, with_spreads(row, spreads.loc[name]), strict=True)
        marked = [replace(cell, arrow=arrows.get((name, model), "")) for model, cell in cells]
        rows.append([Cell(name), *marked])
    return ResultTable(["Data", *means], rows, 1, data.drop(columns="name"), " ".join(notes))


def _arrows(
    results: Results, data: pd.DataFrame, method: str, classifier: str
) -> tuple[list[str], list[str]]:
    """Return an arrow or nothing for each row of `data`, and the sentences that explain them."""
    if results.of(toy=False).empty or data.model.nunique() == 1:
        return [""] * len(data), []
    gains = Gains.of(results, method, classifier, everyone=True)
    gain, reach = (
        data.join(frame.stack().rename("value"), [*CELL, "model"]).value
        for frame in (gains.means, gains.reaches)
    )
    arrows = ["↑↓"[g > 0] * is_significant(g, r) for g, r in zip(gain, reach, strict=True)]
    if reach.isna().all():
        return arrows, []
    untested = ", ".join(data.dataset[gain.notna() & reach.isna()].unique())
    lacking = [f"Some pairs have no interval on {untested}."] * bool(untested)
    return arrows, [ARROWS.format(gains.subject), *lacking]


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
    label = wrapped(f"CPU seconds for a run, tuning included{skipped}")
    height = max(2, 0.5 + 0.15 * len(errors)) + 0.13 * label.count("\n")
    figure = Figure(figsize=(COLUMN, height))
    figure.supxlabel(label, fontsize="medium")
    axes = figure.add_subplot(xscale="log", ylabel="Test error (%)")
    left, right = times.min() / 1.5, max(times.max() * 1.5, 10 * times.min())
    looks = line_looks(errors.index)
    # Names stand in the margin, in their points' order, where they cannot overlap.
    for place, (model, error) in enumerate(errors.sort_values().items()):
        colour, marker = looks[model]["color"], looks[model]["marker"]
        axes.scatter(times[model], error, 24, colour, marker=marker, zorder=3)
        thin = {"color": colour, "linewidth": 0.5}
        axes.plot([times[model], right], [error, error], **thin)
        leader = {"arrowstyle": "-", "relpos": (0, 0.5), "shrinkB": 0, "patchA": None, **thin}
        margin = 1.12, (place + 0.5) / len(errors)
        axes.annotate(
            model, (right, error), margin, "data", "axes fraction", leader, False, va="center"
        )
    axes.set_xlim(left, right)
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 3) if right < 100 * left else (1,)))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_formatter("")
    return figure


def _real_or_toy(results: Results) -> pd.DataFrame:
    """Return the scores on the real data sets, or on the toys if there are no others."""
    return results.measured(results.of(toy=results.of(toy=False).empty))
