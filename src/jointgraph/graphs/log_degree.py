"""The log-degree graph (Kalofolias, 2016), which the paper calls kalo and uses as its W step."""

import logging
import math
import warnings
from dataclasses import dataclass
from numbers import Real

import numpy as np
from scipy import sparse

from jointgraph.arrays import Graph, Indices, Vector, from_tensor
from jointgraph.errors import InputError, LimitError
from jointgraph.graphs.distances import Metric, Points, Scaling, as_points, in_metric, unit_points
from jointgraph.graphs.search.neighbors import is_exact
from jointgraph.graphs.search.sparse_points import as_sparse_points
from jointgraph.graphs.solver.candidates import OverBudget, edge_budget
from jointgraph.graphs.solver.widening import COARSE, FINE, Solver
from jointgraph.threads import limit_threads, serial_blas

log = logging.getLogger(__name__)

MAX_SPARSE_POINTS = 200_000
"""Sparse rows have no approximate search, and the time of a full one grows with their square."""


@dataclass(frozen=True)
class LogDegreeGraph:
    weights: Graph
    multipliers: Vector
    """λ, the reciprocal of each point's sum of weights."""
    beta: float
    neighbors: Indices
    """Each point's nearest neighbours, nearest first: at least 10, if there are that many."""


def learn_graph(
    X: Points,
    *,
    beta: float | None = None,
    degree: float | None = None,
    exact: bool | None = None,
    n_jobs: int | None = None,
    metric: Metric = "euclidean",
) -> Graph:
    """Learn a sparse graph whose edges join similar rows of X.

    The weights minimise, over symmetric W ≥ 0 with a zero diagonal,

        Σij Wij Zij + β Σij Wij² − Σi log Σj Wij

    where Z holds the squared distances between rows, scaled to mean 1 over pairs. Every point gets
    at least one edge. Give either `beta` or `degree`.

    Parameters
    ----------
    X : array, SciPy sparse matrix or torch tensor of shape (n, d)
        Finite numbers.
    beta : float
        β above. Larger values give more edges.
    degree : float
        The wanted mean number of neighbours, met to about 2%. β is chosen to suit.
    exact : bool, optional
        True gives the optimum over all pairs, and False the optimum over approximate nearest
        neighbours, which is faster on large data. By default, exact up to 30,000 points.
    n_jobs : int, optional
        Threads; -1 is every core. By default, as many as NumPy's BLAS uses.
    metric : {"euclidean", "cosine"}
        With "cosine", Z is taken between the rows scaled to unit length.

    Returns
    -------
    scipy.sparse.csr_array of shape (n, n)
        The weights.

    Raises
    ------
    LimitError
        If the graph needs more than 16 million edges and more than 40 a point.
    NotConvergedError
        If the optimality conditions could not be met.

    Examples
    --------
    >>> learn_graph([[0.0], [1.0], [9.0], [10.0]], beta=0.1).toarray().round(1)
    array([[0. , 2.2, 0. , 0. ],
           [2.2, 0. , 0. , 0. ],
           [0. , 0. , 0. , 2.2],
           [0. , 0. , 2.2, 0. ]])

    References
    ----------
    V. Kalofolias. How to learn a graph from smooth signals. AISTATS 2016.
    """
    with limit_threads(n_jobs):
        X = _checked_points(X)
        weights = solve(in_metric(X, metric), beta=beta, degree=degree, exact=exact).weights
    reached = weights.nnz / weights.shape[0]
    if degree is not None and abs(reached - degree) > 0.25 * degree:
        reason = (
            "every point keeps an edge, equal or tied rows are all joined to each other, and "
            "beside a very far outlier all other rows count as tied"
            if reached > degree
            else f"there are only {weights.shape[0]} points"
        )
        warnings.warn(f"The mean degree is {reached:.1f}, not {degree:g}: {reason}.", stacklevel=2)
    return weights


