"""Nearest neighbours by Euclidean distance."""

from functools import cache

import numpy as np
from scipy import sparse

from jointgraph.arrays import Indices, Matrix, canonical_copy
from jointgraph.graphs.distances import Points, paired_distances
from jointgraph.graphs.ordering import content_order
from jointgraph.graphs.search.exact_search import ExactSearch
from jointgraph.graphs.search.inverted_file import InvertedFile
from jointgraph.graphs.search.sparse_points import SparseSearch
from jointgraph.graphs.search.ties import choose
from jointgraph.threads import in_parallel

MAX_EXACT_POINTS = 30_000
"""Unless told otherwise, a search is exact up to the work of this many points among themselves."""
_MIN_INDEXED_POINTS = 10_000
_FEW_QUERIES = 3
"""For so few, any search takes longer to set up than all distances take to compute."""


class _AllPairs:
    def __init__(self, n_points: int, n_queries: int) -> None:
        self.n_points = n_points
        self.blocks: list[Indices] = [np.arange(n_queries)]

    def shortlist(self, block: Indices) -> tuple[Indices, Indices]:
        return np.divmod(np.arange(len(block) * self.n_points), self.n_points)


def is_exact(n_points: int, n_queries: int | None = None, exact: bool | None = None) -> bool:
    """Return whether `nearest` makes an exact search at this size."""
    if exact is not None:
        return exact
    # An index repays its building only if both sides are large.
    n_queries = n_points if n_queries is None else n_queries
    return (
        min(n_points, n_queries) <= _MIN_INDEXED_POINTS
        or n_points * n_queries <= MAX_EXACT_POINTS**2
    )


def nearest(
    points: Points,
    k: int,
    queries: Points | None = None,
    *,
    exact: bool | None = None,
    rough: bool = False,
) -> tuple[Indices, Matrix]:
    """Return the indices and squared distances of each query's k nearest points, nearest first.

    Distances that are equal to within rounding go by the points' `content_order`, so the index
    decides only among equal points. Without `queries`, the points are the queries and none is its
    own neighbour. k is clipped to the number of points to choose from. An approximate search
    (see `is_exact`) may miss a neighbour, but the distances that it gives are true. If it is
    `rough`, it misses one or two in ten, and takes half the time.
    """
    own = queries is None
    points = _row_major(points)
    asked = points if queries is None else _row_major(queries)
    n, n_asked = points.shape[0], asked.shape[0]
    k = max(0, min(k, n - own))
    indices = np.empty((n_asked, k), np.int32)
    distances = np.empty((n_asked, k))
    if indices.size == 0:
        return indices, distances
    # A search has `blocks` of the queries, which are independent. A block's `shortlist` is pairs of
    # a row of it, in order, and a point: at least k for each row.
    search: SparseSearch | _AllPairs | ExactSearch | InvertedFile
    if sparse.issparse(points):
        search = SparseSearch(points, asked, k + own)
    elif n_asked <= _FEW_QUERIES and np.isfinite(asked).all():
        search = _AllPairs(n, n_asked)
    elif n <= _MIN_INDEXED_POINTS or is_exact(n, n_asked, exact):
        search = ExactSearch(points, asked, k + own)
    else:
        search = InvertedFile(points, asked, k + own, rough)
    ranks = cache(lambda: np.argsort(content_order(points)))

    def fill(block: Indices) -> None:
        rows, columns = search.shortlist(block)
        found = paired_distances(asked, block[rows], points, columns)
        if own:
            found[block[rows] == columns] = np.inf
        indices[block], distances[block] = choose(rows, columns, found, len(block), k, ranks)

    in_parallel(fill, search.blocks, "Finding neighbours")
    return indices, distances


def nearest_among(points: Matrix, k: int, pool: Indices) -> tuple[Indices, Matrix]:
    """Do as `nearest`, but choose point i's neighbours from `pool[i]` alone."""
    rows = np.repeat(np.arange(len(pool), dtype=np.uint32), pool.shape[1])
    columns, points = pool.ravel(), _row_major(points)
    found = paired_distances(points, rows, points, columns)
    k = min(k, pool.shape[1])
    return choose(rows, columns, found, len(pool), k, lambda: np.argsort(content_order(points)))


def _row_major(points: Points) -> Points:
    """Gathering rows of a column-major array, as data frames give, is a hundred times slower."""
    if sparse.issparse(points):
        return canonical_copy(points, float)
    return np.ascontiguousarray(points, np.float32 if points.dtype == np.float32 else np.float64)
