"""Data sets as graph libraries hold them: features, labels, an `edge_index`, and masks."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
from scipy import sparse

from jointgraph.arrays import UNLABELED, Indices, from_tensor
from jointgraph.data.dataset import Dataset
from jointgraph.data.official_splits import roles
from jointgraph.data.splits import Split
from jointgraph.errors import InputError
from jointgraph.files import read_arrays
from jointgraph.graphs.given import given_edges

MASKS = "masks"
"""The name of the split that a data set's masks give."""
_NAMES = {
    "x": ("x", "X", "features", "node_features"),
    "y": ("y", "labels", "node_labels"),
    "edge_index": ("edge_index", "edges"),
    "edge_weight": ("edge_weight",),
    "train_mask": ("train_mask", "train_masks"),
    "val_mask": ("val_mask", "val_masks", "valid_mask", "validation_mask"),
    "test_mask": ("test_mask", "test_masks"),
}


def graph_arrays(file: Path) -> Dataset:
    """Read an .npz file whose arrays are named as in PyTorch Geometric's `Data`."""
    return _of_arrays(read_arrays(file), str(file))


def as_dataset(loaded: Any) -> Dataset:
    """Take what a loader returns, with dense features and edges that go both ways."""
    if not isinstance(loaded, Dataset):
        # A collection that holds one graph would pass its attributes on, with a warning.
        data = loaded[0] if hasattr(loaded, "processed_dir") and len(loaded) == 1 else loaded
        if not hasattr(data, "edge_index"):
            raise InputError(
                "A data set's function must return a jointgraph.data.dataset.Dataset or a "
                f"PyTorch Geometric Data, but returned a {type(loaded).__name__}."
            )
        return _of_arrays({name: getattr(data, name, None) for name in _NAMES}, "The Data")
    graph = loaded.graph
    if graph is not None and not _is_symmetric(graph, n := len(loaded.labels)):
        graph = given_edges(graph, n)
    return replace(loaded, inputs=_dense(loaded.inputs), graph=graph)


def _of_arrays(arrays: Mapping[str, Any], source: str) -> Dataset:
    found = {
        role: _dense(arrays[name])
        for role, names in _NAMES.items()
        for name in names
        if arrays.get(name) is not None
    }
    if missing := [role for role in ("y", "edge_index") if role not in found]:
        raise InputError(
            f"{source} has no array {missing[0]!r}. It has: {', '.join(found) or 'none'}."
        )
    if (y := np.squeeze(found["y"])).ndim != 1 or y.dtype.kind not in "biuf" or (y % 1 > 0).any():
        raise InputError(
            f"{source} needs one class number for each node, but y is {y.shape} of {y.dtype}."
        )
    labels, is_known = np.full(n := len(y), UNLABELED), y >= 0
    classes, labels[is_known] = np.unique(y[is_known], return_inverse=True)
    ends = found["edge_index"]
    ends = ends.T if ends.ndim == 2 and len(ends) != 2 else ends
    graph = given_edges(SimpleNamespace(edge_index=ends, edge_weight=found.get("edge_weight")), n)
    splits = {MASKS: _roles(found, n, source)} if "train_mask" in found else {}
    X = found.get("x", np.zeros((n, 0)))
    return Dataset(labels, [str(int(name)) for name in classes], X, graph, official_splits=splits)


def _roles(found: dict[str, Any], n: int, source: str) -> Indices:
    """Several splits are the columns of a mask, or its rows. One mask may serve them all."""
    masks = [found.get(f"{part}_mask", np.zeros(n)) for part in ("train", "val", "test")]
    masks = [np.atleast_2d(mask.T if len(mask) == n else mask) for mask in masks]
    counts = {len(mask) for mask in masks} - {1}
    if len(counts) > 1 or any(m.shape[1:] != (n,) or not np.isin(m, (0, 1)).all() for m in masks):
        raise InputError(f"{source}: each mask needs a true or false for each of the {n:,} nodes.")
    stacked = np.array(np.broadcast_arrays(*masks), bool)
    if (stacked.sum(axis=0) > 1).any():
        raise InputError(f"{source} has a node in more than one of its masks.")
    return roles([Split(*map(np.flatnonzero, split)) for split in stacked.swapaxes(0, 1)], n)


def _is_symmetric(graph: Any, n: int) -> bool:
    return sparse.issparse(graph) and graph.shape == (n, n) and not (graph != graph.T).nnz


def _dense(values: Any) -> Any:
    values = from_tensor(values)
    return values.toarray() if sparse.issparse(values) else values
