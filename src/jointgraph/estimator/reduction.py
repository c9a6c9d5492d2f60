"""Bring very wide input, such as tf-idf, down to a width at which Θ can be learned."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import randomized_svd, row_norms

from jointgraph.arrays import Indices, Matrix

MAX_WIDTH = 1024
"""Wider input is reduced."""
REDUCED_WIDTH = 256
MAX_SPARSE_COLUMNS = 50_000


@dataclass(frozen=True)
class Reduction:
    """A truncated SVD of some columns."""

    columns: Indices
    basis: Matrix
    """Reduced width × columns."""
    keeps_length: bool
    """Sparse rows get their length back, since the SVD shortens the unusual ones most."""

    @classmethod
    def fit(cls, X: Any, rng: np.random.RandomState) -> Self:
        if sparse.issparse(X):
            counts = np.bincount(X.indices, minlength=X.shape[1])
            size = np.clip(np.count_nonzero(counts), 1, MAX_SPARSE_COLUMNS)
            columns = np.sort(np.argsort(-counts, kind="stable")[:size])
            table = X[:, columns].astype(np.float64)
        else:
            columns, table = np.arange(X.shape[1]), X - X.mean(axis=0, dtype=np.float64)
        table = (table / (abs(table).max() or 1.0)).astype(np.float32)
        width = min(REDUCED_WIDTH, *table.shape)
        _, _, basis = randomized_svd(table, width, n_iter=3, random_state=rng)
        return cls(columns, basis, sparse.issparse(X))

    def __call__(self, X: Any) -> Matrix:
        table = X[:, self.columns].astype(np.float64)
        reduced = table @ self.basis.T
        if self.keeps_length:
            reduced *= (row_norms(table) / np.maximum(row_norms(reduced), 1e-150))[:, None]
        return reduced
