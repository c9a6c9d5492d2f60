"""Compare one method with its rivals over the seeds of a cell, and across data sets."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from scipy import stats
from statsmodels.stats.multitest import multipletests

from jointgraph.report.gains import DECIMALS, Gains, is_significant, reach_over_seeds
from jointgraph.report.results import CELL, LEVEL, Results, comparable, pivoted, pooling_note
from jointgraph.report.style import COLUMN, dot_lines, wrapped
from jointgraph.report.table import MEAN_ROW, Cell, ResultTable, signed, table_by_cell

MEAN = tuple(MEAN_ROW.values())


def paired(results: Results, method: str = "", classifier: str = "") -> ResultTable:
    """A row for each cell, and in it each rival's error minus the method's, with an interval."""
    gains = Gains.of(results, method, classifier)
    means, reaches, per_seed = gains.means, gains.reaches, gains.runs.groupby("seed").mean()
    note = f"The method is {gains.subject}."
    if len(gains.fixed):
        datasets = ", ".join(gains.fixed.unique("dataset"))
        note += f" All seeds of {datasets} test the same points, and the interval is over those."
    # A mean over the cells is paired only if they have the same seeds.
    if len(means) > 1 and len(gains.runs) == len(means) * len(per_seed):
        note += pooling_note(means.index.to_frame(index=False))
        reach = per_seed.agg(reach_over_seeds)
        if len(gains.fixed):  # data sets are independent, but the cells of one are not
            reach = np.sqrt((reaches.groupby("dataset").sum() ** 2).sum()) / len(means)
            reach = reach.mask(reaches.isna().any())
        means.loc[MEAN, :] = per_seed.mean().mask(gains.runs.isna().any())
        reaches.loc[MEAN, :] = reach
        reaches = reaches.mask(means.isna())
    rows, records = [], []
    for (cell, gain), (_, reach) in zip(means.iterrows(), reaches.iterrows(), strict=True):
        names = dict(zip(CELL, cell, strict=True))
        rows.append((names, list(map(_interval, gain, reach))))
        columns = {"rival": gain.index, "gain": gain, "low": gain - reach, "high": gain + reach}
        records.append(pd.DataFrame(names | columns))
    return table_by_cell(rows, means.columns, pd.concat(records), note)


def across_datasets(results: Results, method: str = "", classifier: str = "") -> ResultTable:
    """A row for each rival: Wilcoxon's signed-rank test over data sets, and over cells."""
    gains = Gains.of(results, method, classifier)
    cells = gains.means
    datasets = cells.groupby("dataset").mean()
    units = {"datasets": datasets} | ({"cells": cells} if len(cells) > len(datasets) else {})
    data = pd.DataFrame({"gain": datasets.mean()})
    header, rows = ["Rival", "Gain"], [[Cell(r), Cell(signed(g))] for r, g in data.gain.items()]
    for unit, means in units.items():
        tests = _signed_rank_tests(means.round(DECIMALS))
        data = data.join(tests.add_prefix(f"{unit}_"))
        name = "Data sets" if unit == "datasets" else "Cells"
        header += [f"{name}: {column}" for column in ("won, lost", "p", "Holm's p")]
        for row, test in zip(rows, tests.itertuples(), strict=True):
            holm = Cell(_probability(test.holm_p), bold=test.holm_p < LEVEL)
            row += [Cell(f"{test.won}, {test.lost}"), Cell(_probability(test.p)), holm]
    note = f"The method is {gains.subject}.{pooling_note(cells.index.to_frame(index=False))}"
    if datasets.isna().any(axis=None):
        note += " Each rival is compared on the data sets that both ran."
    if (floor := 2 / 2 ** (count := int(datasets.count().max()))) >= LEVEL:
        note += f" With {count} data sets, no p over them can be below {floor:g}."
    return ResultTable(header, rows, 1, data.rename_axis("rival").reset_index(), note)


def ranks(results: Results) -> Figure:
    """A line for each model, from the best, with a dot at its rank on each data set."""
    errors = pivoted(results.errors(), CELL, "model", "error").groupby("dataset").mean()
    common, skipped = comparable(errors)
    ranked = common.round(DECIMALS).rank(axis=1)
    means = ranked.mean().sort_values(kind="stable")
    label = wrapped(f"Rank on each of {len(ranked)} data sets (1 is best){skipped}")
    figure = Figure(figsize=(COLUMN, 0.7 + 0.16 * len(means) + 0.13 * label.count("\n")))
    axes = figure.add_subplot()
    figure.supxlabel(label, fontsize="medium")
    dots = ranked.melt(var_name="model")
    dot_lines(axes, dots.value, dots.model, [*means.index])
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    side = axes.secondary_yaxis("right")
    side.set_ticks(range(len(means)), means.map("{:.1f}".format))
    side.set_ylabel("Mean rank")
    if len(means) > 1:
        best, reach = means.min(), critical_difference(*ranked.shape)
        axes.axvspan(best, min(best + reach, len(means)), color="0.9", zorder=0)
        axes.set_title(f"Critical difference: {reach:.1f}", fontsize="medium")
    return figure


def critical_difference(datasets: int, models: int) -> float:
    """Return how far two mean ranks must differ, by Nemenyi's test (Demšar, 2006)."""
    q = stats.studentized_range.ppf(1 - LEVEL, models, np.inf)
    return float(q * np.sqrt(models * (models + 1) / (12 * datasets)))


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
    return Cell(f"{signed(gain)} ± {reach:.1f}", bold=is_significant(gain, reach))


def _probability(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.3f}"
