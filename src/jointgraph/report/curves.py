"""Error against the share of labels, and against the round."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from jointgraph.report.results import (
    Results,
    classifier_name,
    model_names,
    split_name,
    stands_alone,
)
from jointgraph.report.style import WIDTH, line_looks, shared_legend


def error_by_labeled_share(results: Results, log: bool = False) -> Figure:
    """A column for each data set, and a row for each classifier if a method has several."""
    scores = results.of(toy=False)
    scores = scores.assign(
        model=model_names(scores), labeled=100 * (1 - scores.unlabeled), panel=_panels(scores)
    )
    alone = stands_alone(scores) | (scores.groupby("model").classifier.nunique().max() == 1)
    classifiers = list(scores.classifier[~alone].unique()) or [""]
    looks = line_looks(scores.model.unique())
    figure = _figure(len(classifiers), scores.panel.nunique())
    grid = figure.subplots(
        len(classifiers), scores.panel.nunique(), sharex="col", sharey="col", squeeze=False
    )
    for row, classifier in zip(grid, classifiers, strict=True):
        shown = scores[alone | (scores.classifier == classifier)]
        for axes, (panel, part) in zip(row, shown.groupby("panel", sort=False), strict=True):
            for model, runs in part.groupby("model", sort=False):
                errors = runs.groupby("labeled").test_error.agg(["mean", "std"]).fillna(0)
                axes.errorbar(
                    errors.index,
                    errors["mean"],
                    errors["std"],
                    label=model,
                    elinewidth=0.6,
                    **looks[model],
                )
            axes.set(
                title=f"{panel}, {classifier_name(classifier)}".rstrip(", "),
                xscale="log" if log else "linear",
            )
            shares = sorted(part.labeled.unique())
            axes.set_xticks(shares, [f"{share:.2g}" for share in shares], rotation=90 * log)
            axes.minorticks_off()
        row[0].set_ylabel("Test error")
    for axes in grid[-1]:
        axes.set_xlabel("Labeled (%)")
    shared_legend(figure)
    return figure


def by_round(results: Results, method: str = "joint") -> Figure:
    """Validation error above and the objective below, with a column for each data set."""
    rounds = results.rounds
    rounds = rounds[(rounds.method == method) & (rounds.seed == rounds.seed.iloc[0])]
    rounds = rounds.assign(panel=_panels(rounds))
    looks = line_looks(rounds.split.unique())
    figure = _figure(2, rounds.panel.nunique())
    grid = figure.subplots(2, rounds.panel.nunique(), sharex="col", squeeze=False)
    for (top, bottom), (panel, part) in zip(
        grid.T, rounds.groupby("panel", sort=False), strict=True
    ):
        for split, run in part.groupby("split", sort=False):
            top.plot(run["round"], run.val_error, label=split_name(split), **looks[split])
            chosen = run[run.selected]
            top.plot(
                chosen["round"], chosen.val_error, "*", markersize=10, color=looks[split]["color"]
            )
            first = run.objective.iloc[0]
            bottom.plot(run["round"], (run.objective - first) / (abs(first) or 1), **looks[split])
        top.set_title(panel)
        bottom.set_xlabel("Round")
        bottom.xaxis.set_major_locator(MaxNLocator(4, integer=True))
    grid[0, 0].set_ylabel("Validation error")
    grid[1, 0].set_ylabel("Relative change in objective")
    shared_legend(figure)
    return figure


def _panels(frame: pd.DataFrame) -> pd.Series:
    several = frame.groupby("dataset").features.transform("nunique") > 1
    return frame.dataset.where(~several, frame.dataset + "\n" + frame.features)


def _figure(rows: int, columns: int) -> Figure:
    return Figure(figsize=(max(min(WIDTH, 2.5 + 2 * columns), 1.4 * columns), 0.6 + 1.9 * rows))
