"""Tables that sum a study up: mean scores, run times and the chosen hyperparameters."""

import json
import math
from collections.abc import Sequence

import pandas as pd

from jointgraph.errors import InputError
from jointgraph.report.results import (
    CELL,
    MODEL,
    RUN,
    Results,
    classifier_name,
    distinct_model_names,
    pivoted,
    split_name,
)
from jointgraph.report.table import (
    Cell,
    ResultTable,
    error_table,
    formatted,
    highest_in_bold,
    plain_table,
)

COUNTS = {"below_baselines": "Below every baseline", "daggers": "†", "double_daggers": "‡"}
MEASURES = {
    "test_error": ("Test error", ".1%"),
    "balanced_accuracy": ("Balanced accuracy", ".1%"),
    "macro_f1": ("Macro-F1", ".1%"),
    "binary_f1": ("F1", ".1%"),
    "micro_f1": ("Micro-F1", ".1%"),
    "micro_f1_told_count": ("Micro-F1, told the count", ".1%"),
    "roc_auc": ("ROC AUC", ".1%"),
    "expected_error": ("Expected error", ".1%"),
    "mean_degree": ("Mean degree", ",.1f"),
    "within_class": ("Edges within a class", ".1%"),
    "within_class_weight": ("Weight within a class", ".1%"),
    "components": ("Components", ",.1f"),
}
"""The heading and the format of each column of scores.csv."""


def summary(results: Results) -> ResultTable:
    """A row for each model on each kind of features."""
    cells = results.of(toy=False).groupby(CELL + MODEL, sort=False).test_error.mean().reset_index()
    cells = cells.join(results.marks, on=CELL + MODEL)
    is_baseline = cells.method.isin(results.baselines)
    rivals = cells.test_error.where(is_baseline).groupby([cells[k] for k in [*CELL, "classifier"]])
    lowest = rivals.transform("min").mask(is_baseline)
    cells = cells.assign(
        below_baselines=(cells.test_error < lowest).astype(float).where(lowest.notna()),
        daggers=cells.dagger.mask(is_baseline),
        double_daggers=cells.double_dagger,
    )
    groups = cells.groupby(["features", "classifier", "method"], sort=False)
    data = groups.test_error.agg(test_error="mean", cells="size")
    data[list(COUNTS)] = groups[list(COUNTS)].sum(min_count=1).to_numpy()
    data = data.reset_index()
    data = data.iloc[
        data.groupby(["features", "classifier"], sort=False).ngroup().argsort(kind="stable")
    ]
    counts = [key for key in COUNTS if data[key].notna().any()]
    best = data.groupby("features").test_error.transform("min").round(3)
    rows = [
        [
            *(Cell(name) for name in (row.features, classifier_name(row.classifier), row.method)),
            Cell(f"{row.test_error:.1%}", bold=round(row.test_error, 3) == best[index]),
            *(Cell("–" if pd.isna(n) else f"{n:.0f} of {row.cells}") for n in row[counts]),
        ]
        for index, row in data.iterrows()
    ]
    header = ["Features", "Classifier", "Method", "Test error", *(COUNTS[key] for key in counts)]
    note = results.marks_note(cells.assign(dagger=cells.daggers))
    if "below_baselines" in counts and "daggers" not in counts:
        note = f"The baseline graphs are {', '.join(results.baselines)}. {note}"
    if data.groupby("features").cells.nunique().max() > 1:
        note += " Some models were left out of some cells, so their means are not comparable."
    return ResultTable(header, rows, 3, data.fillna(dict.fromkeys(COUNTS, 0)), note)


def by_split(results: Results) -> ResultTable:
    """A row for each model, and a column for each split."""
    return error_table(pivoted(results.of(toy=False), MODEL, "split", "test_error"))


def scores_by_set(
    results: Results,
    datasets: list[str],
    by_f1: Sequence[str] = (),
    measure: str | None = None,
    blocks: str = "split",
) -> ResultTable:
    """A row for each model: its accuracy on these sets, its F1 or its `measure`, and their mean.

    `blocks` is "split" or "features".
    """
    runs = results.scores[results.scores.dataset.isin(datasets)]
    _require(runs, [measure or "binary_f1"])
    score = 100 * (
        runs[measure]
        if measure
        else runs.binary_f1.where(runs.dataset.isin(by_f1), 1 - runs.test_error)
    )
    runs = runs.assign(score=score, model=distinct_model_names(runs))
    scores = pivoted(runs, [blocks, "model"], "dataset", "score")
    scores["Mean"] = scores.mean(axis=1, skipna=False)
    rows = [
        [Cell(split_name(split)), Cell(model), *cells]
        for split, block in scores.groupby(blocks, sort=False)
        for (_, model), *cells in zip(
            block.index,
            *(highest_in_bold(c, formatted(c, ".1f")) for _, c in block.items()),
            strict=True,
        )
    ]
    return ResultTable([blocks.capitalize(), "Model", *scores], rows, 2, scores.reset_index())


