"""Tables 1 and 2: test accuracy of each method."""

import pandas as pd

from jointgraph.report.results import CELL, MARKS, MODEL, Results, model_names, stands_alone
from jointgraph.report.table import MEAN_ROW, Cell, ResultTable, table_by_cell

DIGIT_SPACE = "\N{FIGURE SPACE}"


def accuracy(
    results: Results, classifiers: list[str] | None = None, toy: bool = False
) -> ResultTable:
    """A row for each cell and classifier, and a column for each method."""
    data = _summarised(results, classifiers, toy)
    note = results.marks_note(data)
    data[[*MARKS]] = data[[*MARKS]] == 1
    widths = data.groupby("model").sd.max().map(lambda sd: len(f"{sd:.1f}"))[data.model.unique()]
    rows = [
        (row.iloc[0], _cells(row.set_index("model"), widths))
        for _, row in data.groupby([*CELL, "classifier"], sort=False)
    ]
    if len(rows) > 1 and not toy and data.features.nunique() == data.classifier.nunique() == 1:
        groups = data.groupby("model")
        mean = groups[["accuracy"]].mean()[groups.size() == len(rows)]  # of all rows, or none
        mean = mean.assign(sd=float("nan"), dagger=False, double_dagger=False)
        rows.append((MEAN_ROW, _cells(mean, widths)))
    return table_by_cell(rows, widths.index, data, note)


def _summarised(results: Results, classifiers: list[str] | None, toy: bool) -> pd.DataFrame:
    scores = results.of(toy)
    scores = scores.assign(accuracy=100 * (1 - scores.test_error))
    runs = scores.groupby(CELL + MODEL, sort=False).accuracy
    data = runs.agg(accuracy="mean", sd="std").reset_index()
    data["model"] = model_names(data)
    on_graphs, alone = data[~stands_alone(data)], data[stands_alone(data)]
    parts = [
        pd.concat([on_graphs[on_graphs.classifier == classifier], alone])
        .join(results.marks_under(classifier), on=CELL + MODEL)
        .assign(classifier=classifier)
        for classifier in classifiers or list(on_graphs.classifier.unique()) or [""]
    ]
    columns = [*CELL, "classifier", "model", "accuracy", "sd", "seeds", *MARKS]
    return pd.concat(parts, ignore_index=True).reindex(columns=columns)


def _cells(row: pd.DataFrame, widths: pd.Series) -> list[Cell]:
    """Pad each model's deviations to one width, so that its means line up."""
    best = f"{row.accuracy.max():.1f}"

    def cell(model: str) -> Cell:
        if model not in row.index:
            return Cell("–")
        mean, sd = f"{row.accuracy[model]:.1f}", row.sd[model]
        text = mean if pd.isna(sd) else f"{mean} ± {sd:{DIGIT_SPACE}>{widths[model]}.1f}"
        return Cell(text, mean == best, bool(row.dagger[model]), bool(row.double_dagger[model]))

    return [cell(model) for model in widths.index]
