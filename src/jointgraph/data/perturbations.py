"""Ways to spoil a run. Each returns what it changes of `X`, `graph`, `y` and `validation`."""

from pathlib import Path

import numpy as np
from numpy.random import Generator
from scipy import sparse

from jointgraph.arrays import UNLABELED, Graph, Indices, Labels, Matrix
from jointgraph.data.array_files import read_graph
from jointgraph.errors import InputError


def add_edges(graph: Graph, level: float, rng: Generator) -> dict[str, Graph]:
    """Join `level` times as many pairs as there are edges, drawn evenly from the unjoined pairs.

    Their weights are drawn from the edges' own, and so do not give them away.
    """
    edges, n = sparse.triu(graph, k=1, format="coo"), graph.shape[0]
    count, free = round(level * edges.nnz), n * (n - 1) // 2 - edges.nnz
    if count > free:
        raise InputError(
            f"The level {level:g} asks for {count} new edges, but only {free} pairs are not "
            "joined. Choose a lower level."
        )
    # The pairs i < j are numbered row by row, and a draw skips the numbers of the edges.
    starts = np.concatenate([[0], np.cumsum(np.arange(n - 1, 0, -1))])
    taken = np.sort(starts[edges.row] + edges.col - edges.row - 1)
    drawn = rng.choice(free, count, replace=False)
    drawn += np.searchsorted(taken - np.arange(len(taken)), drawn, side="right")
    i = np.searchsorted(starts, drawn, side="right") - 1
    j = drawn - starts[i] + i + 1
    return {"graph": graph + _symmetric(rng.choice(edges.data, count), i, j, n)}


def drop_edges(graph: Graph, level: float, rng: Generator) -> dict[str, Graph]:
    """Remove that share of the edges."""
    edges = sparse.triu(graph, k=1, format="coo")
    kept = rng.permutation(edges.nnz)[round(level * edges.nnz) :]
    return {"graph": _symmetric(edges.data[kept], edges.row[kept], edges.col[kept], graph.shape[0])}


def shuffle_nodes(graph: Graph, level: float, rng: Generator) -> dict[str, Graph]:
    """Let that share of the nodes trade their edges. The graph keeps its shape."""
    order = np.arange(graph.shape[0])
    moved = rng.choice(order, round(level * len(order)), replace=False)
    order[np.sort(moved)] = moved
    return {"graph": graph[order][:, order]}


def feature_noise(X: Matrix, level: float, rng: Generator) -> dict[str, Matrix]:
    """Give each entry, with that probability, its column's value in a random row.

    So each column keeps its distribution, whatever its unit, and a bag of words stays sparse.
    """
    if X.size == 0:
        raise InputError("This data set has no features to add noise to.")
    noisy = X.copy()
    for column in np.moveaxis(noisy, -1, 0):
        rows = np.flatnonzero(rng.random(len(X)) < level)
        column[rows] = column[rng.integers(len(X), size=len(rows))]
    return {"X": noisy}


def label_noise(y: Labels, validation: Labels, level: float, rng: Generator) -> dict[str, Labels]:
    """Move that share of the training labels, and of the validation labels, to another class.

    One training label of each class stays true, so that no class disappears.
    """
    n_classes = y.max() + 1

    def flipped(labels: Labels, spared: bool) -> Labels:
        rows = rng.permutation(np.flatnonzero(labels != UNLABELED))
        count = round(level * len(rows))
        if spared:
            rows = np.delete(rows, np.unique(labels[rows], return_index=True)[1])
        if count > len(rows):
            raise InputError(
                f"The level {level:g} changes {count} training labels, but only {len(rows)} can "
                "change if each class is to keep a true one. Choose a lower level."
            )
        rows, noisy = rng.permutation(rows)[:count], labels.copy()
        noisy[rows] = (labels[rows] + rng.integers(1, n_classes, size=count)) % n_classes
        return noisy

    return {"y": flipped(y, spared=True), "validation": flipped(validation, spared=False)}


def stored_attack(graph: Graph, attacked: Path) -> dict[str, Graph]:
    """Replace the graph with the one that the data set's `attacks` name for this level."""
    return {"graph": read_graph(attacked, graph.shape[0])}


def _symmetric(weights: np.ndarray, i: Indices, j: Indices, n: int) -> Graph:
    upper = sparse.csr_array((weights, (i, j)), shape=(n, n))
    return upper + upper.T