def mean_errors(
    results: Results, rows: list[str] | str, across: str, measure: str, candidates: bool = False
) -> ResultTable:
    """Average an error of the selected models, or of all `candidates`.

    `rows` and `across` name columns of scores.csv, or hyperparameters.
    """
    frame = results.candidates if candidates else results.scores
    if frame.empty:
        raise InputError("This study has no candidates.csv, so leave out `candidates`.")
    frame = frame.join(pd.DataFrame(map(json.loads, frame.params)), rsuffix=" (parameter)")
    frame["params"] = frame.params.str.replace('[{}"]', "", regex=True)
    rows = [rows] if isinstance(rows, str) else rows
    _require(frame, [*rows, across, measure])
    errors = pivoted(frame, rows, across, measure)
    if errors.shape[1] > 1:
        errors["mean"] = errors.mean(axis=1, skipna=False)
    return error_table(errors)


def means(
    results: Results, columns: list[str] | dict[str, str], first_classifier: bool = False
) -> ResultTable:
    """A row for each data set and model that has these columns. A mapping gives their headings."""
    looks = {column: MEASURES.get(column, (column, ".3g")) for column in columns}
    if isinstance(columns, dict):
        looks, columns = {name: (heading, ".3f") for name, heading in columns.items()}, [*columns]
    scores = results.of(toy=False)
    _require(scores, columns)
    scores = scores.dropna(subset=columns, how="all")
    if first_classifier:
        scores = scores[scores.classifier == scores.groupby("method").classifier.transform("first")]
    scores = scores.assign(model=distinct_model_names(scores))
    keys = ["dataset", *["features"] * (scores.features.nunique() > 1), "model"]
    data = scores.groupby(keys, sort=False)[columns].mean().reset_index()
    headings = ["Data", *map(str.capitalize, keys[1:])]
    names = [(heading, data[key]) for heading, key in zip(headings, keys, strict=True)]
    numbers = [(heading, formatted(data[key], spec)) for key, (heading, spec) in looks.items()]
    return plain_table(names + numbers, len(keys), data)


def run_times(results: Results) -> ResultTable:
    """A row for each model: the seconds and the memory that a run took, by data set."""
    runs = _run_costs(results)
    seconds, peaks = (pivoted(runs, ["model"], "dataset", key) for key in ("seconds", "peak_mb"))
    beside = peaks.map(lambda mb: f" ({mb:,.0f})" * pd.notna(mb))
    columns = [(name, formatted(seconds[name], ",.2f") + beside[name]) for name in seconds]
    known = peaks.dropna(axis=1, how="all").add_suffix(": MB")
    note = "In brackets, the megabytes by which a job's peak memory rose." * (not known.empty)
    data = seconds.join(known).reset_index()
    return plain_table([("Model", seconds.index), *columns], 1, data, note)


def summed_times(results: Results) -> ResultTable:
    """A row for each model, and a column for each split: a run's seconds on all data sets."""
    seconds = pivoted(_run_costs(results), ["model", "split"], "dataset", "seconds")
    total = seconds.sum(axis=1, skipna=False).reset_index(name="seconds")
    sums = pivoted(total, ["model"], "split", "seconds")
    columns = [(split_name(split), formatted(sums[split], ",.0f")) for split in sums]
    return plain_table([("Model", sums.index), *columns], 1, sums.reset_index())


def _run_costs(results: Results) -> pd.DataFrame:
    """Return the seconds and the peak memory of all of a model's candidates, in each run."""
    tried = results.real_candidates()
    tried = tried.assign(model=distinct_model_names(tried), peak_mb=tried.get("peak_mb", math.nan))
    runs = tried.groupby([*RUN, "model"], sort=False)
    return runs.agg({"seconds": "sum", "peak_mb": "max"}).reset_index()


def choices(results: Results) -> ResultTable:
    """Show how often each value won, and flag a grid whose end won in most runs."""
    records = []
    for row in results.of(toy=False).itertuples():
        grid = results.grids.get((row.dataset, row.method, row.classifier), {})
        for name, value in json.loads(row.params).items():
            edge = _edge(value, grid.get(name, []))
            records.append((row.method, row.classifier, name, json.dumps(value), edge))
    keys = [*MODEL, "parameter", "value", "edge"]
    counts = pd.DataFrame(records, columns=keys).groupby(keys, sort=False).size()
    data = counts.reset_index(name="runs")
    rows = []
    for (method, classifier, parameter), part in data.groupby(keys[:3], sort=False):
        runs = part.groupby("value", sort=False).runs.sum()
        runs = runs.sort_index(
            key=lambda values: pd.to_numeric(values, errors="coerce"), kind="stable"
        )
        chosen = ", ".join(f"{value} ({count})" for value, count in runs.items())
        for edge, count in part.groupby("edge").runs.sum().items():
            if edge and count > runs.sum() / 2:
                chosen += f". At the grid's edge: its {edge} value won {count} of {runs.sum()} runs"
        rows.append([*map(Cell, [method, classifier_name(classifier), parameter, chosen])])
    header = ["Method", "Classifier", "Parameter", "Values (runs)"]
    return ResultTable(header, rows, 4, data[[*keys[:-1], "runs", "edge"]])


def _edge(value: object, tried: list[object]) -> str:
    """Of two values each is an end, so that says nothing."""
    numbers = [each for each in tried if isinstance(each, int | float)]
    if len(numbers) < 3:
        return ""
    return "largest" if value == max(numbers) else "smallest" if value == min(numbers) else ""


def _require(scores: pd.DataFrame, columns: list[str]) -> None:
    if missing := [column for column in columns if column not in scores]:
        raise InputError(
            f"scores.csv has no column {missing[0]!r}. It has: {', '.join(scores)}. "
            "If the results are from an earlier version, run the study again."
        )
