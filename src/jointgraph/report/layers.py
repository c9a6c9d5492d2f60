"""The weights that a layer mix gave to the encoder's layers."""

from matplotlib.figure import Figure

from jointgraph.report.results import Results, split_name
from jointgraph.report.style import WIDTH, line_looks, with_legend

PREFIX = "layer_"


def layer_weights(results: Results, method: str = "mix") -> Figure:
    """A panel for each data set and a line for each split, from the selected rounds."""
    rounds = results.rounds
    chosen = rounds[(rounds.method == method) & rounds.selected]
    columns = [column for column in chosen if column.startswith(PREFIX)]
    layers = [int(column.removeprefix(PREFIX)) for column in columns]
    looks = line_looks(chosen.split.unique())
    panels = chosen.groupby(["dataset", "features"], sort=False)
    figure = Figure(figsize=(min(WIDTH, 2.5 + 2 * panels.ngroups), 2.5))
    (row,) = figure.subplots(1, panels.ngroups, sharey=True, squeeze=False)
    for axes, ((dataset, features), part) in zip(row, panels, strict=True):
        axes.axhline(0, color="grey", linewidth=0.5)
        for split, runs in part.groupby("split", sort=False):
            mean, sd = runs[columns].mean(), runs[columns].std().fillna(0)
            axes.errorbar(layers, mean, sd, label=split_name(split), elinewidth=0.6, **looks[split])
        title = dataset if chosen.features.nunique() == 1 else f"{dataset}\n{features}"
        axes.set(title=title, xlabel="Layer", xticks=layers)
    row[0].set_ylabel("Weight")
    return with_legend(figure)
