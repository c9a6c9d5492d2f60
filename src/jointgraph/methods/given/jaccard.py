"""The defence of Wu et al. (2019): drop the given edges whose ends share too few features."""

import numpy as np
from scipy import sparse

from jointgraph.arrays import Graph, Matrix, blocks
from jointgraph.methods.given import given_graph


def jaccard(X: Matrix, graph: Graph | None, threshold: float) -> Graph:
    """Keep an edge if its ends' sets of non-zero columns have this Jaccard similarity or more."""
    edges, present = sparse.coo_array(given_graph(graph)), X != 0
    kept = np.empty(edges.nnz, dtype=bool)
    for block in blocks(edges.nnz, X.shape[1] or 1):
        one, other = present[edges.row[block]], present[edges.col[block]]
        kept[block] = np.sum(one & other, axis=1) >= threshold * np.sum(one | other, axis=1)
    return sparse.csr_array((edges.data[kept], (edges.row[kept], edges.col[kept])), edges.shape)
