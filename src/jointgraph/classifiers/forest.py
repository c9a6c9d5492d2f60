"""A fitted forest of scikit-learn's as plain arrays, so that a saved model needs no pickle."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from jointgraph.arrays import Indices, Matrix, Vector
from jointgraph.compiled import compiled
from jointgraph.stored_keys import stored_as

_ROWS = 256


@stored_as("roots", "children", "columns", "thresholds", "shares")
@dataclass(frozen=True)
class Forest:
    """The nodes of all trees are numbered in one sequence, each before its children."""

    roots: Indices
    children: Indices
    """Nodes × 2. A leaf has -1, and then its row of `shares`."""
    columns: Indices
    thresholds: Vector
    """A row goes to the second child if its value in the node's column is larger."""
    shares: Matrix
    """Leaves × classes."""

    @classmethod
    def of(cls, fitted: Any) -> Self:
        trees = [estimator.tree_ for estimator in fitted.estimators_]
        sizes = [tree.node_count for tree in trees]
        roots = np.cumsum(sizes) - sizes
        left, right, columns, thresholds, values = (
            np.concatenate([getattr(tree, name) for tree in trees])
            for name in ("children_left", "children_right", "feature", "threshold", "value")
        )
        is_leaf = left < 0
        children = np.column_stack([left, right]) + np.repeat(roots, sizes)[:, None]
        children[is_leaf, 0], children[is_leaf, 1] = -1, np.arange(is_leaf.sum())
        shares = values[is_leaf, 0].astype(np.float32)
        return cls(roots, children, np.maximum(columns, 0), thresholds, shares)

    def __call__(self, points: Matrix) -> Matrix:
        """Return each class's mean share of the leaves that a point reaches."""
        points = np.ascontiguousarray(points, np.float32)
        sums = np.zeros((len(points), self.shares.shape[1]), np.float32)
        _descend(
            points, self.roots, self.children, self.columns, self.thresholds, self.shares, sums
        )
        return sums / len(self.roots)

    def is_sound(self, width: int) -> bool:
        """Tell whether no tree is lost and every path ends at a leaf. The loop checks no bounds."""
        nodes, is_leaf = np.arange(len(self.children)), self.children[:, 0] < 0
        indices = self.roots, self.children, self.columns
        return bool(
            all(each.dtype == np.int64 for each in indices)
            and np.array_equal(self.roots, np.setdiff1d(nodes, self.children[~is_leaf]))
            and np.isin(self.columns, np.arange(width)).all()
            and np.isin(self.children[is_leaf, 1], np.arange(len(self.shares))).all()
            and ((self.children > nodes[:, None]) & (self.children < len(nodes)))[~is_leaf].all()
            and self.shares.min() >= 0
        )


@compiled
def _descend(
    points: Matrix,
    roots: Indices,
    children: Indices,
    columns: Indices,
    thresholds: Vector,
    shares: Matrix,
    sums: Matrix,
) -> None:
    """Move a block of rows down a tree one level at a time, so that their memory reads overlap."""
    nodes, moving = np.empty(_ROWS, np.uint64), np.empty(_ROWS, np.uint64)
    for root in roots:
        for first in range(0, len(points), _ROWS):
            rows, totals = points[first : first + _ROWS], sums[first : first + _ROWS]
            for row in range(len(rows)):
                nodes[row], moving[row] = root, row
            count = len(rows) if children[root, 0] >= 0 else 0
            while count:
                left = 0
                for i in moving[:count]:
                    is_larger = rows[i, np.uint64(columns[nodes[i]])] > thresholds[nodes[i]]
                    nodes[i] = children[nodes[i], np.uint64(is_larger)]
                    moving[np.uint64(left)] = i
                    left += children[nodes[i], 0] >= 0
                count = left
            for row in range(len(rows)):
                leaf = np.uint64(children[nodes[row], 1])
                for c in range(sums.shape[1]):
                    totals[row, c] += shares[leaf, c]
