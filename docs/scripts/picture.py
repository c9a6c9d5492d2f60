"""Draw the README's picture from a real fit: python docs/scripts/picture.py"""

from pathlib import Path

import numpy as np
from matplotlib import colormaps
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from scipy import sparse
from sklearn.datasets import load_digits
from sklearn.manifold import TSNE

from jointgraph import JointGraphClassifier
from jointgraph.data.splits import only, per_class
from jointgraph.report.style import save, styled

LABELS_PER_CLASS, SEED = 3, 0
GREY = "#b4b4b4"


def picture() -> Figure:
    X, truth = load_digits(return_X_y=True)
    labeled = per_class(truth, [*"0123456789"], SEED, LABELS_PER_CLASS).train
    model = JointGraphClassifier(random_state=SEED).fit(X, only(truth, labeled))
    accuracy = np.delete(model.transduction_ == truth, labeled).mean()
    pixels, learned = (TSNE(random_state=SEED).fit_transform(Z) for Z in (X, model.embedding_))
    colours = colormaps["tab10"](np.arange(10))
    colours[7] = 0.1, 0.1, 0.4, 1  # grey means unlabeled

    figure = Figure(figsize=(9, 3))
    given, graph, result = figure.subplots(1, 3)
    given.set_title(f"1. You have {len(X):,} digits, and {len(labeled)} labels")
    graph.set_title("2. It learns a representation and a graph")
    result.set_title(f"3. It labels the rest: {accuracy:.0%} are right")
    given.scatter(*pixels.T, s=4, color=GREY, linewidths=0)
    edges = np.transpose(sparse.triu(model.graph_).nonzero())
    graph.add_collection(LineCollection(list(learned[edges]), linewidths=0.1, colors=GREY))
    graph.scatter(*learned.T, s=1, color="#555555", linewidths=0, zorder=3)
    result.scatter(*learned.T, s=5, c=colours[model.transduction_], linewidths=0)
    for axes, points in (given, pixels), (graph, learned), (result, learned):
        axes.set_axis_off()
        for row in labeled:
            disc = {"boxstyle": "circle,pad=0.15", "fc": colours[truth[row]], "ec": "white"}
            axes.text(*points[row], truth[row], color="white", size=6, ha="center", bbox=disc)
    return figure


if __name__ == "__main__":
    with styled():
        save(picture(), [Path(__file__).parents[1] / "overview.png"])
