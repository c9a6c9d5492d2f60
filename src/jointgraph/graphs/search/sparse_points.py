"""Points given as a sparse matrix, such as word counts, which centring would make dense."""

from typing import Any

import numpy as np
from scipy import sparse

from jointgraph.arrays import Indices, Matrix, Vector, canonical_copy
from jointgraph.compiled import compiled
from jointgraph.errors import InputError
from jointgraph.graphs.distances import Points, squared_norms
from jointgraph.graphs.ordering import content_order
from jointgraph.graphs.search.scan import row_blocks
from jointgraph.graphs.search.ties import TIE

_DENSE_ENOUGH = 0.05
_ROUNDING = 16 * np.finfo(float).eps
"""A generous share of a query's squared norm by which the scores of near points are off."""


def as_sparse_points(X: Any) -> Points:
    """Return X without its empty columns: in CSR form, or dense if it is then full enough."""
    if X.ndim != 2 or X.dtype.kind not in "biuf":
        raise InputError(
            f"X must be a table of real numbers, but has the type {X.dtype} and shape {X.shape}."
        )
    points = canonical_copy(X, float)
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
    """Compares every query with every point. The points are held in the order of their content."""

    def __init__(self, points: Points, queries: Points, k: int) -> None:
        self.order = content_order(points)
        points = points[self.order]
        self.columns = sparse.csr_array(-2 * points.T)
        self.norms = squared_norms(points)
        self.queries = queries
        self.k = k
        self.blocks = [np.r_[block] for block in row_blocks(queries.shape[0], points.shape[0])]

    def shortlist(self, block: Indices) -> tuple[Indices, Indices]:
        """Return pairs of a row of the block, in order, and a point that may be near enough."""
        queries = self.queries[block]
        scores: Matrix = (queries @ self.columns).toarray()
        scores += self.norms
        kth, norms = np.partition(scores, self.k - 1, axis=1)[:, self.k - 1], squared_norms(queries)
        blur = TIE * np.abs(kth + norms) + _ROUNDING * norms
        rows, columns = _first_ties(scores, kth - blur, kth + blur, self.k)
        return rows, self.order[columns]


@compiled
def _first_ties(scores: Matrix, low: Vector, high: Vector, k: int) -> tuple[Indices, Indices]:
    """Return each row's entries below `low`, which are fewer than k, and its first k up to `high`.

    Among bags of words, most of a row can tie, and measuring it all would be slow.
    """
    rows, columns = np.empty((2, 2 * k * len(scores)), np.int64)
    count = 0
    for row in range(len(scores)):
        tied = 0
        for column in range(scores.shape[1]):
            if scores[row, column] <= high[row]:
                below = scores[row, column] < low[row]
                tied += not below
                if below or tied <= k:
                    rows[count], columns[count] = row, column
                    count += 1
    return rows[:count], columns[:count]
