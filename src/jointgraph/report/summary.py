"""Tables that sum a study up: mean errors, and the hyperparameters that were chosen."""

import json
from collections import Counter

import pandas as pd

from jointgraph.report.results import CELL, MODEL, Results, classifier_name, split_name
from jointgraph.report.table import Cell, Table


def summary(results: Results) -> Table:
    """A row for each model on each kind of features."""
    cells = results.of(toy=False).groupby(CELL + MODEL, sort=False)[["test_error"]].mean()
    cells["daggers"] = cells.index.isin(results.daggers())
    cells["tested"] = cells.index.isin(results.tested())
    cells = cells.reset_index()
    baseline = cells.test_error.where(cells.method.isin(results.baselines))
    lowest = baseline.groupby([cells[key] for key in [*CELL, "classifier"]]).transform("min")
    cells["below_baselines"] = cells.test_error < lowest
    cells["compared"] = lowest.notna() & baseline.isna()
    cells["tested"] &= baseline.isna()

    groups = cells.groupby(["features", "classifier", "method"], sort=False)
    data = groups.agg(
        test_error=("test_error", "mean"),
        cells=("test_error", "size"),
        below_baselines=("below_baselines", "sum"),
        daggers=("daggers", "sum"),
        compared=("compared", "any"),
        tested=("tested", "any"),
    ).reset_index()
    data = data.iloc[
        data.groupby(["features", "classifier"], sort=False).ngroup().argsort(kind="stable")
    ]
    best = data.groupby("features").test_error.transform("min").round(3)
    rows = [
        [
            *(Cell(name) for name in (row.features, classifier_name(row.classifier), row.method)),
            Cell(f"{row.test_error:.3f}", bold=round(row.test_error, 3) == best[index]),
            Cell(f"{row.below_baselines} of {row.cells}" if row.compared else "–"),
            Cell(f"{row.daggers} of {row.cells}" if row.tested else "–"),
        ]
        for index, row in data.iterrows()
    ]
    header = ["Features", "Classifier", "Method", "Test error", "Below every baseline", "†"]
    return Table(header, rows, 3, data.drop(columns=["compared", "tested"]))


def by_split(results: Results) -> Table:
    """A row for each model, and a column for each split."""
    scores = results.of(toy=False)
    errors = scores.groupby([*MODEL, "split"], sort=False).test_error.mean().unstack(sort=False)
    best = errors.min().round(3)
    rows = [
        [
            Cell(method),
            Cell(classifier_name(classifier)),
            *(Cell(f"{error:.3f}", bold=round(error, 3) == best[s]) for s, error in row.items()),
        ]
        for (method, classifier), row in errors.iterrows()
    ]
    return Table(["Method", "Classifier", *map(split_name, errors)], rows, 2, errors.reset_index())


def choices(results: Results) -> Table:
    """Show how often each value won, and so whether a grid is too narrow."""
    counts = Counter(
        (row.method, row.classifier, parameter, json.dumps(value))
        for row in results.of(toy=False).itertuples()
        for parameter, value in json.loads(row.params).items()
    )
    columns = [*MODEL, "parameter", "value", "runs"]
    data = pd.DataFrame([(*key, runs) for key, runs in counts.items()], columns=columns)
    rows = []
    for (method, classifier, parameter), part in data.groupby(columns[:3], sort=False):
        ordered = part.sort_values("value", key=lambda v: pd.to_numeric(v, errors="coerce"))
        chosen = ", ".join(f"{row.value} ({row.runs})" for row in ordered.itertuples())
        rows.append(
            [Cell(text) for text in (method, classifier_name(classifier), parameter, chosen)]
        )
    return Table(["Method", "Classifier", "Parameter", "Values (runs)"], rows, 4, data)
