"""Columns whose cells are vectors: [0.1, 0.2], or as NumPy, R and databases print them."""

import logging
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np

from jointgraph.arrays import Indices, Matrix, Vector
from jointgraph.errors import InputError
from jointgraph.features.blocks.block import Block, Settings
from jointgraph.features.blocks.numbers import require_a_number
from jointgraph.features.profiles import Amounts, Profile
from jointgraph.stored_keys import stored_as
from jointgraph.tables.numbers import is_missing, is_number
from jointgraph.tables.table import Table, check_size, shorten

log = logging.getLogger(__name__)

_BRACKETED = re.compile(r"\s*(?:array|tensor|c)?[\[({]+([^\])}]*)[\])}]+(?:,\s+dtype=[\w.]+\))?\s*")
_NUMPY_SCALAR = re.compile(r"np\.\w+\(([^)]*)\)")


@stored_as("columns", "means", "spreads")
@dataclass(frozen=True)
class Vectors(Block):
    kind = "vector"
    means: list[list[float]]
    """Each column's, which fills its gaps."""
    spreads: list[float]
    """One scale for all dimensions keeps the distances that the vectors were made to have."""

    @staticmethod
    def claims(cells: list[str]) -> bool:
        """Tell whether most of the filled cells are lists of equally many numbers."""
        read = {cell: _vector(cell) for cell in {*cells} if not _is_gap(cell)}
        vectors = [read[cell] for cell in cells if cell in read]
        lengths = Counter(len(vector) for vector in vectors if vector is not None)
        return any(length > 1 and count >= 0.8 * len(vectors) for length, count in lengths.items())

    @classmethod
    def fit(cls, table: Table, columns: list[str], settings: Settings) -> tuple[Self, Matrix]:
        means, spreads, parts = [], [], []
        for name in columns:
            require_a_number(table, name, vectors := read_vector_column(table, name))
            mean = np.nansum(vectors, axis=0) / np.maximum(np.isfinite(vectors).sum(axis=0), 1)
            means.append(mean.tolist())
            spreads.append(leading_deviation(filled := _filled(vectors, mean, name)) or 1.0)
            parts.append(filled / spreads[-1])
        return cls(columns, means, spreads), np.hstack(parts)

    def transform(self, table: Table) -> Matrix:
        return np.hstack(
            [
                _filled(read_vector_column(table, table.find(name), len(mean)), mean, name) / spread
                for name, mean, spread in zip(self.columns, self.means, self.spreads, strict=True)
            ]
        )

    def profiles(self, table: Table, rows: Indices) -> list[Profile]:
        profiles: list[Profile] = []
        sample = table.of_rows(rows)
        for name, mean in zip(self.columns, self.means, strict=True):
            vectors = read_vector_column(sample, table.find(name), len(mean))
            # Rounded, or the last digits of unit vectors would count.
            distances = [float(f"{each:.2g}") for each in np.linalg.norm(vectors - mean, axis=1)]
            profiles.append(Amounts.of(name, np.array(distances), " distance from the mean"))
        return profiles


def leading_deviation(vectors: Matrix) -> float:
    """Return the spread along the first principal direction, rounded past the order of the rows."""
    covariance = np.atleast_2d(np.cov(vectors, rowvar=False))
    return float(f"{np.sqrt(max(np.linalg.eigvalsh(covariance)[-1], 0)):.8g}")


def _filled(vectors: Matrix, mean: Vector | list[float], column: str) -> Matrix:
    if count := np.isnan(vectors).any(axis=1).sum():
        log.warning("Gaps in %d vectors of %r are filled from the mean vector", count, column)
    return np.where(np.isnan(vectors), mean, vectors)


def read_vector_column(table: Table, column: str, length: int | None = None) -> Matrix:
    """Return a row for each cell, with NaN in gaps. `length` is by default the commonest."""
    cells = table.columns[column]
    vectors = {row: _vector(cell) for row, cell in enumerate(cells) if not _is_gap(cell)}
    lengths = Counter(len(vector) for vector in vectors.values() if vector is not None)
    if not (length := length or max(lengths, key=lengths.__getitem__, default=0)):
        raise InputError(f"{table.source}: the column {column!r} holds no vector. Ignore it.")
    check_size(table.source, columns=length)
    matrix = np.full((len(table), length), np.nan)
    for row, vector in vectors.items():
        if vector is None or len(vector) != length:
            raise InputError(
                f"{table.where(row)}: {shorten(cells[row], 40)!r} in the column {column!r} is not "
                f"a vector of {length} numbers. Correct the cell, or empty it."
            )
        matrix[row] = vector
    matrix[abs(matrix) > 1e38] = np.nan  # infinity, also as np.nan_to_num writes it
    return matrix


def _is_gap(cell: str) -> bool:
    return cell.strip() in ("[]", "{}") or (len(cell) < 40 and is_missing(cell))


@lru_cache(4096)  # each round reads some cells several times
def _vector(cell: str) -> Vector | None:
    bracketed = _BRACKETED.fullmatch(_NUMPY_SCALAR.sub(r"\1", cell))
    inside = bracketed[1] if bracketed else cell
    fields = inside.replace(",", " ").replace(";", " ").replace("null", "nan").split()
    # Without brackets, a few numbers may be an amount, and whole ones a telephone number.
    if bracketed or (len(fields) > 3 and "." in cell and not is_number(cell)):
        with suppress(ValueError):
            return np.array(fields, dtype=float)
    return None
