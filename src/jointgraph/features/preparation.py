"""Put features in standard units, with far outliers pulled in and very wide input reduced."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse

from jointgraph.arrays import Indices, Matrix, Vector, blocks
from jointgraph.features.principal import randomized_svd
from jointgraph.stored_keys import stored_as

MAX_WIDTH = 1024
"""Wider input is reduced."""
REDUCED_WIDTH = 256
MAX_SPARSE_COLUMNS = 50_000
SAMPLE_ROWS = 20_000
RADIUS = 3.0
"""Rows are pulled in to this many times the 95th percentile of the distance from the median."""
UNEVEN = 8.0
"""Standardising is tried if the widest column has this many times the lower quartile's spread."""

_HUGE = 1e100  # its square, summed over the columns, is still finite
_LARGEST = 1e300  # leaves room for sums and differences


@stored_as("columns", "basis", "keeps_length")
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
            before = np.sqrt(sparse.csr_array(table).power(2).sum(axis=1))
            reduced *= (before / np.maximum(np.linalg.norm(reduced, axis=1), 1e-150))[:, None]
        return reduced


@dataclass(frozen=True)
class Preparation:
    """x → (x − centre) / scale, shortened to at most `RADIUS`."""

    reduction: Reduction | None
    centre: Vector
    scale: Vector

    @classmethod
    def fit(
        cls, table: Matrix, centre: Vector, spread: Vector, reduction: Reduction | None
    ) -> Self:
        """Keep the ratios of `spread`, and choose the unit that makes the 95th percentile 1."""
        parts = blocks(*table.shape)
        lengths = np.concatenate([_lengths((table[part] - centre) / spread) for part in parts])
        unit = np.quantile(lengths[lengths > 0], 0.95, method="lower") if lengths.any() else 1.0
        return cls(reduction, centre, unit * spread)

    @property
    def standardises(self) -> bool:
        return bool(np.ptp(self.scale) > 0)

    def __call__(self, X: Any) -> Matrix:
        """Return float32 rows. The rounding also erases the traces of the input's units."""
        prepared = np.empty((X.shape[0], len(self.centre)), dtype=np.float32)
        for block in blocks(*prepared.shape):
            with np.errstate(over="ignore"):
                rows = (_dense(X[block], self.reduction) - self.centre) / self.scale
            np.clip(rows, -_HUGE, _HUGE, out=rows)
            lengths = np.sqrt(np.einsum("nd,nd->n", rows, rows))
            prepared[block] = rows * (RADIUS / np.maximum(lengths, RADIUS))[:, None]
        return prepared

    def in_input_units(self, theta: Matrix, n_features: int) -> Matrix:
        """Return the matrix that does to the input's columns what Θ does to prepared rows."""
        if self.reduction is None:
            return theta / self.scale
        components = np.zeros((len(theta), n_features))
        components[:, self.reduction.columns] = theta / self.scale @ self.reduction.basis
        return components


def preparations(X: Any, rng: np.random.RandomState, layered: bool) -> list[Preparation]:
    """Return the ways worth trying: standardised columns if they are uneven, and X's own scales."""
    if X.shape[0] > SAMPLE_ROWS:
        X = X[np.sort(rng.choice(X.shape[0], SAMPLE_ROWS, replace=False))]
    reduction = Reduction.fit(X, rng) if X.shape[1] > MAX_WIDTH and not layered else None
    table = np.clip(_dense(X, reduction), -_LARGEST, _LARGEST)
    columns = table.T.copy()
    columns.sort()  # one sort is quicker than a selection for each quantile
    centre = columns[:, (len(table) - 1) // 2].copy()
    as_given = Preparation.fit(table, centre, np.ones(len(centre)), reduction)
    low, high = np.quantile(columns, [0.05, 0.95], axis=1)
    spread = np.where(high > low, high - low, columns[:, -1] - columns[:, 0])
    varying = spread[spread > 0]
    # Whoever gave the rows one length meant their columns' scales as they are.
    lengths = _lengths(table)[table.any(axis=1)]
    if reduction or layered or not len(varying) or lengths.min() > 0.999 * lengths.max():
        return [as_given]
    if varying.max() <= UNEVEN * np.quantile(varying, 0.25, method="lower"):
        return [as_given]
    spread = np.where(spread > 0, spread, varying.max())
    return [Preparation.fit(table, centre, spread, None), as_given]


def _lengths(rows: Matrix) -> Vector:
    """`hypot` is far slower, so it gets only the rows whose squares leave the range."""
    lengths = np.sqrt(np.einsum("nd,nd->n", rows, rows))
    extreme = (lengths < 1 / _HUGE) | (lengths > _HUGE)
    lengths[extreme] = np.hypot.reduce(rows[extreme], axis=1, initial=0)
    return lengths


def _dense(X: Any, reduction: Reduction | None) -> Matrix:
    if reduction:
        return reduction(X)
    return np.asarray(X.toarray() if sparse.issparse(X) else X, dtype=np.float64)
