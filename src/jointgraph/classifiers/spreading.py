"""Label Spreading (Zhou et al., 2004): F = (I − aS)⁻¹ Y, with S = D^-½ W D^-½."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from jointgraph.arrays import Graph, Indices, Labels, Mask, Matrix, Vector
from jointgraph.classifiers.adjacency import checked_graph, normalised
from jointgraph.classifiers.inputs import one_hot
from jointgraph.classifiers.labels import encode
from jointgraph.classifiers.shifted_cg import solve_shifted
from jointgraph.errors import InputError

logger = logging.getLogger(__name__)

TOLERANCE = 1e-9
CLEAR = 1e3
"""A row's scores are trusted once they are this many times the bound on their error."""
_MIN_LONG_POINTS = 2000


@dataclass(frozen=True)
class Spread:
    probabilities: Matrix
    """n × classes, with rows that sum to 1."""
    unreached: Mask
    """Rows with no path to a label. They hold the class prior."""

    def log_unreached(self) -> None:
        if count := int(self.unreached.sum()):
            n = len(self.unreached)
            logger.warning("No label reaches %d of %d points: they get the class prior.", count, n)


def spread_labels(
    W: Any, y: ArrayLike, trade_off: float = 0.9, *, unlabeled: Any = "auto"
) -> Matrix:
    """Spread a few labels over a graph, and return each point's class probabilities.

    Parameters
    ----------
    W : array, sparse matrix or tensor of shape (n, n), or networkx graph
        Symmetric, non-negative weights. The diagonal is ignored. A networkx graph's points are in
        the order of `W.nodes`.
    y : array of shape (n,)
        Whole numbers or strings, with -1, None or NaN for an unlabeled point.
    trade_off : float
        Between 0 and 1: the weight of the neighbours against a point's own label. It is
        scikit-learn's `alpha`.
    unlabeled : any value
        What marks an unlabeled point in y, as in `JointGraphClassifier`.

    Returns
    -------
    array of shape (n, classes)
        Its columns follow the sorted classes. A point that no label reaches gets the classes'
        shares of the labels, and a logged warning counts such points.

    Examples
    --------
    >>> path = [[0, 1, 0], [1, 0, 1], [0, 1, 0]]
    >>> spread_labels(path, ["a", None, "b"])[1].round(2)
    array([0.5, 0.5])
    """
    graph = checked_graph(W)
    _, codes = encode(y, unlabeled)
    if len(codes) != graph.shape[0]:
        raise InputError(f"W has {graph.shape[0]} points, but y has {len(codes)}.")
    if not sparse.issparse(graph) and np.count_nonzero(graph) < 0.05 * graph.size:
        graph = sparse.csr_array(graph)
    return label_spreading(graph, codes, [trade_off])[0]


def label_spreading(graph: Graph, y: Labels, trade_off: Sequence[float]) -> list[Matrix]:
    """Return the probabilities for each of several trade-offs, and log unreached points."""
    results = spread(normalised(graph), one_hot(y), trade_off)
    results[0].log_unreached()
    return [result.probabilities for result in results]


def spread(
    S: Graph, Y: Matrix, trade_offs: Sequence[float], tolerance: float = TOLERANCE
) -> list[Spread]:
    """Spread the non-negative label weights Y over the normalised graph S, for each trade-off."""
    for trade_off in trade_offs:
        if not 0 < trade_off < 1:
            raise InputError(f"The trade-off must lie between 0 and 1, but is {trade_off}.")
    prior = Y.sum(axis=0) / Y.sum()
    results = []
    for trade_off, F, error in zip(
        trade_offs, *solve_shifted(S, Y, trade_offs, tolerance), strict=True
    ):
        F = np.maximum(F, 0)
        _resolve_faint_rows(S, Y, F, error, trade_off, tolerance)
        unreached = F.max(axis=1) == 0
        F[unreached] = prior
        results.append(Spread(np.divide(F, F.sum(axis=1, keepdims=True), order="C"), unreached))
    return results


def _resolve_faint_rows(
    S: Graph, Y: Matrix, F: Matrix, error: float, trade_off: float, tolerance: float
) -> None:
    """Solve again, magnified and in place, for the rows of F that drown in the solver's error.

    Scores fade geometrically with the distance from the labels, yet their ratios decide the class.
    Rows end at different scales, and exactly zero only if no label reaches them.
    """
    rows = np.flatnonzero(_faint(F, error))
    if len(rows) == 0:
        return
    F[rows] = 0
    S = S[rows]
    Y = Y[rows] + trade_off * (S @ F)
    if not Y.any():
        return
    S = _columns(S, rows)
    # Past `reach` edges, a source adds less than the tolerance. On a long graph, that leaves most
    # rows out of each solve.
    hops = _hops(S, np.flatnonzero(Y.any(axis=1)))
    reach = 2 * np.log(2 / tolerance) / np.arccosh(1 / trade_off)
    queue = np.argsort(hops, kind="stable")
    queued_hops, admitted, front = hops[queue], 0, 0
    pending = queue[:0]
    while True:
        end = np.searchsorted(queued_hops, front + reach, side="right")
        pending, admitted = np.append(pending, queue[admitted:end]), end
        if not (largest := Y[pending].max(initial=0)):
            return
        Y[pending] /= largest
        part = _columns(S[pending], pending)
        (scores,), (error,) = solve_shifted(part, Y[pending], [trade_off], tolerance)
        faint = _faint(scores, error)
        scores = np.where(faint[:, None], 0, np.maximum(scores, 0))
        F[rows[pending]] = scores
        front = max(front, hops[pending[~faint]].max() + 1)
        Y[pending] += trade_off * (part @ scores)
        pending = pending[faint]


def _faint(F: Matrix, error: float) -> Mask:
    largest = F.max(axis=1)
    return largest <= min(CLEAR * error, largest.max() / 2)


def _columns(S: Graph, chosen: Indices) -> Graph:
    return S[:, chosen] if sparse.issparse(S) else S.take(chosen, axis=1)


def _hops(S: Graph, sources: Indices) -> Vector:
    """Return each point's number of edges from the nearest source, or 0s if the graph is small."""
    if not sparse.issparse(S) or S.shape[0] < _MIN_LONG_POINTS:
        return np.zeros(S.shape[0])
    from scipy.sparse.csgraph import dijkstra

    return dijkstra(S, indices=sources, unweighted=True, min_only=True)
