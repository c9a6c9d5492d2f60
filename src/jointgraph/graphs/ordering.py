"""An order of the rows that follows from their content, and not from where they lie."""

from typing import Any

import numpy as np
from scipy import sparse

from jointgraph.arrays import Graph, Indices, Vector, blocks, canonical_copy
from jointgraph.graphs.distances import Points


def content_order(X: Points, *ties: Any) -> Indices:
    """Return the permutation that sorts the rows of X, dense or CSR, by their content alone.

    Among equal rows the arrays `ties` decide in turn, with one value a row, and then the index.
    Rounding noise, a shift and a positive scale leave the order of rows that clearly differ.
    """
    if sparse.issparse(X):
        X = canonical_copy(X, float)  # so that equal rows are summed in one order
    # Beside a huge column, rows that differ get one projection. Their hashes still differ.
    return np.lexsort((*ties[::-1], row_hashes(X), _projections(X)))


def node_order(X: Points, A: Graph, *ties: Any) -> Indices:
    """Do as `content_order`, and tell equal nodes apart by all that lies within three edges.

    Those are then shuffled in a fixed way. Next to each other by their labels, they would be taken
    for each other's nearest neighbours.
    """
    rows = canonical_copy(X, float) if sparse.issparse(X) else X
    colours = row_hashes(np.column_stack([row_hashes(rows), *ties]))
    weights = _bits(np.float32(A.data / A.data.max(initial=0)))  # whatever their unit
    for _ in range(3):  # Weisfeiler and Leman's refinement, in whole numbers so that no sum rounds
        around = _row_sums(A, (colours[A.indices] | np.uint64(1)) * weights)
        colours = row_hashes(np.column_stack([colours, around]))
    places = np.random.default_rng(0).permutation(len(colours))
    return content_order(X, places[np.argsort(content_order(X, *ties, colours))])


def row_hashes(X: Points) -> Indices:
    """Return a 64-bit hash of each row's values, whatever their type or storage."""
    factors = np.random.default_rng(0).integers(2**64, size=X.shape[1], dtype=np.uint64)
    if sparse.issparse(X):
        return _row_sums(X, _bits(X.data) * factors[X.indices])
    hashes = np.empty(len(X), np.uint64)
    for block in blocks(*X.shape):
        hashes[block] = _bits(X[block]) @ factors
    return hashes


def _row_sums(matrix: Graph, values: Indices) -> Indices:
    return np.diff(np.append(np.uint64(0), np.cumsum(values))[matrix.indptr])


def _bits(values: Any) -> Indices:
    bits = np.add(values, 0.0, dtype=np.float64).view(np.uint64)  # −0 + 0 is 0
    bits ^= bits >> np.uint64(32)  # round numbers end in zeros, and a product keeps only the end
    return bits


def _projections(X: Points) -> Vector:
    """Project the rows on a fixed random direction, so short that no sum overflows."""
    n, width = X.shape
    direction = np.random.default_rng(0).uniform(-1, 1, width) / max(1, width)
    if sparse.issparse(X):
        return X @ direction
    keys = np.empty(n)
    for block in blocks(n, width):  # BLAS would round a row by its place in the block
        keys[block] = np.multiply(X[block], direction, order="C").sum(axis=1)
    return keys
