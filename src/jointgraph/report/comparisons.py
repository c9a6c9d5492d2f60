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
    RIVAL,
    RUN,
    Results,
    classifier_name,
    comparable,
    distinct_model_names,
    model_names,
    pivoted,
    stands_alone,
)
from jointgraph.report.style import WIDTH, dot_lines
from jointgraph.report.table import MEAN_ROW, Cell, ResultTable, signed, table_by_cell

GIVEN = "given"
DECIMALS = 5
"""Errors are stored with six digits, so closer means are tied."""
MEAN = tuple(MEAN_ROW.values())


def paired(results: Results, method: str = "", classifier: str = "") -> ResultTable:
    """A row for each cell, and in it each rival's error minus the method's, with an interval."""
    gains, subject, models = _gains(results, method, classifier)
    fixed = _reach_over_test_points(results.significance, models).reindex(columns=gains.columns)
    cells, per_seed = gains.groupby(CELL, sort=False), gains.groupby("seed").mean()
    means, reaches = cells.mean(), cells.agg(_reach_over_seeds)
    is_fixed = reaches.index.isin(fixed.index)
    reaches[is_fixed] = fixed.reindex(reaches.index[is_fixed]).to_numpy()
    # McNemar's counts say nothing of a ROC AUC.
    reaches[is_fixed & reaches.index.isin(results.by_roc_auc, level="dataset")] = np.nan
    # A mean over the cells is paired only if they have the same seeds.
    if len(means) > 1 and len(gains) == len(means) * len(per_seed):
        reach = per_seed.agg(_reach_over_seeds)
        if is_fixed.any():  # data sets are independent, but the cells of one are not
            reach = np.sqrt((reaches.groupby("dataset").sum() ** 2).sum()) / len(means)
            reach = reach.mask(reaches.isna().any())
        means.loc[MEAN, :], reaches.loc[MEAN, :] = per_seed.mean().mask(gains.isna().any()), reach
        reaches = reaches.mask(means.isna())
    rows, records = [], []
    for (cell, gain), (_, reach) in zip(means.iterrows(), reaches.iterrows(), strict=True):
        names = dict(zip(CELL, cell, strict=True))
        rows.append((names, list(map(_interval, gain, reach))))
        columns = {"rival": gain.index, "gain": gain, "low": gain - reach, "high": gain + reach}
        records.append(pd.DataFrame(names | columns))
    note = f"The method is {subject}."
    if is_fixed.any():
        datasets = ", ".join(fixed.index.unique("dataset"))
        note += f" All seeds of {datasets} test the same points, and the interval is over those."
    return table_by_cell(rows, gains.columns, pd.concat(records), note)


def _reach_over_seeds(gains: pd.Series) -> float:
    return float(gains.sem() * stats.t.ppf(1 - LEVEL / 2, gains.count() - 1))


def _reach_over_test_points(tests: pd.DataFrame, models: pd.DataFrame) -> pd.DataFrame:
    """Return half-widths for the cells whose seeds share one test set. The first model is ours.

    Resampling the points has this variance in closed form. Its mean over the seeds bounds that of
    the seeds' mean, and equals it if they predict alike.
    """
    if "test_set" not in tests:
        return pd.DataFrame(index=pd.MultiIndex.from_tuples([], names=CELL))
    tests = tests[tests.groupby(CELL).test_set.transform("nunique") == 1]
    cells = pd.MultiIndex.from_frame(tests[CELL]).unique()
    tests = tests.merge(models[MODEL][:1]).merge(models.set_axis([*RIVAL, "rival"], axis=1))
    n = tests.test_points
    variance = ((tests.wins + tests.losses) / n - ((tests.wins - tests.losses) / n) ** 2) / n
    variances = tests.assign(variance=variance).pivot_table("variance", CELL, "rival")
    return 100 * stats.norm.ppf(1 - LEVEL / 2) * np.sqrt(variances.reindex(cells))


