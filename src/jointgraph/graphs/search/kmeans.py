"""k-means in float32. Unlike scikit-learn's, it gives one result on any number of threads."""

import numpy as np
from scipy import sparse

from jointgraph.arrays import Indices, Matrix
from jointgraph.graphs.distances import squared_norms
from jointgraph.graphs.search.scan import row_blocks
from jointgraph.graphs.search.top_k import positions, to_entries
from jointgraph.threads import in_parallel

STEPS = 5
"""Of Lloyd's algorithm. Cells need only be compact, not optimal."""


def kmeans(points: Matrix, count: int) -> Matrix:
    """Return `count` centres, starting from evenly spaced rows. An empty cell keeps its centre."""
    n = len(points)
    centres = points[np.arange(count) * n // count]
    for _ in range(STEPS):
        homes = nearest_centres(points, centres, 1)[:, 0]
        members = sparse.csr_array((np.ones(n, np.float32), (homes, np.arange(n))), (count, n))
        sizes = np.diff(members.indptr)[:, None]
        np.divide(members @ points, sizes, out=centres, where=sizes > 0)
    return centres


def nearest_centres(points: Matrix, centres: Matrix, count: int) -> Indices:
    """Return each point's `count` nearest centres, nearest first. Ties go to the lower number."""
    count = min(count, len(centres))
    doubled, norms = -2 * centres.T, squared_norms(centres)
    found = np.empty((len(points), count), np.int32)

    def rank(block: slice) -> None:
        scores = points[block] @ doubled
        scores += norms
        if count == 1:
            found[block, 0] = scores.argmin(axis=1)
            return
        entries = to_entries(scores, squared_norms(points[block]))
        entries.partition(count - 1)
        found[block] = positions(np.sort(entries[:, :count]))

    in_parallel(rank, row_blocks(len(points), len(centres)), "Ranking cells")
    return found
