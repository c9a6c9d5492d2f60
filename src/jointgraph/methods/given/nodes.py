"""What the methods on a given graph share: its edges, and a point for each of its nodes."""

from typing import Self

import numpy as np
from scipy import sparse

from jointgraph.arrays import Graph, Matrix
from jointgraph.classifiers.adjacency import regularised
from jointgraph.errors import InputError
from jointgraph.features.principal import randomized_svd
from jointgraph.joint.plus import NARROW
from jointgraph.joint.projection import Projection
from jointgraph.joint.refinement import Belief, taught_by_edges
from jointgraph.joint.representations import Linear
from jointgraph.methods.given import given_graph
from jointgraph.methods.memo import Memo

MAX_DIMENSIONS, TRAITS, POSITIONS, SAMPLE_ROWS = 256, 24, 32, 50_000


class Nodes:
    """Each part needs no labels, and is made when it is first read."""

    def __init__(self, X: Matrix, graph: Graph) -> None:
        A = sparse.csr_array(graph)
        self.unit = float(np.median(A.data)) if A.nnz else 1.0
        self.A = A if self.unit == 1 else A / self.unit
        """The given weights, with a median of 1."""
        self.degrees = self.A.sum(axis=1)[:, None].astype(np.float32)
        self.has_features = varies(X)
        features = X if self.has_features else positions(self.A)
        # float32 would lose the directions of tight clusters, and a sample finds them as well.
        linear = Linear(features[:: 1 + len(X) // SAMPLE_ROWS].astype(np.float64))
        directions = linear.principal_directions(MAX_DIMENSIONS)
        directions /= np.sqrt(np.trace(linear.covariance))
        self._principal = Projection.about(linear.mean, directions, len(directions) > NARROW)
        self.points = self._principal(features)
        self.is_narrow = self.has_features and X.shape[1] <= TRAITS
        main = X if self.is_narrow else self.points[:, :TRAITS]
        self.traits = np.hstack([main, np.log1p(self.degrees)], dtype=np.float32)
        """What a node tells its neighbours: its columns or main directions, and its log degree."""
        self.memo = Memo()

    @classmethod
    def of(cls, X: Matrix, graph: Graph | None, memo: Memo) -> Self:
        return memo.of_graph(X, graph).once("nodes", lambda: cls(X, given_graph(graph)))

    @property
    def walk(self) -> Graph:
        return self.memo.once("walk", lambda: averaging(self.A))

    @property
    def projection(self) -> Projection | None:
        """The map from the features to the representation that the edges taught."""
        return self._taught[0].after(self._principal) if self.has_features else None

    @property
    def belief(self) -> Belief:
        return self._taught[1]

    @property
    def beliefs(self) -> Graph:
        return self.memo.once("beliefs", lambda: self.belief(self.belief.embedding, self.A))

    @property
    def _taught(self) -> tuple[Projection, Belief]:
        return self.memo.once("taught", lambda: taught_by_edges(self.points, self.A))


def averaging(weights: Graph) -> Graph:
    """Return the matrix that averages over each row's edges, and gives 0 where it has none."""
    totals = weights.sum(axis=1)
    return (sparse.diags_array(1 / np.where(totals > 0, totals, 1)) @ weights).astype(np.float32)


def varies(X: Matrix) -> bool:
    """Tell whether any two rows of X, dense or sparse, differ."""
    return bool(X.shape[1] and (X.max(axis=0) != X.min(axis=0)).sum())


def positions(A: Graph) -> Matrix:
    """Return the graph's leading singular vectors, which stand in for features."""
    if not A.nnz:
        raise InputError("No feature varies and the graph has no edge, so no row differs.")
    vectors, values, _ = randomized_svd(regularised(A), min(POSITIONS, A.shape[0]), random_state=0)
    return vectors * values**2
