"""Read a graph that a caller brings: SciPy, NumPy, torch, networkx or PyTorch Geometric."""

import sys
from typing import Any

import numpy as np
from scipy import sparse

from jointgraph.arrays import Graph, canonical_copy, from_tensor
from jointgraph.errors import InputError

_IN_A_SEARCH = (
    "A search or a cross-validation takes rows out of X but not their nodes out of the graph: "
    "compare fits on all the rows by `held_out_.accuracy` instead."
)
WEIGHT_RANGE = 1e8
_AS_MATRIX = "scipy.sparse.coo_array((weights, (i, j)), shape=(n, n))"


def given_edges(graph: Any, n: int) -> Graph:
    """Return the `undirected` edges among n nodes."""
    if hasattr(graph, "edge_index"):  # PyTorch Geometric's Data
        weights = getattr(graph, "edge_weight", None)
        weights = _from_edge_index(as_matrix(graph.edge_index), n, weights)
        return given_edges(weights, n)
    if isinstance(graph, list) and graph and hasattr(graph[0], "keys"):  # a search indexed networkx
        raise InputError(f"graph is a list of {len(graph):,} nodes' neighbours. {_IN_A_SEARCH}")
    if is_networkx(graph) and len(graph) != n:
        cause = "Add the rows that have no edge, with add_nodes_from." if len(graph) < n else ""
        raise InputError(
            f"There are {n:,} rows, but graph has {len(graph):,} nodes. {cause or _IN_A_SEARCH}"
        )
    weights = as_matrix(graph)
    if weights.shape != (n, n):
        weights = _from_edge_index(weights, n)
    check_weights(weights)
    return undirected(weights)


def links_to_fitted(graph: Any, n_new: int | None, n_fitted: int) -> Graph:
    """Return the weights of new rows' links, new rows × fitted rows."""
    weights = None if is_networkx(graph) else as_matrix(graph)
    if weights is None or weights.shape[1:] != (n_fitted,) or n_new not in (None, weights.shape[0]):
        found = "is a networkx graph" if weights is None else f"has the shape {weights.shape}"
        raise InputError(
            f"graph must be a matrix of new rows × fitted rows, here {n_new or 'm'} × {n_fitted}, "
            f"but {found}. Take A[new][:, fitted] of the whole graph's A, with two lists of rows."
        )
    check_weights(weights)
    return _in_range(weights)


def undirected(weights: Graph) -> Graph:
    """Return symmetric CSR weights with no loops. Repeats add up; the heavier direction counts."""
    directed = _in_range(weights)
    upper = sparse.triu(directed, 1, "csr").maximum(sparse.triu(directed.T, 1, "csr"))
    return upper + upper.T


def _in_range(weights: Graph) -> Graph:
    """Sums of their squares must fit in float32. Beyond that range, only their ratios count."""
    weights = canonical_copy(sparse.csr_array(weights), float)
    data = weights.data[weights.data > 0].clip(max=1e300)
    if len(data) and not WEIGHT_RANGE**-0.5 < data.min() <= data.max() < WEIGHT_RANGE**0.5:
        usual = np.median(data)
        unit = 1 if WEIGHT_RANGE**-1 < usual < WEIGHT_RANGE else usual
        limits = usual / WEIGHT_RANGE**2, min(usual * WEIGHT_RANGE, 1e300)
        weights.data[weights.data > 0] = data.clip(*limits) / unit
    return weights


def as_matrix(graph: Any) -> Graph:
    """Return the weights of an array, a sparse matrix, a tensor or a networkx graph."""
    try:
        if is_networkx(graph):
            convert = sys.modules["networkx"].to_scipy_sparse_array
            graph = convert(graph, dtype=float) if len(graph) else np.empty((0, 0))
        graph = from_tensor(graph)
        if np.iscomplexobj(graph):
            raise TypeError("its weights are complex")
        return canonical_copy(graph, float) if sparse.issparse(graph) else np.asarray(graph, float)
    except (TypeError, ValueError) as error:
        raise InputError(
            "A graph must be an n × n matrix of real weights (NumPy, SciPy or torch) or a networkx "
            f"graph, and this {type(graph).__name__} is neither: {error}."
        ) from error


def check_weights(weights: Graph) -> None:
    values = weights.data if sparse.issparse(weights) else weights
    lowest, highest = values.min(initial=0), values.max(initial=0)
    if not np.isfinite([lowest, highest]).all():
        raise InputError("The graph has weights that are NaN or infinite.")
    if lowest < 0:
        raise InputError(f"The graph has a negative weight, {lowest:g}.")


def _from_edge_index(ends: Graph, n: int, weights: Any = None) -> Graph:
    if sparse.issparse(ends) or ends.ndim != 2 or len(ends) != 2:
        is_list = ends.ndim == 2 and ends.shape[1] in (2, 3)
        way_out = f"For a list of edges, pass its two columns as rows, or {_AS_MATRIX}."
        raise InputError(
            f"There are {n:,} rows, so graph must be {n} × {n} or a 2 × m edge_index, but it has "
            f"the shape {ends.shape}. {way_out if is_list else _IN_A_SEARCH}"
        )
    if len(odd := ends[(ends != np.round(ends)) | (ends < 0) | (ends >= n)]):
        from_one = ends.min() >= 1 and ends.max() == n
        raise InputError(
            f"edge_index names the node {odd[0]:.15g}, but the rows are numbered 0 to {n - 1}. "
            + ("If it counts from 1, subtract 1." if from_one else _IN_A_SEARCH)
        )
    weights = np.ones(ends.shape[1]) if weights is None else as_matrix(weights)
    return sparse.csr_array((weights, tuple(ends.astype(np.int32))), shape=(n, n))


def is_networkx(graph: Any) -> bool:
    networkx = sys.modules.get("networkx")  # loaded already, if this is one of its graphs
    return networkx is not None and isinstance(graph, networkx.Graph)
