"""Points given as a sparse matrix, such as word counts, which centring would make dense."""

from typing import Any

import numpy as np
from scipy import sparse

from jointgraph.arrays import Indices, Matrix
from jointgraph.errors import InputError
from jointgraph.graphs.distances import Points, squared_norms
from jointgraph.graphs.scan import row_blocks

_DENSE_ENOUGH = 0.05


def as_sparse_points(X: Any) -> Points:
    """Return X without its empty columns: in CSR form, or dense if it is then full enough."""
    if X.ndim != 2 or X.dtype.kind not in "biuf":
        raise InputError(
            f"X must be a table of real numbers, but has the type {X.dtype} and shape {X.shape}."
        )
    points = sparse.csr_array(X, dtype=float, copy=True)
    points.sum_duplicates()
    if not np.isfinite(points.data).all():
        entries, first = points.tocoo(), np.argmin(np.isfinite(points.data))
        raise InputError(
            f"X[{entries.row[first]}, {entries.col[first]}] is {entries.data[first]}. Fill in or "
            "drop the missing and infinite values."
        )
    used, columns = np.unique(points.indices, return_inverse=True)
    n, width = points.shape[0], max(1, len(used))
    points = sparse.csr_array((points.data, columns, points.indptr), shape=(n, width))
    return points.toarray() if points.nnz >= _DENSE_ENOUGH * n * width else points


class SparseSearch:
    """Compares every query with every point. Ties fall as they may."""

    def __init__(self, points: Points, queries: Points, k: int) -> None:
        self.columns = sparse.csr_array(-2 * points.T)
        self.norms = squared_norms(points)
        self.queries = queries
        self.k = k
        self.blocks = [np.r_[block] for block in row_blocks(queries.shape[0], points.shape[0])]

    def shortlist(self, block: Indices) -> tuple[Indices, Indices]:
        """Return pairs of a row of the block, in order, and one of its k nearest points."""
        scores: Matrix = (self.queries[block] @ self.columns).toarray()
        scores += self.norms
        columns = np.argpartition(scores, self.k - 1, axis=1)[:, : self.k]
        return np.repeat(np.arange(len(block)), self.k), columns.ravel()
