"""Merge identical rows into one point. Left apart, they would form a clique."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from jointgraph.arrays import UNLABELED, Graph, Indices, Labels, Matrix
from jointgraph.graphs.ordering import row_hashes


@dataclass(frozen=True)
class Merged:
    points: Matrix
    """The distinct rows. `of` keeps the order in which they first occur."""
    first_row: Indices
    """Of each point."""
    point: Indices
    """Of each row."""

    @classmethod
    def of(cls, rows: Matrix) -> Self:
        """Find the equal rows of an array by a hash, without sorting a copy of it."""
        _, first, group = np.unique(row_hashes(rows), return_index=True, return_inverse=True)
        original = first[group]
        copies = np.flatnonzero(original != np.arange(len(rows)))
        collisions = copies[(rows[copies] != rows[original[copies]]).any(axis=1)]
        original[collisions] = collisions
        first_row, point = np.unique(original, return_inverse=True)
        return cls(rows[first_row] if len(copies) else rows, first_row, point)

    def label_counts(self, y: Labels, n_classes: int) -> Matrix:
        """Return points × classes: the labels of each point's rows, summed."""
        Y = np.zeros((len(self.points), n_classes))
        labeled = y != UNLABELED
        np.add.at(Y, (self.point[labeled], y[labeled]), 1)
        return Y

    def labels(self, y: Labels) -> Labels:
        """Return the commonest label among each point's rows."""
        Y = self.label_counts(y, int(y.max()) + 2)
        return np.where(Y.any(axis=1), Y.argmax(axis=1), UNLABELED)

    def reordered(self, rows: Indices) -> Self:
        """Return the same points, for the rows in this order."""
        point = self.point[rows]
        return type(self)(self.points, np.unique(point, return_index=True)[1], point)

    def graph_of_rows(self, graph: Graph) -> Graph:
        """Give a point's edges to its first row, and tie each copy to that row by one edge."""
        n = len(self.point)
        if len(self.points) == n:
            return graph[self.point][:, self.point].sorted_indices()
        edges, original = graph.tocoo(), self.first_row[self.point]
        copies = np.flatnonzero(original != np.arange(n))
        i = np.concatenate([self.first_row[edges.row], copies, original[copies]])
        j = np.concatenate([self.first_row[edges.col], original[copies], copies])
        weights = np.concatenate([edges.data, np.full(2 * len(copies), edges.data.max())])
        return sparse.csr_array((weights, (i.astype(np.int32), j.astype(np.int32))), shape=(n, n))
