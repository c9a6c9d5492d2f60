"""Error against the share of labels, the round and the hyperparameters."""

import json
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from jointgraph.errors import InputError
from jointgraph.report.gains import subject_row
from jointgraph.report.results import (
    MODEL,
    RUN,
    Results,
    classifier_name,
    dataset_names,
    distinct_model_names,
    is_network,
    model_names,
    pivoted,
    split_name,
    stands_alone,
)
from jointgraph.report.style import WIDTH, line_looks, with_legend

SYMBOLS = {"alpha": "α", "beta": "β", "gamma": "γ"}


def error_by_labeled_share(results: Results, log: bool = False) -> Figure:
    """A column for each data set, and a row for each classifier if a method has several."""
    scores = results.of(toy=False)
    scores = scores.assign(
        model=model_names(scores).mask(is_network(scores), distinct_model_names(scores)),
        labeled=100 * (1 - scores.unlabeled),
        panel=dataset_names(scores),
    )
    alone = stands_alone(scores) | is_network(scores)
    alone |= scores.groupby("model").classifier.nunique().max() == 1
    classifiers = list(scores.classifier[~alone].unique()) or [""]
    looks = line_looks(scores.model.unique())
    figure, grid = _grid(len(classifiers), scores.panel.nunique(), sharey="col")
    for row, classifier in zip(grid, classifiers, strict=True):
        shown = scores[alone | (scores.classifier == classifier)]
        for axes, (panel, part) in zip(row, shown.groupby("panel", sort=False), strict=True):
            for model, runs in part.groupby("model", sort=False):
                errors = runs.groupby("labeled").test_error
                mean, sd = errors.mean(), errors.std().fillna(0)
                axes.errorbar(mean.index, mean, sd, label=model, elinewidth=0.6, **looks[model])
            axes.set(
                title=f"{panel}, {classifier_name(classifier)}".rstrip(", "),
                xscale="log" if log else "linear",
            )
            shares = sorted(part.labeled.unique())
            axes.set_xticks(shares, [f"{share:.2g}" for share in shares], rotation=90 * log)
            axes.minorticks_off()
            _in_percent(axes)
        row[0].set_ylabel("Test error")
    for axes in grid[-1]:
        axes.set_xlabel("Labeled (%)")
    return with_legend(figure)


def by_round(results: Results, method: str = "joint") -> Figure:
    """Validation error above and the objective below, with a column for each data set."""
    rounds = results.rounds
    rounds = rounds[rounds.method == method]
    if not (is_toy := rounds.dataset.isin(results.toys)).all():
        rounds = rounds[~is_toy]
    rounds = rounds[rounds.seed == rounds.groupby("dataset").seed.transform("first")]
    # The objective may start near 0, so its first value is no unit for its change.
    runs = rounds.groupby(RUN).objective
    largest = runs.transform(lambda objective: objective.abs().max() or 1)
    rounds = rounds.assign(
        panel=dataset_names(rounds), change=(rounds.objective - runs.transform("first")) / largest
    )
    quantities = {"val_error": "Validation error", "change": "Change in objective"}
    if rounds.val_error.isna().all():
        del quantities["val_error"]
    scarcest_first = rounds.sort_values("unlabeled", ascending=False, kind="stable").split.unique()
    looks = line_looks(scarcest_first)
    figure, grid = _grid(len(quantities), rounds.panel.nunique(), height=1.4)
    for axes in grid[-1, 1:]:
        axes.sharey(grid[-1, 0])
    for column, (panel, part) in zip(grid.T, rounds.groupby("panel", sort=False), strict=True):
        for split, run in part.groupby("split", sort=False):
            for axes, quantity in zip(column, quantities, strict=True):
                style = looks[split] | {"clip_on": False}
                axes.plot(run["round"], run[quantity], label=split_name(split), **style)
            chosen = run[run.selected]
            star = {"markersize": 9, "color": looks[split]["color"], "clip_on": False}
            column[0].plot(chosen["round"], chosen[next(iter(quantities))], "*", **star)
        column[0].set_title(panel)
        if "val_error" in quantities:
            low, high = column[0].get_ylim()
            column[0].set_ylim(max(low, 0), max(high, 0.01) if part.val_error.any() else 0.01)
            _in_percent(column[0])
        column[-1].set_xlabel("Round")
        column[-1].xaxis.set_major_locator(MaxNLocator(4, integer=True))
    for axes, label in zip(grid[:, 0], quantities.values(), strict=True):
        axes.set_ylabel(label)
    return with_legend(figure, order=map(split_name, scarcest_first))