def across_datasets(results: Results, method: str = "", classifier: str = "") -> ResultTable:
    """A row for each rival: Wilcoxon's signed-rank test over data sets, and over cells."""
    gains, subject, _ = _gains(results, method, classifier)
    cells = gains.groupby(CELL).mean()
    datasets = cells.groupby("dataset").mean()
    units = {"datasets": datasets} | ({"cells": cells} if len(cells) > len(datasets) else {})
    data = pd.DataFrame({"gain": datasets.mean()})
    header, rows = ["Rival", "Gain"], [[Cell(r), Cell(signed(g))] for r, g in data.gain.items()]
    for unit, means in units.items():
        tests = _signed_rank_tests(means.round(DECIMALS - 2))
        data = data.join(tests.add_prefix(f"{unit}_"))
        name = "Data sets" if unit == "datasets" else "Cells"
        header += [f"{name}: {column}" for column in ("won, lost", "p", "Holm's p")]
        for row, test in zip(rows, tests.itertuples(), strict=True):
            holm = Cell(_probability(test.holm_p), bold=test.holm_p < LEVEL)
            row += [Cell(f"{test.won}, {test.lost}"), Cell(_probability(test.p)), holm]
    note = f"The method is {subject}."
    if datasets.isna().any(axis=None):
        note += " Each rival is compared on the data sets that both ran."
    if (floor := 2 / 2 ** (count := int(datasets.count().max()))) >= LEVEL:
        note += f" With {count} data sets, no p over them can be below {floor:g}."
    return ResultTable(header, rows, 1, data.rename_axis("rival").reset_index(), note)


def ranks(results: Results) -> Figure:
    """A line for each model, from the best, with a dot at its rank on each data set."""
    errors = pivoted(results.errors(), CELL, "model", "error").groupby("dataset").mean()
    common, skipped = comparable(errors)
    ranked = common.round(DECIMALS - 2).rank(axis=1)
    order = list(ranked.mean().sort_values(kind="stable").index)
    figure = Figure(figsize=(WIDTH * 0.7, 1.0 + 0.2 * len(order)))
    axes = figure.add_subplot(
        xlabel=f"Rank on each of {len(ranked)} data sets (1 is best){skipped}"
    )
    dots = ranked.melt(var_name="model")
    dot_lines(axes, dots.value, dots.model, order)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    if len(order) > 1:
        best, reach = ranked.mean().min(), critical_difference(*ranked.shape)
        label = f"within the critical difference, {reach:.1f}, of the best mean rank"
        axes.axvspan(best, min(best + reach, len(order)), color="0.9", zorder=0, label=label)
        figure.legend(loc="outside upper center")
    return figure


def critical_difference(datasets: int, models: int) -> float:
    """Return how far two mean ranks must differ, by Nemenyi's test (Demšar, 2006)."""
    q = stats.studentized_range.ppf(1 - LEVEL, models, np.inf)
    return float(q * np.sqrt(models * (models + 1) / (12 * datasets)))


def _gains(
    results: Results, method: str, classifier: str
) -> tuple[pd.DataFrame, str, pd.DataFrame]:
    """Return each rival's error minus the method's in each run, in points, and the method's name.

    The third result names each model, the method's first.

    By default the method is the study's last that is no baseline, under its first classifier.
    """
    scores = results.errors()
    methods = [name for name in scores.method.unique() if name != "none"] or ["none"]
    if classifier and not method:
        methods = [*scores.method[scores.classifier == classifier].unique()] or methods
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
        # A graph's rivals are the other graphs under its classifier. A network's are all models.
        is_shared = scores.classifier == classifier
        if method != GIVEN and scores.method[is_shared].nunique() > 1:
            scores = scores[stands_alone(scores) | is_shared]
    scores = scores.assign(model=distinct_model_names(scores))
    errors = pivoted(scores, RUN, "model", "error")
    own_errors = errors.pop(scores.model[own.index[0]])
    models = pd.concat([scores.loc[own.index], scores])[[*MODEL, "model"]].drop_duplicates()
    return errors.sub(own_errors, axis=0), subject, models


def _signed_rank_tests(gains: pd.DataFrame) -> pd.DataFrame:
    differences = [column[column.notna() & (column != 0)] for _, column in gains.items()]
    p = [stats.wilcoxon(column).pvalue if len(column) else 1.0 for column in differences]
    holm = multipletests(p, method="holm")[1]
    return pd.DataFrame(
        {"won": (gains > 0).sum(), "lost": (gains < 0).sum(), "p": p, "holm_p": holm}
    )


def _interval(gain: float, reach: float) -> Cell:
    if np.isnan(reach):
        return Cell(signed(gain))
    return Cell(f"{signed(gain)} ± {reach:.1f}", bold=bool(abs(gain) > reach + 10**-DECIMALS))


def _probability(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.3f}"
