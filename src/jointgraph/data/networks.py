"""Benchmarks that come with a graph, in the NumPy files of their authors. No pickle is read."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from jointgraph.arrays import Graph, Labels
from jointgraph.data.dataset import Dataset
from jointgraph.data.official_splits import roles
from jointgraph.data.splits import Split


def heterophilous(file: Path, split: str) -> Dataset:
    """Return a graph as Platonov et al. (2023) store it, with its ten splits under that name."""
    with np.load(file) as arrays:
        X, labels, edges = (arrays[name] for name in ("node_features", "node_labels", "edges"))
        masks = zip(*(arrays[f"{role}_masks"] for role in ("train", "val", "test")), strict=True)
    splits = {split: roles([Split(*map(np.flatnonzero, rows)) for rows in masks], len(X))}
    graph = simple_graph(edges.T, len(X))
    return Dataset(labels, _numbered(labels), X, graph, official_splits=splits)


def photo(file: Path, split: Path) -> Dataset:
    """Return Amazon Photo with binary bags of words, and the split of Luo et al. (2024)."""
    with np.load(file) as arrays, np.load(split) as rows:
        X = (_matrix(arrays, "attr") > 0).astype(np.float32).toarray()
        graph = simple_graph(_matrix(arrays, "adj").nonzero(), len(X))
        splits = {"tunedgnn": roles([Split(rows["train"], rows["valid"], rows["test"])], len(X))}
        classes = arrays["class_names"].tolist()
        return Dataset(arrays["labels"], classes, X, graph, official_splits=splits)


def prognn(file: Path, split: Path) -> Dataset:
    """Return a graph's largest component, as Jin et al. (2020) split it. PolBlogs has n × 0."""
    with np.load(file) as arrays:
        n = len(labels := arrays["labels"].astype(int))
        graph = simple_graph(_matrix(arrays, "adj").nonzero(), n)
        X = _matrix(arrays, "attr").toarray() if "attr_data" in arrays else np.zeros((n, 0))
    component = connected_components(graph)[1]
    kept = np.flatnonzero(component == np.bincount(component).argmax())
    rows = json.loads(split.read_bytes())
    parts = Split(*(np.array(rows[f"idx_{role}"]) for role in ("train", "val", "test")))
    return Dataset(
        labels[kept],
        _numbered(labels),
        X[kept].astype(np.float32),
        graph[kept][:, kept],
        official_splits={"prognn": roles([parts], len(kept))},
    )


def simple_graph(edges: ArrayLike, n: int) -> Graph:
    """Return the undirected, unweighted graph of 2 × m edges, without loops."""
    i, j = np.asarray(edges)
    i, j = i[i != j], j[i != j]
    counts = sparse.csr_array((np.ones(len(i)), (i, j)), shape=(n, n))
    return (counts + counts.T > 0).astype(float)


def _matrix(arrays: Mapping[str, Any], name: str) -> sparse.csr_array:
    parts = tuple(arrays[f"{name}_{part}"] for part in ("data", "indices", "indptr"))
    return sparse.csr_array(parts, shape=tuple(arrays[f"{name}_shape"]))


def _numbered(labels: Labels) -> list[str]:
    return [str(c) for c in range(labels.max() + 1)]