def sensitivity(results: Results, method: str = "", classifier: str = "") -> Figure:
    """Test error against each hyperparameter of a model's grid, with a line for each data set.

    Above, validation chooses the rest. That often is round 1, where α has no effect, so the row
    below shows round 2 of a method that has rounds.
    """
    tried = results.real_candidates()
    tried = tried.assign(model=distinct_model_names(tried))
    if not classifier:  # the one that screens the candidates saw them all, and has the rounds
        method = method or "joint"
        traced = results.rounds.reindex(columns=MODEL)
        classifier = next(iter(traced.classifier[traced.method == method]), "")
    subject = subject_row(tried, results.baselines, method, classifier).model.item()
    tried = tried[tried.model == subject].reset_index(drop=True)
    points = pd.DataFrame(map(json.loads, tried.params))
    # What follows the round is the classifier's own, and only its best is recorded.
    own = points.columns[: points.columns.get_loc("round")] if "round" in points else points.columns
    if not (varied := [name for name in own if points[name].map(repr).nunique() > 1]):
        raise InputError(f"The grid of {subject} has one point. Take this figure out of `figures`.")
    tried = tried.assign(panel=dataset_names(tried))
    second = min(2, tried["round"].max())
    looks = line_looks(tried.panel.unique())
    figure, grid = _grid(2, len(varied), sharey=True, height=1.6)
    for column, name in zip(grid.T, varied, strict=True):
        values = points[name]
        if not pd.api.types.is_numeric_dtype(values) or pd.api.types.is_bool_dtype(values):
            values = values.map(str, na_action="ignore")
        place, values = pd.factorize(values, sort=True)
        placed = tried.assign(place=place)[place >= 0]
        best = placed[
            placed.val_error == placed.groupby([*RUN, "place"]).val_error.transform("min")
        ]
        # Ties are averaged, since the first of them would favour the start of the grid.
        chosen = best.groupby([*RUN, "place", "panel"]).test_error.mean().reset_index()
        for axes, shown in zip(column, (chosen, placed[placed["round"] == second]), strict=True):
            for panel, errors in pivoted(shown, ["place"], "panel", "test_error").items():
                axes.plot(errors.sort_index(), label=panel, **looks[panel])
        labels = [value if isinstance(value, str) else f"{value:g}" for value in values]
        column[1].set_xticks(range(len(values)), labels)
        column[1].set_xlabel(SYMBOLS.get(name, name))
    _in_percent(grid[0, 0])
    figure.suptitle(subject)
    grid[0, 0].set_ylabel("Test error, the rest\nchosen on validation")
    grid[1, 0].set_ylabel(f"Test error{' in round 2' if second == 2 else ''},\nmean over the rest")
    return with_legend(figure, order=looks)


def _in_percent(axes: Axes) -> None:
    axes.yaxis.set_major_formatter(lambda share, _: f"{round(100 * share, 6):g}%")


def _grid(rows: int, columns: int, sharey: Any = False, height: float = 1.9) -> tuple[Figure, Any]:
    figure = Figure(
        figsize=(max(min(WIDTH, 2.5 + 2 * columns), 1.4 * columns), 0.6 + height * rows)
    )
    return figure, figure.subplots(rows, columns, sharex="col", sharey=sharey, squeeze=False)
