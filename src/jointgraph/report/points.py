"""Figures 1 to 4: points and graphs, coloured by their true class."""

from typing import Any

import networkx as nx
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from scipy import sparse

from jointgraph.arrays import UNLABELED, Graph, Indices, Labels, Matrix
from jointgraph.features.principal import principal_components
from jointgraph.report.snapshots import Snapshot
from jointgraph.report.style import WIDTH, look, with_legend

Snapshots = dict[str, Snapshot]

VIEW = {"elev": 12, "azim": -75}
FAINT, HOLLOW = {"alpha": 0.25, "linewidths": 0}, {"facecolors": "white", "linewidths": 0.8}
WALK_STEPS = 10
MARGIN = 0.2
BOW = 0.085
"""An arc's height over its length."""


def input_points(snapshots: Snapshots) -> Figure:
    shown = snapshots["joint"]
    figure = Figure(figsize=(WIDTH, 5))
    extent = np.ptp(shown.X, axis=0) + 2 * MARGIN
    above, side = figure.subplots(2, sharex=True, height_ratios=extent[1:3])
    _project(above, shown, "y", f"{shown.name}: from above")
    _project(side, shown, "z", "from the side")
    side.set_xlabel("x")
    return with_legend(figure)


def graphs_by_round(snapshots: Snapshots) -> Figure:
    joint, last = snapshots["joint"], snapshots["joint"].last_round
    panels = {
        "(a) kalo": snapshots["kalo"].graph(1),
        "(b) joint, round 1": joint.graph(1),
        f"(c) joint, round {min(2, last)}": joint.graph(min(2, last)),
        f"(d) joint, last round ({last})": joint.graph(last),
    }
    figure = Figure(figsize=(WIDTH, 2.9))
    grid = figure.subplots(2, 2, sharex=True, sharey=True)
    for axes, (title, graph) in zip(grid.flat, panels.items(), strict=True):
        count = _draw_edges(axes, graph, joint.X[:, [0, 2]], joint.truth, bowed=True)
        _project(axes, joint, "z", f"{title}\n{count}", size=7)
        reach = abs(joint.X[:, 2]).max() + BOW * np.ptp(joint.X[:, 0])
        axes.set(ylim=(-reach, reach), xlabel="x")
        axes.label_outer()
    return with_legend(figure)


def before_and_after(snapshots: Snapshots) -> Figure:
    shown = snapshots["joint"]
    figure = Figure(figsize=(WIDTH, 3.7))
    figure.suptitle(shown.name)
    panels = {
        "Input features": shown.X,
        "Learned representation": shown.embedding(shown.selected_round),
    }
    for index, (title, points) in enumerate(panels.items(), start=1):
        axes: Any = figure.add_subplot(1, 2, index, projection="3d", title=title, **VIEW)
        axes.set_box_aspect((1, 1, 0.8))
        axes.locator_params(nbins=4)
        axes.grid(False)
        for number, axis in enumerate((axes.xaxis, axes.yaxis, axes.zaxis), start=1):
            axis.set(label_text=f"PC {number}", ticklabels=[])
            axis.labelpad = -12
        top = np.pad(principal_components(points, 3), [(0, 0), (0, 2)])[:, :3]
        _scatter(axes, top, shown, size=5, faint=True)
    return with_legend(figure, columns=10)


def subgraph(snapshots: Snapshots, nodes: int = 50) -> Figure:
    shown = snapshots["joint"]
    whole = sparse.csr_array(shown.graph(shown.selected_round))
    rows = _walked_sample(whole, nodes)
    graph = whole[rows][:, rows]
    layout = nx.spring_layout(
        nx.from_scipy_sparse_array(graph), weight=None, seed=0, iterations=500, method="energy"
    )
    positions = np.array([layout[node] for node in range(len(rows))])

    figure = Figure(figsize=(WIDTH * 0.6, 4.2))
    axes = figure.add_subplot()
    count = _draw_edges(axes, graph, positions, shown.truth[rows], bowed=False)
    axes.set_title(f"{shown.name}\n{count}")
    _scatter(axes, positions, shown, size=36, rows=rows)
    axes.set_axis_off()
    return with_legend(figure, columns=5)


def _arc(ends: Matrix) -> Matrix:
    """Bow an edge away from the x-axis, since straight ones would cover each other."""
    share = np.linspace(0, 1, 24)
    arc = np.outer(1 - share, ends[0]) + np.outer(share, ends[1])
    arc[:, 1] += np.sign(ends[:, 1]).mean() * BOW * np.ptp(ends[:, 0]) * 4 * share * (1 - share)
    return arc


def _walked_sample(graph: sparse.csr_array, size: int) -> Indices:
    """Return the nodes that short random walks visit. Independent ones would share few edges."""
    rng = np.random.default_rng(0)
    visited: dict[int, None] = {}
    for node in rng.permutation(graph.shape[0]):
        for _ in range(WALK_STEPS):
            visited[node] = None
            if len(visited) == size:
                return np.array(list(visited))
            edges = slice(*graph.indptr[node : node + 2])
            if (weights := graph.data[edges]).any():
                node = rng.choice(graph.indices[edges], p=weights / weights.sum())
    return np.array(list(visited))


def _project(axes: Axes, shown: Snapshot, upward: str, title: str, size: float = 14) -> None:
    """Draw x against y or z, with one unit as long on both axes."""
    points = shown.X[:, [0, "xyz".index(upward)]]
    _scatter(axes, points, shown, size)
    xlim, ylim = np.column_stack([points.min(axis=0) - MARGIN, points.max(axis=0) + MARGIN])
    axes.set(title=title, ylabel=upward, xlim=xlim, ylim=ylim, aspect="equal")


def _scatter(
    axes: Any,
    points: Matrix,
    shown: Snapshot,
    size: float = 20,
    faint: bool = False,
    rows: Indices | slice = slice(None),
) -> None:
    truth, labeled = shown.truth[rows], shown.labeled[rows]
    flat = {"depthshade": False, "clip_on": False} if points.shape[1] == 3 else {}
    unlabeled = FAINT if faint else HOLLOW
    for index, name in [*enumerate(shown.classes), (UNLABELED, "unknown")]:
        if not (members := truth == index).any():
            continue
        style = {"color": "#BBBBBB", "marker": "."} if index == UNLABELED else look(index)
        axes.scatter(*points[members & ~labeled].T, s=size, **style, **unlabeled, **flat)
        axes.scatter(
            *points[members & labeled].T, s=size, label=name, linewidths=0.5, **style, **flat
        )


def _draw_edges(axes: Axes, graph: Graph, points: Matrix, truth: Labels, bowed: bool) -> str:
    """Return a line that says how many of the edges join two classes."""
    upper = sparse.triu(graph, k=1).tocoo()
    known = (truth[upper.row] != UNLABELED) & (truth[upper.col] != UNLABELED)
    crossing = known & (truth[upper.row] != truth[upper.col])
    segments = np.stack([points[upper.row], points[upper.col]], axis=1)
    lines = LineCollection(
        [_arc(ends) if bowed else ends for ends in segments],
        colors=["#000000" if crosses else "#88888866" for crosses in crossing],
        linestyles=["--" if crosses else "-" for crosses in crossing] or "-",
        linewidths=0.35 if bowed else 0.6,
        zorder=0,
    )
    axes.add_collection(lines)
    return f"{crossing.sum()} of {len(segments)} edges join two classes"
