"""Our scores on given graphs, beside the published ones of `published_graphs.csv`.

Those methods may use the edges. The ones that may not are in `published.csv`.
"""

from pathlib import Path

import pandas as pd

from jointgraph.report.results import PERTURBATION, Results, perturbation_name
from jointgraph.report.table import Cell, ResultTable, highest_in_bold, plain_table, signed

BEST = "Best published"
KEY = ["dataset", "split", *PERTURBATION, "measure"]
CLEAN = {"perturbation": "none", "level": 0.0}


def beside_published(
    results: Results, splits: list[str], quoted: list[str] | None = None, attack: str = ""
) -> ResultTable:
    """A row for each data set on one of these `splits`, and a column for each of our models.

    The `quoted` methods get a column too. With an `attack`, each of its levels is a block of rows.
    """
    ours = _ours(results, splits, attack)
    theirs = _records().merge(ours[[*KEY, "name"]].drop_duplicates())
    theirs = theirs.sort_values("score", ascending=False, kind="stable")
    named = theirs[theirs.model.isin(quoted or [])]
    shown = pd.concat([named.assign(column=named.model), theirs.assign(column=BEST)])
    shown = shown.drop_duplicates(["name", "level", "column"])
    shown["number"], note = _sources(shown)
    shown["text"] = [
        f"{row.model} " * (row.column == BEST) + f"[{row.number}] {row.score:.1f}"
        for row in shown.itertuples()
    ]
    columns = [*ours.model.unique(), *(c for c in [*(quoted or []), BEST] if c in {*shown.column})]
    cells = pd.concat([ours.assign(column=ours.model), shown])
    rows = [
        [Cell(perturbation_name(*perturbation))] * bool(attack) + row
        for perturbation, block in cells.groupby(PERTURBATION, sort=False)
        for row in _rows(block, columns)
    ]
    header = ["Attack"] * bool(attack) + ["Data"]
    header += [column + " (quoted)" * (column in (quoted or [])) for column in columns]
    data = pd.concat([ours, theirs])[[*KEY, "model", "score", "source", "same_split"]]
    return ResultTable(header, rows, 1 + bool(attack), data, note)


def rivals_beside_their_own(results: Results, published_as: dict[str, list[str]]) -> ResultTable:
    """A row for each run rival that has a published figure, under one of the names that it maps to.

    The keys are like `given+gat`. Of several figures, the best is shown.
    """
    scores = results.scores.assign(**CLEAN) if results.perturbed.empty else results.perturbed
    scores = results.measured(scores).rename(columns={"model": "rival"})
    scores["model"] = (scores.method + "+" + scores.classifier).map(published_as)
    keys = [*KEY, "rival", "model"]
    ours = scores.explode("model").groupby(keys, sort=False).score.mean().reset_index(name="here")
    data = ours.merge(_records().rename(columns={"score": "published"}))
    data = data.loc[data.groupby(keys[:-1], sort=False).published.idxmax()]
    data = data.iloc[data.groupby("rival", sort=False).ngroup().argsort(kind="stable")]
    numbers, note = _sources(data)
    attacks = map(perturbation_name, data.perturbation, data.level)
    columns = {
        "Rival": data.rival,
        "Data": data.dataset.mask(data.level != 0, data.dataset + [f", {a}" for a in attacks]),
        "Published as": map("{} [{}]".format, data.model, numbers),
        "Published": data.published.map("{:.1f}".format),
        "Run here": data.here.map("{:.1f}".format),
        "Difference": map(signed, data.here - data.published),
    }
    return plain_table(columns.items(), 3, data, note)


def _records() -> pd.DataFrame:
    return pd.read_csv(Path(__file__).with_name("published_graphs.csv"))


def _ours(results: Results, splits: list[str], attack: str) -> pd.DataFrame:
    scores = results.scores.assign(**CLEAN)
    if attack and not results.perturbed.empty:
        scores = results.perturbed.query("level == 0 or perturbation == @attack")
    scores = results.measured(scores[scores.split.isin(splits)])
    means = scores.groupby([*KEY, "name", "model"], sort=False).score.mean().reset_index()
    return means.assign(text=means.score.map("{:.1f}".format)).sort_values("level", kind="stable")


def _rows(block: pd.DataFrame, columns: list[str]) -> list[list[Cell]]:
    scores, texts = (
        block.pivot(index="name", columns="column", values=values).reindex(
            index=block.name.unique(), columns=columns
        )
        for values in ("score", "text")
    )
    # A mean over other data sets than the published ones would not be comparable with theirs.
    compared = scores[scores[BEST].notna()] if BEST in {*block.column} else scores
    if len(compared) > 1 and block.name.nunique() == block.dataset.nunique():
        name = f"mean of {len(compared)}"
        scores.loc[name] = compared.mean(skipna=False)
        texts.loc[name] = scores.loc[name].map("{:.1f}".format)
    return [
        [Cell(name), *highest_in_bold(scores.loc[name], texts.loc[name])] for name in scores.index
    ]


def _sources(records: pd.DataFrame) -> tuple[list[int], str]:
    """Return the number of each record's source, and a note that lists them."""
    cited = [*zip(records.source, records.same_split, strict=True)]
    sources, doubt = sorted(set(cited)), ", which probably has the same splits"
    named = [
        f"[{number}] {source}{doubt * (same_split == 'probably')}"
        for number, (source, same_split) in enumerate(sources, 1)
    ]
    note = f"The published figures were read from: {'; '.join(named)}." if named else ""
    return [sources.index(each) + 1 for each in cited], note
