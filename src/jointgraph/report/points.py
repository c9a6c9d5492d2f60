"""Figures 1 to 4: points and graphs, coloured by their true class."""

from typing import Any

import networkx as nx
import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from mpl_toolkits.mplot3d.art3d import Line3DCollection
from scipy import sparse

from jointgraph.arrays import UNLABELED, Graph, Indices, Labels, Matrix
from jointgraph.report.snapshots import Snapshot
from jointgraph.report.style import WIDTH, look, shared_legend

Snapshots = dict[str, Snapshot]

VIEW = {"elev": 12, "azim": -75}
WALK_STEPS = 10


def input_points(snapshots: Snapshots) -> Figure:
    shown = snapshots["joint"]
    figure = Figure(figsize=(WIDTH * 0.6, 2.8))
    axes = _space(figure, (1, 1, 1), shown.name, ["x", "y", "z"], (2, 1, 1), zoom=1.25)
    _scatter(axes, shown.X, shown)
    shared_legend(figure)
    return figure


def graphs_by_round(snapshots: Snapshots) -> Figure:
    joint, last = snapshots["joint"], snapshots["joint"].last_round
    panels = {
        "(a) kalo": snapshots["kalo"].graph(1),
        "(b) joint, round 1": joint.graph(1),
        f"(c) joint, round {min(2, last)}": joint.graph(min(2, last)),
        f"(d) joint, last round ({last})": joint.graph(last),
    }
    figure = Figure(figsize=(WIDTH, 5))
    for index, (title, graph) in enumerate(panels.items(), start=1):
        segments, crossing, style = _edges(graph, joint.X, joint.truth)
        heading = f"{title}\n{crossing} of {len(segments)} edges join two classes"
        axes = _space(figure, (2, 2, index), heading, ["x", "y", "z"], (2, 1, 1), zoom=1.35)
        axes.add_collection3d(Line3DCollection(segments, clip_on=False, **style))
        _scatter(axes, joint.X, joint, size=12)
    shared_legend(figure)
    return figure


def before_and_after(snapshots: Snapshots) -> Figure:
    shown = snapshots["joint"]
    figure = Figure(figsize=(WIDTH, 3.7))
    figure.suptitle(shown.name)
    panels = {
        "Input features": shown.X,
        "Learned representation": shown.embedding(shown.selected_round),
    }
    for index, (title, points) in enumerate(panels.items(), start=1):
        axes = _space(figure, (1, 2, index), title, ["PC 1", "PC 2", "PC 3"], aspect=(1, 1, 0.8))
        axes.set(xticklabels=[], yticklabels=[], zticklabels=[])
        for axis in (axes.xaxis, axes.yaxis, axes.zaxis):
            axis.labelpad = -12
        _scatter(axes, _principal_components(points), shown, size=5, faint=True)
    shared_legend(figure, columns=10)
    return figure


def subgraph(snapshots: Snapshots, nodes: int = 50) -> Figure:
    shown = snapshots["joint"]
    whole = sparse.csr_array(shown.graph(shown.selected_round))
    rows = _walked_sample(whole, nodes)
    graph = whole[rows][:, rows]
    layout = nx.spring_layout(
        nx.from_scipy_sparse_array(graph), weight=None, seed=0, iterations=500, method="energy"
    )
    positions = np.array([layout[node] for node in range(len(rows))])
    segments, crossing, style = _edges(graph, positions, shown.truth[rows])

    figure = Figure(figsize=(WIDTH * 0.6, 4.2))
    axes = figure.add_subplot(
        title=f"{shown.name}\n{crossing} of {len(segments)} edges join two classes"
    )
    axes.add_collection(LineCollection(segments, zorder=0, **style))
    _scatter(axes, positions, shown, size=36, rows=rows)
    axes.set_axis_off()
    shared_legend(figure, columns=5)
    return figure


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


def _space(
    figure: Figure,
    place: tuple[int, int, int],
    title: str,
    names: list[str],
    aspect: Any,
    zoom: float = 1,
) -> Any:
    axes: Any = figure.add_subplot(*place, projection="3d", title=title, **VIEW)
    axes.set(xlabel=names[0], ylabel=names[1], zlabel=names[2])
    axes.set_box_aspect(aspect, zoom=zoom)
    axes.locator_params(nbins=4)
    axes.locator_params(axis="y", nbins=2)
    axes.patch.set_alpha(0)
    axes.tick_params(pad=-2, labelsize=6)
    for axis in (axes.xaxis, axes.yaxis, axes.zaxis):
        axis.labelpad = -5
    axes.grid(False)
    return axes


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
    for index, name in [*enumerate(shown.classes), (UNLABELED, "unknown")]:
        if not (members := truth == index).any():
            continue
        style = {"color": "#BBBBBB", "marker": "."} if index == UNLABELED else look(index)
        unlabeled = (
            {"alpha": 0.25, "linewidths": 0}
            if faint
            else {"facecolors": "white", "linewidths": 0.8}
        )
        axes.scatter(*points[members & ~labeled].T, s=size, **style, **unlabeled, **flat)
        axes.scatter(
            *points[members & labeled].T, s=size, label=name, linewidths=0.5, **style, **flat
        )


def _edges(graph: Graph, points: Matrix, truth: Labels) -> tuple[Any, int, dict[str, Any]]:
    """Return the edges' segments, how many of them join two classes, and their styles."""
    upper = sparse.triu(graph, k=1).tocoo()
    known = (truth[upper.row] != UNLABELED) & (truth[upper.col] != UNLABELED)
    crossing = known & (truth[upper.row] != truth[upper.col])
    style = {
        "colors": ["#000000" if crosses else "#88888866" for crosses in crossing],
        "linestyles": ["--" if crosses else "-" for crosses in crossing] or "-",
        "linewidths": 0.6,
    }
    return (
        list(np.stack([points[upper.row], points[upper.col]], axis=1)),
        int(crossing.sum()),
        style,
    )


def _principal_components(points: Matrix) -> Matrix:
    centred = points - points.mean(axis=0)
    top = centred @ np.linalg.svd(centred, full_matrices=False)[2][:3].T
    return np.pad(top, [(0, 0), (0, 3 - top.shape[1])])
