"""Data sets as graph libraries hold them."""

from types import SimpleNamespace

import numpy as np
import pytest
import torch
from scipy import sparse

from jointgraph.data.dataset import Dataset
from jointgraph.data.node_data import as_dataset, graph_arrays
from jointgraph.errors import InputError

X, ENDS = np.arange(12.0).reshape(6, 2), np.array([[0, 1, 2, 4, 5], [1, 2, 3, 5, 4]])
ROLES = np.array([[1, 1, 2, 3, 3, 0], [2, 1, 1, 3, 3, 0]])
ARRAYS = {"x": X, "y": np.array([3, 7, 3, 7, 3, -1]), "edge_index": ENDS}
ARRAYS |= {f"{part}_mask": (n == ROLES).T for n, part in enumerate(("train", "val", "test"), 1)}
GRAPH = np.diag([1.0, 1, 1, 0, 1], 1) + np.diag([1.0, 1, 1, 0, 1], -1)


def stored(folder, arrays):
    np.savez(folder / "graph.npz", **arrays)
    return graph_arrays(folder / "graph.npz")


@pytest.mark.parametrize("kind", ["data", "npz", "rows"])
def test_a_data_object_or_its_arrays(tmp_path, kind):
    if kind == "data":
        data = pytest.importorskip("torch_geometric.data").Data
        found = as_dataset(data(**{name: torch.tensor(each) for name, each in ARRAYS.items()}))
    elif kind == "rows":
        other = {"edge_index": ENDS.T, "train_mask": ROLES == 1, "test_mask": ROLES[0] == 3}
        found = stored(tmp_path, ARRAYS | other)
    else:
        found = stored(tmp_path, ARRAYS)
    assert (found.classes, found.labels.tolist()) == (["3", "7"], [0, 1, 0, 1, 0, -1])
    np.testing.assert_array_equal(found.inputs, X)
    np.testing.assert_array_equal(found.graph.toarray(), GRAPH)
    np.testing.assert_array_equal(found.official_splits["masks"], ROLES)


@pytest.mark.parametrize("graph", [ENDS, np.triu(GRAPH), sparse.csr_matrix(np.triu(GRAPH))])
def test_a_loader_may_return_sparse_features_and_edges_that_go_one_way(graph):
    found = as_dataset(Dataset(np.arange(6) % 2, ["a", "b"], sparse.csr_matrix(X), graph))
    np.testing.assert_array_equal(found.inputs, X)
    np.testing.assert_array_equal(found.graph.toarray(), GRAPH)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"y": None}, "no array 'y'"),
        ({"y": np.eye(6)}, "one class number for each node"),
        ({"y": np.linspace(0, 1, 6)}, "one class number for each node"),
        ({"val_mask": np.array([2, 3])}, "a true or false for each of the 6 nodes"),
        ({"val_mask": np.ones(6)}, "more than one of its masks"),
    ],
)
def test_refusals(change, message):
    with pytest.raises(InputError, match=message):
        as_dataset(SimpleNamespace(**ARRAYS | change))


def test_large_class_numbers_keep_their_names(tmp_path):
    found = stored(tmp_path, ARRAYS | {"y": 1e6 + np.arange(6) % 2})
    assert found.classes == ["1000000", "1000001"]
