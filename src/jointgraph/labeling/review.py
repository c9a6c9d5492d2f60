"""Which labels look wrong, and which rows are most worth labeling next."""

import heapq

import numpy as np
from scipy import sparse

from jointgraph.arrays import Graph, Indices, Labels, Mask, Matrix, Vector

SUSPECT_ODDS = 10
SUSPECT_CONFIDENCE = 0.7
SPREAD_OUT = 500
"""How many rows are chosen one by one. Past them, the order takes no account of earlier picks."""


def looks_wrong(probabilities: Matrix, confidence: Vector, given: Labels) -> Mask:
    """Return the held-out rows for which the model is confident of another class."""
    for_given = probabilities[np.arange(len(given)), given]
    is_outweighed = probabilities.max(axis=1) > SUSPECT_ODDS * for_given
    return is_outweighed & (confidence > SUSPECT_CONFIDENCE)


def labeling_order(graph: Graph, doubt: Vector, unlabeled: Mask, X: Matrix) -> Indices:
    """Return the unlabeled rows, the most useful first.

    A label settles the doubt of its own row and part of its neighbours'. Each pick is the row
    that settles the most of what is left, so the first picks do not crowd into one spot.
    """
    left = np.where(unlabeled, doubt, 0.0)
    reach = _reach(graph)
    heap = [(-gain, row) for row, gain in enumerate((reach @ left).tolist()) if unlabeled[row]]
    heapq.heapify(heap)
    picked: list[int] = []
    while heap and len(picked) < SPREAD_OUT:
        _, row = heapq.heappop(heap)
        entries = slice(reach.indptr[row], reach.indptr[row + 1])
        neighbors, shares = reach.indices[entries], reach.data[entries]
        # Gains only fall, so a row whose fresh gain still leads is the best one.
        if heap and (fresh := (-float(shares @ left[neighbors]), row)) > heap[0]:
            heapq.heappush(heap, fresh)
        else:
            picked.append(row)
            left[neighbors] *= 1 - shares
    rest = np.array([row for _, row in heap], dtype=int)
    order = np.r_[np.array(picked, dtype=int), rest[np.lexsort((rest, -doubt[rest]))]]
    return _repeats_last(order, X)


def _reach(graph: Graph) -> Graph:
    """Return the share of row j's doubt that a label at row i settles: 1 if i = j, else <= 1/2."""
    weights = sparse.csr_array(graph)
    degrees = weights.sum(axis=0)
    shares = weights @ sparse.diags_array(1 / np.where(degrees > 0, degrees, 1))
    shares.data = np.minimum(shares.data, 0.5)
    return sparse.csr_array(shares + sparse.eye_array(len(degrees)))


def _repeats_last(order: Indices, X: Matrix) -> Indices:
    """One label serves all identical rows."""
    first_places: dict[int, int] = {}
    places = [first_places.setdefault(hash(X[row].tobytes()), at) for at, row in enumerate(order)]
    return order[np.argsort(np.arange(len(order)) != places, kind="stable")]
