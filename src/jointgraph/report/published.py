"""Our errors on the outside benchmarks, beside the published ones that `published.csv` holds."""

from pathlib import Path

import pandas as pd

from jointgraph.report.results import CELL, MODEL, Results, classifier_name, pivoted, stands_alone
from jointgraph.report.table import Cell, ResultTable, lowest_in_bold

BEST = "best published"


def beside_published(results: Results) -> ResultTable:
    """A row for each model and a column for each data set, in a block for each split."""
    ours = _ours(results)
    records = pd.read_csv(Path(__file__).with_name("published.csv"))
    theirs = records.merge(ours[["dataset", "split"]].drop_duplicates())
    theirs["error"] = (100 - theirs.pop("accuracy")).round(2)
    best = theirs.groupby(["dataset", "split"], as_index=False).error.min().assign(model=BEST)
    data = pd.concat([ours, theirs, best], ignore_index=True).fillna({"setting": "", "source": ""})
    data["origin"] = ["run here"] * len(ours) + ["quoted"] * (len(data) - len(ours))

    several_splits = bool(ours.groupby("dataset").split.nunique().max() > 1)
    blocks = data.groupby("split", sort=False) if several_splits else [("", data)]
    datasets = list(ours.dataset.unique())
    rows = [
        [Cell(str(split))] * several_splits + row
        for split, block in blocks
        for row in _rows(block, datasets, with_origin=not theirs.empty)
    ]
    words = ["Split"] * several_splits + ["Origin"] * (not theirs.empty) + ["Model"]
    return ResultTable([*words, *datasets, "Mean"], rows, len(words), data, _sources(theirs))


def _ours(results: Results) -> pd.DataFrame:
    errors = 100 * results.scores.groupby(CELL + MODEL, sort=False).test_error.mean()
    ours = errors.reset_index(name="error")
    names = ours.method.where(ours.method != "none", ours.classifier)
    names = names.where(stands_alone(ours), names + " + " + ours.classifier.map(classifier_name))
    if ours.groupby("dataset").features.nunique().max() > 1:
        names = ours.features + ": " + names
    return ours.assign(model=names)[["dataset", "split", "model", "error"]]


def _rows(block: pd.DataFrame, datasets: list[str], with_origin: bool) -> list[list[Cell]]:
    errors = pivoted(block, ["origin", "model"], "dataset", "error").reindex(columns=datasets)
    # A mean over only some of the data sets would not be comparable with the others.
    errors = pd.concat([errors, errors.mean(axis=1, skipna=False)], axis=1)
    columns = [lowest_in_bold(column, ".1f") for _, column in errors.items()]
    return [
        [Cell(origin)] * with_origin
        + [Cell(str(model)), *(Cell(cell.text, cell.bold and model != BEST) for cell in cells)]
        for (origin, model), *cells in zip(errors.index, *columns, strict=True)
    ]


def _sources(theirs: pd.DataFrame) -> str:
    methods = theirs.drop_duplicates("model")
    settings = [f"{row.model} {row.setting}." for row in methods.itertuples()]
    sources = [
        f"The figures of {', '.join(part.model.unique())} were read from {source}."
        for source, part in theirs.groupby("source", sort=False)
    ]
    return " ".join(settings + sources)
