"""Compare one method with its rivals over the seeds of a cell, and across data sets."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from scipy import stats
from statsmodels.stats.multitest import multipletests

from jointgraph.errors import InputError
from jointgraph.report.results import (
    CELL,
    LEVEL,
    MODEL,
    RUN,
    Results,
    classifier_name,
    distinct_model_names,
    model_names,
    pivoted,
    stands_alone,
)
from jointgraph.report.style import WIDTH, dot_lines
from jointgraph.report.table import ROW_HEADINGS, Cell, ResultTable, naming_columns, row_names

DECIMALS = 5
"""Errors are stored with six digits, so closer means are tied."""


def paired(results: Results, method: str = "", classifier: str = "") -> ResultTable:
    """A row for each cell, and in it each rival's error minus the method's, with an interval."""
    gains, subject = _gains(results, method, classifier)
    per_seed = gains.groupby("seed").mean()
    parts = [
        (dict(zip(CELL, cell, strict=True)), part) for cell, part in gains.groupby(CELL, sort=False)
    ]
    # A mean over the cells is paired only if they have the same seeds.
    if len(parts) > 1 and len(gains) == len(parts) * len(per_seed):
        parts.append(({"dataset": "mean", "features": "", "split": ""}, per_seed))
    naming = naming_columns(gains.index.to_frame())
    rows, records = [], []
    for names, part in parts:
        reach = part.sem() * stats.t.ppf(1 - LEVEL / 2, part.count() - 1)
        gain = part.mean()
        rows.append(row_names(names, naming) + list(map(_interval, gain, reach)))
        columns = {"rival": part.columns, "gain": gain, "low": gain - reach, "high": gain + reach}
        records.append(pd.DataFrame(names | columns))
    header = [*(ROW_HEADINGS[key] for key in naming), *gains]
    return ResultTable(header, rows, len(naming), pd.concat(records), f"The method is {subject}.")


def across_datasets(results: Results, method: str = "", classifier: str = "") -> ResultTable:
    """A row for each rival: Wilcoxon's signed-rank test over data sets, and over cells."""
    gains, subject = _gains(results, method, classifier)
    cells = gains.groupby(CELL).mean()
    datasets = cells.groupby("dataset").mean()
    units = {"datasets": datasets} | ({"cells": cells} if len(cells) > len(datasets) else {})
    data = pd.DataFrame({"gain": datasets.mean()})
    header, rows = ["Rival", "Gain"], [[Cell(r), Cell(_signed(g))] for r, g in data.gain.items()]
    for unit, means in units.items():
        tests = _signed_rank_tests(means.round(DECIMALS - 2))
        data = data.join(tests.add_prefix(f"{unit}_"))
        header += [f"{'Data sets' if unit == 'datasets' else 'Cells'}: won, lost", "p", "Holm's p"]
        for row, test in zip(rows, tests.itertuples(), strict=True):
            holm = Cell(_probability(test.holm_p), bold=test.holm_p < LEVEL)
            row += [Cell(f"{test.won}, {test.lost}"), Cell(_probability(test.p)), holm]
    note = f"The method is {subject}."
    if (floor := 2 / 2 ** len(datasets)) >= LEVEL:
        note += f" With {len(datasets)} data sets, no p over them can be below {floor:g}."
    return ResultTable(header, rows, 1, data.rename_axis("rival").reset_index(), note)


def ranks(results: Results) -> Figure:
    """A line for each model, from the best, with a dot at its rank on each data set."""
    scores = results.of(toy=False)
    scores = scores.assign(model=distinct_model_names(scores))
    errors = pivoted(scores, CELL, "model", "test_error").groupby("dataset").mean()
    ranked = errors.dropna(axis=1).round(DECIMALS).rank(axis=1)
    order = list(ranked.mean().sort_values(kind="stable").index)
    figure = Figure(figsize=(WIDTH * 0.7, 0.8 + 0.2 * len(order)))
    axes = figure.add_subplot(xlabel=f"Rank on each of {len(ranked)} data sets (1 is best)")
    dots = ranked.melt(var_name="model")
    dot_lines(axes, dots.value, dots.model, order)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    return figure


def _gains(results: Results, method: str, classifier: str) -> tuple[pd.DataFrame, str]:
    """Return each rival's error minus the method's in each run, in points, and the method's name.

    By default the method is the study's last that is no baseline, under its first classifier.
    """
    scores = results.of(toy=False)
    methods = [name for name in scores.method.unique() if name != "none"] or ["none"]
    method = method or ([m for m in methods if m not in results.baselines] or methods)[-1]
    own = scores[(scores.method == method) & ((scores.classifier == classifier) | (not classifier))]
    if own.empty:
        wanted = f"{method!r} under {classifier!r}" if classifier else repr(method)
        raise InputError(
            f"The study has no method {wanted} to compare. It has: {', '.join(methods)}."
        )
    own = own.iloc[[0]]
    classifier, subject = own.classifier.item(), model_names(own).item()
    if not stands_alone(own).item():
        subject += f" under {classifier_name(classifier)}"
        # Its rivals are the models of its accuracy table, unless it has that table to itself.
        shared = scores[stands_alone(scores) | (scores.classifier == classifier)]
        scores = shared if shared.groupby(MODEL).ngroups > 1 else scores
    scores = scores.assign(model=distinct_model_names(scores))
    errors = 100 * pivoted(scores, RUN, "model", "test_error")
    own_errors = errors.pop(scores.model[own.index[0]])
    return errors.sub(own_errors, axis=0), subject


def _signed_rank_tests(gains: pd.DataFrame) -> pd.DataFrame:
    differences = [column[column.notna() & (column != 0)] for _, column in gains.items()]
    p = [stats.wilcoxon(column).pvalue if len(column) else 1.0 for column in differences]
    holm = multipletests(p, method="holm")[1]
    return pd.DataFrame(
        {"won": (gains > 0).sum(), "lost": (gains < 0).sum(), "p": p, "holm_p": holm}
    )


def _interval(gain: float, reach: float) -> Cell:
    if np.isnan(reach):
        return Cell("–" if np.isnan(gain) else _signed(gain))
    return Cell(f"{_signed(gain)} ± {reach:.1f}", bold=bool(abs(gain) > reach + 10**-DECIMALS))


def _signed(gain: float) -> str:
    return f"{gain:+z.1f}".replace("-", "−")


def _probability(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.3f}"