@serial_blas()
def solve(
    X: Points,
    *,
    beta: float | None = None,
    degree: float | None = None,
    scaling: Scaling = "mean",
    local_scaling: bool = False,
    exact: bool | None = None,
    rough: bool = False,
    pool: Indices | None = None,
) -> LogDegreeGraph:
    """Return the graph of `learn_graph` together with what was found on the way.

    `local_scaling` divides Zij by σi σj, each point's distance to its 7th neighbour, so that dense
    and sparse regions get similar degrees. `rough` settles for λd within 0.001 of 1, a degree
    within 15%, and a rough search if the search is approximate. A `pool` of possible neighbours
    for each point replaces the search.
    """
    X = _checked_points(X)
    n = X.shape[0]
    _check_settings(n, beta, degree, exact)
    if sparse.issparse(X) and n > MAX_SPARSE_POINTS and not exact:
        raise LimitError(
            f"X has {n:,} sparse rows, and the limit is {MAX_SPARSE_POINTS:,}. Reduce it with "
            "scikit-learn's TruncatedSVD, or pass exact=True to compare all pairs anyway."
        )
    points = unit_points(X, scaling)
    exact = is_exact(n, exact=exact)
    try:
        solver = Solver(points, beta, degree, local_scaling, exact, COARSE if rough else FINE, pool)
        upper = solver.run()
    except OverBudget:
        raise LimitError(_over_budget(points, beta, degree, scaling)) from None
    multipliers, beta, neighbors = solver.multipliers, solver.beta, solver.neighbors
    del solver  # its candidates are as large as the graph
    if not exact:
        log.info("The graph is optimal over %d approximate neighbours a point.", neighbors.shape[1])
    return LogDegreeGraph(upper + upper.T, multipliers, beta, neighbors)


def _checked_points(X: Points) -> Points:
    return as_sparse_points(X) if sparse.issparse(X := from_tensor(X)) else as_points(X)


def _check_settings(n: int, beta: float | None, degree: float | None, exact: bool | None) -> None:
    if n < 2:
        raise InputError(f"A graph needs at least 2 points, and X has {n}.")
    if (beta is None) == (degree is None):
        raise InputError(
            f"Give either beta or degree, such as degree=10, but got beta={beta} and "
            f"degree={degree}."
        )
    if beta is not None and not (isinstance(beta, Real) and 1e-30 <= beta <= 1e30):
        raise InputError(f"beta must be a number from 1e-30 to 1e30, such as 0.1, not {beta!r}.")
    if degree is not None and not (isinstance(degree, Real) and 1 <= degree < math.inf):
        raise InputError(f"degree must be a number of at least 1, such as 10, not {degree!r}.")
    if exact not in (None, True, False):
        raise InputError(f"exact must be True, False or None, not {exact!r}.")


def _over_budget(points: Points, beta: float | None, degree: float | None, scaling: Scaling) -> str:
    n, width = points.shape
    sample = points[:: n // 2000 + 1]
    if sparse.issparse(sample):  # a random projection keeps both equal rows and outliers
        sample = sample @ np.random.default_rng(0).normal(scale=0.5, size=(width, 4))
    copies = np.unique(sample, axis=0, return_counts=True)[1].max() / len(sample)
    spread = np.sum((sample - np.median(sample, axis=0)) ** 2, axis=1)
    setting = f"degree={degree:g}" if beta is None else f"beta={beta:g}"
    if scaling == "sum":
        cause = "scaling='sum' makes all distances tiny, and the graph complete. Use 'mean'"
    elif (copies * n) ** 2 > edge_budget(n):
        cause = f"about {copies:.0%} of the rows are equal, and all joined. Merge equal rows"
    elif np.median(spread) < (1e-8 if beta is None else 0.01):
        cause = "most rows are nearly equal beside the far ones. Merge them, or clip the outliers"
    elif beta is not None:
        cause = "beta is too large for this many points. Lower it, or set degree=10 instead"
    elif degree is not None and 4 * n * degree < edge_budget(n):
        cause = "many rows are nearly equal, and all joined. Merge them"
    else:
        cause = "the degree is too large for this many points. Lower it"
    return (
        f"The graph on {n:,} points with {setting} needs more than the limit of "
        f"{edge_budget(n):,} edges: {cause}."
    )
