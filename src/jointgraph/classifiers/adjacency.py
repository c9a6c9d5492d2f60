"""Check a graph that comes from outside, and normalise a graph for propagation."""

from typing import Any

import numpy as np
from scipy import sparse

from jointgraph.arrays import Graph
from jointgraph.errors import InputError
from jointgraph.graphs.given import as_matrix, check_weights

_STRIP = 64


def checked_graph(W: Any) -> Graph:
    """Return W as float64 weights without self-loops, or say why it is no undirected graph."""
    graph = as_matrix(W)
    if graph.ndim != 2 or graph.shape[0] != graph.shape[1] or graph.shape[0] == 0:
        is_edge_list = graph.ndim == 2 and 2 in graph.shape
        raise InputError(
            f"A graph must be a square matrix, but this has the shape {graph.shape}."
            + is_edge_list * " For a list of edges, pass scipy.sparse.coo_array((weights, (i, j)))."
        )
    check_weights(graph)
    if (gap := _asymmetry(graph)) > 1e-6 * graph.max():
        raise InputError(
            f"The graph is not symmetric: W and its transpose differ by up to {gap:g}. "
            "Use (W + W.T) / 2, or to_undirected() in networkx."
        )
    if gap > 0:
        graph = (graph + graph.T) / 2
    if graph.diagonal().any():
        graph = graph - sparse.diags_array(graph.diagonal())
    return graph


def _asymmetry(graph: Graph) -> float:
    """Return the largest entry of |W − Wᵀ|. Strips of a dense W transpose within the cache."""
    if sparse.issparse(graph):
        return (graph - graph.T).max()  # antisymmetric, so this is also the largest in magnitude
    strips = (slice(first, first + _STRIP) for first in range(0, len(graph), _STRIP))
    return max(np.abs(graph[s.start :, s] - graph[s, s.start :].T).max() for s in strips)


def normalised(W: Graph, self_loops: float = 0.0) -> Graph:
    """Return D^-½ (W + λI) D^-½, where D holds the degrees with the self-loops λ."""
    degrees = np.ravel(W.sum(axis=1)) + self_loops
    scale = np.divide(1, np.sqrt(degrees), out=np.zeros(len(degrees)), where=degrees > 0)
    if sparse.issparse(W):
        S = sparse.csr_array(W, dtype=float, copy=True)
        S.data *= np.repeat(scale, np.diff(S.indptr))
        S.data *= scale[S.indices]
        return S + sparse.diags_array(self_loops * scale**2, format="csr") if self_loops else S
    S = W * scale[:, None]
    S *= scale
    if self_loops:
        S[np.diag_indices_from(S)] += self_loops * scale**2
    return S


def regularised(W: Graph) -> Graph:
    """Normalise W for its spectrum, in float32, with the mean degree added to each degree.

    Otherwise small components and dangling paths take the leading vectors (Qin and Rohe, 2013).
    """
    degrees = W.sum(axis=1)
    scale = sparse.diags_array((degrees + degrees.mean()) ** -0.5)
    return (scale @ W @ scale).astype(np.float32)
