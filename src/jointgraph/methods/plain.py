"""Two plain methods, a graph and a linear model, in a space that is found without labels."""

from typing import Literal

import numpy as np

from jointgraph.arrays import Labels, Matrix
from jointgraph.classifiers.adjacency import normalised
from jointgraph.classifiers.inputs import one_hot
from jointgraph.joint.plus import NARROW
from jointgraph.joint.projection import Projection
from jointgraph.joint.pseudo_labels import as_probabilities, ridge, smoothed
from jointgraph.joint.representations import Linear
from jointgraph.joint.spreading_graph import spreading_graph
from jointgraph.methods.candidate import Candidate
from jointgraph.methods.memo import Memo

Space = Literal["input", "angles", "main", "whitened"]

# These were tuned with the table in experts.py, on the same draws.
KEPT_VARIANCE, MIN_DIMENSIONS = 0.9, 64
"""The space "angles" keeps this share of the variance, in at least this many directions."""
ABOVE_NOISE = 1.1
"""The space "main" keeps directions with this many times the most variance that noise has."""
WHITENING_FLOOR = 0.001
"""As a share of the mean variance. The space "whitened" does not magnify fainter directions."""


def plain_graph(X: Matrix, memo: Memo, *, space: Space, degree: float) -> Candidate:
    """Return the learned graph of the rows in that space."""

    def build() -> Candidate:
        projection = _projection(X, memo, space)
        embedding = projection(X)
        return Candidate(spreading_graph(embedding, degree), embedding, projection=projection)

    return memo.of(X).once(("graph", space, degree), build)


def plain_ridge(
    X: Matrix,
    y: Labels,
    memo: Memo,
    *,
    space: Space,
    degree: float,
    penalty: float = 1,
    trade_off: float = 0,
) -> Candidate:
    """Return the scores of a ridge regression. `penalty` is in units of a row's squared length.

    With a `trade_off`, the features are first spread over their graph.
    """

    def features() -> Matrix:
        points = _projection(X, memo, space)(X)
        if not trade_off:
            return points
        graph = plain_graph(X, memo, space=space, degree=degree).graph
        return smoothed(normalised(graph).astype(np.float32), points, trade_off)

    points = memo.of(X).once(("points", space, degree, trade_off), features)
    weights = ridge(points, one_hot(y), penalty * float(np.mean(points**2)) * points.shape[1])
    return Candidate(None, scores=as_probabilities(points @ weights.astype(points.dtype)))


def _projection(X: Matrix, memo: Memo, space: Space) -> Projection:
    mean, directions, variances = memo.of(X).once("principal", lambda: _principal(X))
    if space == "main":
        # Pure noise reaches (1 + √(d/n))² times its variance, and the median stands for that.
        edge = np.median(variances) * (1 + np.sqrt(len(variances) / len(X))) ** 2
        directions = directions[: max(2, np.count_nonzero(variances > ABOVE_NOISE * edge))]
    if space == "angles":
        enough = 1 + np.searchsorted(variances.cumsum(), KEPT_VARIANCE * variances.sum())
        directions = directions[: max(enough, MIN_DIMENSIONS)]
    if space == "whitened":
        directions = directions / np.sqrt(variances / variances.mean() + WHITENING_FLOOR)[:, None]
    return Projection.about(mean, directions, space == "angles" and len(variances) > NARROW)


def _principal(X: Matrix) -> tuple[Matrix, Matrix, Matrix]:
    """Return the mean, the directions and their variances. float32 would lose tight clusters'."""
    linear = Linear(X.astype(np.float64))
    directions = linear.principal_directions(X.shape[1])
    return linear.mean, directions, np.sum(directions @ linear.covariance * directions, axis=1)
