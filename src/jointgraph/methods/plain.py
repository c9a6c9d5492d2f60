"""Plain methods, two graphs and a linear model, in a space that is found without labels."""

from typing import Literal

import numpy as np

from jointgraph.arrays import Labels, Matrix
from jointgraph.classifiers.inputs import one_hot
from jointgraph.graphs.knn import graph_of_neighbors
from jointgraph.graphs.search.neighbors import nearest
from jointgraph.joint.plus import NARROW
from jointgraph.joint.projection import Projection
from jointgraph.joint.pseudo_labels import as_probabilities, ridge
from jointgraph.joint.representations import Linear
from jointgraph.joint.spreading_graph import spreading_graph
from jointgraph.methods.candidate import Candidate, Expert
from jointgraph.methods.memo import Memo

Space = Literal["input", "angles", "main", "whitened"]

# These were tuned with the table in experts.py, on the same draws.
KEPT_VARIANCE, MIN_DIMENSIONS = 0.9, 64
"""The space "angles" keeps this share of the variance, in at least this many directions."""
ABOVE_NOISE = 1.1
"""The space "main" keeps directions with this many times the most variance that noise has."""
WHITENING_FLOOR = 0.001
"""As a share of the mean variance. The space "whitened" does not magnify fainter directions."""
THIN_NEIGHBORS, FAINT_NEIGHBORS, FAINT_WEIGHT = 3, 12, 0.003
"""The faint edges keep the thin graph in one piece."""


def plain_graph(X: Matrix, memo: Memo, *, space: Space, degree: float) -> Candidate:
    """Return the learned graph of the rows in that space."""

    def build() -> Candidate:
        projection = _projection(X, memo, space)
        embedding = projection(X)
        return Candidate(spreading_graph(embedding, degree), embedding, projection=projection)

    return memo.of(X).once(("graph", space, degree), build)


def thin_graph(X: Matrix, memo: Memo, *, space: Space) -> Candidate:
    """Return a graph of very few neighbours, which follows a manifold and takes no short cuts."""
    projection = _projection(X, memo, space)
    embedding = projection(X)
    neighbors, _ = nearest(embedding, FAINT_NEIGHBORS, exact=False, rough=True)
    strong, faint = graph_of_neighbors(neighbors[:, :THIN_NEIGHBORS]), graph_of_neighbors(neighbors)
    return Candidate(strong + FAINT_WEIGHT * faint, embedding, projection=projection)


def plain_ridge(X: Matrix, y: Labels, memo: Memo, *, space: Space, penalty: float = 1) -> Candidate:
    """Return the scores of a ridge regression. `penalty` is in units of a row's squared length."""
    points = memo.of(X).once(("points", space), lambda: _projection(X, memo, space)(X))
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


PLAIN = Expert("linear model of the input", plain_ridge, {"space": "input", "penalty": 2}, trust=0)
"""For classes that follow no cluster. It has no trust beside the others, but a start of its own."""
