"""The paper's Z: squared distances between points, divided by their mean or their sum."""

from typing import Any, Literal, TypeAlias

import numpy as np
from scipy import sparse

from jointgraph.arrays import Indices, Matrix, Vector, canonical_copy, from_tensor, unit_rows
from jointgraph.checks import check_choice
from jointgraph.compiled import compiled, unsigned
from jointgraph.errors import InputError, LimitError

Scaling = Literal["mean", "sum"]
Metric = Literal["euclidean", "cosine"]
Points: TypeAlias = Any
"""n × d: an array, or a `scipy.sparse.csr_array` if most entries are 0."""

MAX_DENSE_POINTS = 15_000
"""The most points for which an n × n array is built (1.7 GiB)."""

_SPARSE_ROWS = 2000


def as_points(X: Matrix, name: str = "X") -> Matrix:
    """Return X as a finite n × d array of floats, or say why it is not one."""
    if sparse.issparse(X := from_tensor(X)):
        raise InputError(
            f"{name} is a sparse matrix, and distances need dense features. Pass "
            f"{name}.toarray(), or reduce it first, for example with scikit-learn's TruncatedSVD."
        )
    try:
        points = np.asarray(X)
        if points.dtype.kind in "cmM":
            raise TypeError(f"its type is {points.dtype}")
        if points.dtype != np.float32:
            points = points.astype(np.float64, copy=False)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be a table of real numbers: {error}.") from error
    if points.ndim != 2 or points.shape[1] == 0:
        raise InputError(
            f"{name} must have a row for each point and at least one column, but its shape is "
            f"{points.shape}. For a single feature, pass {name}.reshape(-1, 1)."
        )
    if not np.isfinite(points).all():
        row, column = np.argwhere(~np.isfinite(points))[0]
        raise InputError(
            f"{name}[{row}, {column}] is {points[row, column]}. Fill in or drop the missing and "
            "infinite values."
        )
    return points


def in_metric(X: Points, metric: Metric) -> Points:
    """Return points whose squared Euclidean distances are the metric's: 2 − 2 cos for "cosine"."""
    check_choice("metric", metric, Metric)
    if metric == "euclidean":
        return X
    if sparse.issparse(X):
        X = canonical_copy(X, float)
        norms = np.sqrt(squared_norms(X))
        scaled = sparse.diags_array(1 / np.where(norms > 0, norms, 1)) @ X
        return sparse.hstack([scaled, sparse.csr_array(norms[:, None] == 0)], format="csr")
    directions = unit_rows(as_points(X))
    is_zero = ~directions.any(axis=1, keepdims=True)
    # At the origin, a row of zeros would be everyone's neighbour. It gets an axis of its own.
    return np.hstack([directions, is_zero]) if is_zero.any() else directions


def unit_points(X: Points, scaling: Scaling = "mean") -> Points:
    """Return X in float64, centred if dense, and scaled so that its squared distances are Z.

    With "mean", Z has mean 1 over the pairs i < j. With "sum", the paper's literal reading, it
    sums to 1 over them. If all rows are equal, Z is 0.
    """
    check_choice("scaling", scaling, Scaling)
    n = X.shape[0]
    # Subtracting a row first leaves a constant column at exactly 0, which its mean might not.
    if sparse.issparse(X):
        full = np.bincount(X.indices, minlength=X.shape[1]) == n
        points = X - sparse.csr_array(np.ones((n, 1))) @ sparse.csr_array(X[[0]].toarray() * full)
    else:
        points = np.subtract(X, X[0], dtype=np.float64, order="C")
    largest = max(points.max(), -points.min())
    if largest == 0:
        return points
    points /= largest  # so that the squares neither overflow nor vanish
    centre = points.mean(axis=0)
    if sparse.issparse(points):
        mean = 2 * (squared_norms(points).sum() - n * centre @ centre) / (n - 1)
    else:
        points -= centre
        mean = 2 * squared_norms(points).sum() / (n - 1)
    points /= np.sqrt(mean if scaling == "mean" else mean * n * (n - 1) / 2)
    return points


def squared_norms(points: Points) -> Vector:
    if sparse.issparse(points):
        return np.asarray(points.power(2).sum(axis=1)).ravel()
    return np.einsum("ij,ij->i", points, points)


def squared_distances(points: Matrix) -> Matrix:
    """Return the n × n squared distances between centred points: symmetric, diagonal 0."""
    if (n := len(points)) > MAX_DENSE_POINTS:
        raise LimitError(
            f"A complete graph on {n:,} points needs {8 * n * n / 2**30:,.1f} GiB, and the limit "
            f"is {MAX_DENSE_POINTS:,} points. Use a sparse graph: knn, or log-degree with the "
            "mean scaling."
        )
    points = np.ascontiguousarray(points, dtype=np.float64)
    norms = squared_norms(points)
    distances = points @ points.T
    distances *= -2
    for row, norm in zip(distances, norms, strict=True):
        row += norms + norm
    np.fill_diagonal(distances, 0)
    return np.maximum(distances, 0, out=distances)


def paired_distances(left: Points, i: Indices, right: Points, j: Indices) -> Vector:
    """Return ‖left[i] − right[j]‖² in float64, from the differences: equal rows give exactly 0."""
    if not sparse.issparse(left):
        return _paired(left, unsigned(i), right, unsigned(j))
    distances = np.empty(len(i))
    for start in range(0, len(i), _SPARSE_ROWS):
        part = slice(start, start + _SPARSE_ROWS)
        distances[part] = squared_norms(left[i[part]] - right[j[part]])
    return distances


@compiled
def _paired(left: Matrix, i: Indices, right: Matrix, j: Indices) -> Vector:
    distances = np.empty(len(i))
    for pair in range(len(i)):
        total = 0.0
        for k in range(left.shape[1]):
            total += (np.float64(left[i[pair], k]) - right[j[pair], k]) ** 2
        distances[pair] = total
    return distances


def surplus_copies(points: Matrix, k: int) -> Indices:
    """Return the rows that have k equal rows before them, and so lose every tie."""
    rows = np.ascontiguousarray(points).view(f"V{points.shape[1] * points.itemsize}").ravel()
    order = np.argsort(rows, kind="stable")
    return order[k:][rows[order[k:]] == rows[order[:-k]]]
