"""Label Spreading (Zhou et al., 2004): F = (I − aS)⁻¹ Y, with S = D^-½ W D^-½."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from jointgraph.arrays import UNLABELED, Graph, Labels, Mask, Matrix
from jointgraph.classifiers.adjacency import checked_graph, normalised
from jointgraph.classifiers.inputs import one_hot
from jointgraph.classifiers.shifted_cg import solve_shifted
from jointgraph.errors import InputError

logger = logging.getLogger(__name__)

TOLERANCE = 1e-9
CLEAR = 1e3
"""A row's scores are trusted once they are this many times the bound on their error."""


@dataclass(frozen=True)
class Spread:
    probabilities: Matrix
    """n × classes, with rows that sum to 1."""
    unreached: Mask
    """Rows with no path to a label. They hold the class prior."""


def spread_labels(W: ArrayLike | sparse.sparray, y: ArrayLike, trade_off: float = 0.9) -> Matrix:
    """Spread a few labels over a graph, and return each point's class probabilities.

    Parameters
    ----------
    W : symmetric, non-negative n × n weights, sparse or dense. The diagonal is ignored.
    y : n integer classes, with -1 for an unlabeled point.
    trade_off : between 0 and 1, the weight of the neighbours against a point's own label
        (scikit-learn's `alpha`).

    Returns
    -------
    An n × classes array whose columns follow the sorted classes. A point that no label reaches
    gets the classes' shares of the labels, and a logged warning counts such points.
    """
    graph = checked_graph(W)
    labels = np.asarray(y)
    if labels.shape != (graph.shape[0],):
        raise InputError(f"W has {graph.shape[0]} points, but y has the shape {labels.shape}.")
    if labels.dtype.kind not in "iuf" or not np.all(np.isfinite(labels) & (labels % 1 == 0)):
        raise InputError("y must hold whole numbers, with -1 for an unlabeled point.")
    labeled = labels != UNLABELED
    if not labeled.any():
        raise InputError("y has no labeled point: every entry is -1.")
    codes = np.full(len(labels), UNLABELED)
    codes[labeled] = np.unique(labels[labeled], return_inverse=True)[1]

    return label_spreading(graph, codes, [trade_off])[0]


def label_spreading(graph: Graph, y: Labels, trade_off: Sequence[float]) -> list[Matrix]:
    """Return the probabilities for each of several trade-offs, and log unreached points."""
    results = spread(normalised(graph), one_hot(y), trade_off)
    if count := int(results[0].unreached.sum()):
        logger.warning("No label reaches %d of %d points: they get the class prior.", count, len(y))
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
        F = np.maximum(_resolve_faint_rows(S, Y, F, error, trade_off, tolerance), 0, order="C")
        unreached = F.max(axis=1) == 0
        F[unreached] = prior
        results.append(Spread(F / F.sum(axis=1, keepdims=True), unreached))
    return results


def _resolve_faint_rows(
    S: Graph, Y: Matrix, F: Matrix, error: float, trade_off: float, tolerance: float
) -> Matrix:
    """Solve again, magnified, for the rows whose scores drown in the solver's error.

    Scores fade geometrically with the distance from the labels, yet their ratios decide the class.
    Rows come back at different scales, and exactly zero only if no label reaches them.
    """
    result, rows = F, np.arange(len(F))
    while True:
        largest = F.max(axis=1)
        faint = largest <= min(CLEAR * error, largest.max() / 2)
        if not faint.any():
            return result
        rows, S = rows[faint], S[faint]
        Y = Y[faint] + trade_off * (S @ np.where(faint[:, None], 0, np.maximum(F, 0)))
        if not Y.any():
            result[rows] = 0
            return result
        S, Y = S[:, faint], Y / Y.max()
        (F,), (error,) = solve_shifted(S, Y, [trade_off], tolerance)
        result[rows] = F
