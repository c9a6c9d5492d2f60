"""joint-plus: the unlabeled points shape the representation, and then refine the classes.

It departs from the paper's alternation where that fails with few labels. The graph that f3 reads
is built on the input, so that Θ cannot confirm itself; Θ's directions are held uncorrelated, so
that it cannot collapse; and the triplets get steps in proportion to the number of labels.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from jointgraph.arrays import UNLABELED, Graph, Indices, Matrix, unit_rows
from jointgraph.classifiers.adjacency import normalised
from jointgraph.errors import InputError
from jointgraph.graphs.distances import as_points
from jointgraph.graphs.search.neighbors import nearest
from jointgraph.joint.descent import descend
from jointgraph.joint.objective import ThetaObjective
from jointgraph.joint.projection import Projection
from jointgraph.joint.pseudo_labels import refined_probabilities, spread_with_linear
from jointgraph.joint.representations import Linear
from jointgraph.joint.smooth import partial_whitening, smooth_directions
from jointgraph.joint.spreading_graph import spreading_graph
from jointgraph.joint.triplets import Triplets, nearest_triplets

WHITENED_DIMENSIONS = 300
WHITENING = 0.25
SMOOTH_RIDGE = 0.1
MARGIN = 0.3
LABELS_PER_STEP, MAX_STEPS = 16, 30
POOL = 5
"""Times the degree: how many neighbours a pooled graph may choose from."""
NARROW = 8
"""Up to this many dimensions, a point's distance from the centre says too much to discard."""


class JointPlus:
    """The part of joint-plus that needs no labels, which folds and splits can share.

    `smoothness` is the power of a direction's correlation between neighbours that weights it.
    With None, the input graph is not used and Θ starts from the principal directions.
    If `pooled`, neighbours are searched once, and every later graph chooses among those.
    """

    def __init__(
        self,
        X: Matrix,
        *,
        k: int = 64,
        degree: float = 10,
        smoothness: float | None = 3,
        pooled: bool = False,
    ) -> None:
        if k < 1 or (smoothness is not None and smoothness < 0):
            raise InputError(
                f"k must be at least 1 and smoothness at least 0, but are {k} and {smoothness}."
            )
        linear = Linear(as_points(X).astype(np.float64))
        self.degree = degree
        self.mean = linear.mean
        self.whitening = partial_whitening(linear, WHITENED_DIMENSIONS, WHITENING)
        self.whitening /= np.sqrt(np.trace(linear.covariance))  # into float32's range
        self.unit_length = len(self.whitening) > NARROW
        self.whitened = self.scaled(linear.features @ self.whitening.T)
        self.linear = Linear(self.whitened)
        if smoothness is None:
            self.start = self.linear.principal_directions(k)
        else:
            S = normalised(spreading_graph(self.whitened, degree))
            self.start = smooth_directions(self.linear, S, k, smoothness, SMOOTH_RIDGE)
        self.embedding = self._embed(self.start)
        """The points along the smooth directions, before any label is seen."""
        self._pool: Indices | None = None
        if pooled:
            self._pool = nearest(self.embedding, int(POOL * degree), exact=False, rough=True)[0]

    def fit(self, Y: Matrix) -> "PlusFit":
        """Learn from Y, n × classes, which counts each point's labels."""
        theta = self._fit_triplets(Y)
        if theta is self.start:
            return PlusFit(self, Y, theta, self.embedding, self.graph)
        embedding = self._embed(theta)
        return PlusFit(self, Y, theta, embedding, self.graph_of(embedding))

    def _fit_triplets(self, Y: Matrix) -> Matrix:
        if np.ndim(Y) != 2 or len(Y) != len(self.whitened) or not Y.any():
            raise InputError(
                f"Y must have a row for each of the {len(self.whitened)} points and at least one "
                f"label, but has the shape {np.shape(Y)} and {np.count_nonzero(Y)} labels."
            )
        labeled = Y.any(axis=1)
        steps = min(MAX_STEPS, int(labeled.sum()) // LABELS_PER_STEP)
        y = np.where(labeled, Y.argmax(axis=1), UNLABELED)
        if steps == 0 or len(rows := nearest_triplets(self.embedding, y)) == 0:
            return self.start
        objective = ThetaObjective(self.linear, Triplets.from_rows(rows), margin=MARGIN)
        return descend(objective, self.start, steps)

    def projection(self, theta: Matrix) -> Projection:
        """Return the map of the input that whitens it and then applies Θ."""
        return Projection.about(self.mean, theta @ self.whitening, self.unit_length)

    def _embed(self, theta: Matrix) -> Matrix:
        return self.scaled(self.whitened @ theta.T)

    def scaled(self, points: Matrix) -> Matrix:
        return (unit_rows(points) if self.unit_length else points).astype(np.float32)

    @cached_property
    def graph(self) -> Graph:
        return self.graph_of(self.embedding)

    def graph_of(self, embedding: Matrix) -> Graph:
        return spreading_graph(embedding, self.degree, self._pool)


@dataclass(frozen=True)
class PlusFit:
    plus: JointPlus
    Y: Matrix
    theta: Matrix
    """Θ for the whitened points."""
    embedding: Matrix
    graph: Graph

    @property
    def projection(self) -> Projection:
        return self.plus.projection(self.theta)

    @property
    def rounds(self) -> Iterator[Matrix]:
        """Each round's class probabilities, without end. The paper's data needs about 5."""
        return refined_probabilities(self.plus.linear.features, self._S, self.Y, self.scores)

    @cached_property
    def scores(self) -> Matrix:
        """Round 1's, from which self-training and feedback both start."""
        return spread_with_linear(self._S, self.Y, self.embedding)

    @cached_property
    def _S(self) -> Graph:
        return normalised(self.graph).astype(self.Y.dtype)
