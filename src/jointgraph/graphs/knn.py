"""The k-nearest-neighbour graph."""

import numpy as np
from scipy import sparse

from jointgraph.arrays import Graph, Indices, Matrix
from jointgraph.checks import check_count
from jointgraph.graphs.distances import Metric, in_metric
from jointgraph.graphs.search.neighbors import nearest


def knn_graph(X: Matrix, k: int, metric: Metric = "euclidean") -> Graph:
    """Return the graph with weight 1 wherever one point is among the k nearest of the other."""
    check_count("k", k, least=1)
    return graph_of_neighbors(nearest(in_metric(X, metric), k)[0])


def graph_of_neighbors(indices: Indices) -> Graph:
    """Return the symmetric, binary graph that joins each point i to the points `indices[i]`."""
    n, k = indices.shape
    starts = np.arange(n + 1, dtype=np.int32) * k
    columns = np.sort(indices, axis=1).astype(np.int32).ravel()
    directed = sparse.csr_array((np.ones(n * k), columns, starts), shape=(n, n))
    return directed.maximum(directed.T)
