"""Two plain methods on a view of the input that needs no labels: a graph, and a linear model."""

from typing import Literal

import numpy as np
from scipy.special import softmax

from jointgraph.arrays import Labels, Matrix
from jointgraph.classifiers.adjacency import normalised
from jointgraph.classifiers.inputs import one_hot, standardised
from jointgraph.joint.plus import NARROW
from jointgraph.joint.projection import Projection
from jointgraph.joint.pseudo_labels import ridge, smoothed
from jointgraph.joint.representations import Linear
from jointgraph.joint.spreading_graph import spreading_graph
from jointgraph.methods.candidate import Candidate, Expert
from jointgraph.methods.memo import Memo

View = Literal["input", "angles", "signal", "sphered"]

KEPT_VARIANCE, MIN_DIMENSIONS = 0.9, 64
ABOVE_NOISE = 1.1
SPHERING_FLOOR = 0.001


def view_graph(X: Matrix, memo: Memo, *, view: View, degree: float) -> Candidate:
    """Return the learned graph of the view."""

    def build() -> Candidate:
        projection = _projection(X, memo, view)
        embedding = projection(X)
        return Candidate(spreading_graph(embedding, degree), embedding, projection=projection)

    return memo.label_free.once(("graph", view, degree), build)


def view_ridge(
    X: Matrix,
    y: Labels,
    memo: Memo,
    *,
    view: View,
    degree: float,
    penalty: float = 1,
    reach: float = 0,
) -> Candidate:
    """Return the scores of a ridge regression. `penalty` is in units of a row's squared length.

    With a `reach`, the features are first spread over the view's graph with that trade-off.
    """

    def features() -> Matrix:
        points = _projection(X, memo, view)(X)
        if not reach:
            return points
        graph = view_graph(X, memo, view=view, degree=degree).graph
        return smoothed(normalised(graph).astype(np.float32), points, reach)

    points = memo.label_free.once(("points", view, degree, reach), features)
    weights = ridge(points, one_hot(y), penalty * float(np.mean(points**2)) * points.shape[1])
    return Candidate(None, scores=as_probabilities(points @ weights.astype(points.dtype)))


def as_probabilities(scores: Matrix) -> Matrix:
    """Rank the classes as the scores do, softly enough that a logarithm gives them back."""
    return softmax(standardised(scores) / 2, axis=1)


def _projection(X: Matrix, memo: Memo, view: View) -> Projection:
    mean, directions, variances = memo.label_free.once("principal", lambda: _principal(X))
    if view == "signal":
        # Pure noise reaches (1 + √(d/n))² times its variance, and the median stands for that.
        edge = np.median(variances) * (1 + np.sqrt(len(variances) / len(X))) ** 2
        directions = directions[: max(2, np.count_nonzero(variances > ABOVE_NOISE * edge))]
    if view == "angles":
        enough = 1 + np.searchsorted(variances.cumsum(), KEPT_VARIANCE * variances.sum())
        directions = directions[: max(enough, MIN_DIMENSIONS)]
    if view == "sphered":
        directions = directions / np.sqrt(variances / variances.mean() + SPHERING_FLOOR)[:, None]
    return Projection.about(mean, directions, view == "angles" and len(variances) > NARROW)


def _principal(X: Matrix) -> tuple[Matrix, Matrix, Matrix]:
    """Return the mean, the directions and their variances. float32 would lose tight clusters'."""
    linear = Linear(X.astype(np.float64))
    directions = linear.principal_directions(X.shape[1])
    return linear.mean, directions, np.sum(directions @ linear.covariance * directions, axis=1)


LINEAR = Expert("linear model", view_ridge, {"view": "input", "penalty": 0.3}, trust=0.2)
NEIGHBORHOOD = Expert("graph of the input", view_graph, {"view": "angles"}, trust=3, trade_off=0.97)
