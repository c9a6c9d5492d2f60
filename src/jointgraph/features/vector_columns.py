"""Columns whose cells are vectors: [0.1, 0.2], or as NumPy, R and databases print them."""

import re
from collections import Counter
from contextlib import suppress

import numpy as np

from jointgraph.arrays import Matrix, Vector
from jointgraph.errors import InputError
from jointgraph.tables.numbers import is_missing, is_number
from jointgraph.tables.table import Table, check_size, shorten

_BRACKETED = re.compile(r"\s*(?:array|tensor|c)?[\[({]+([^\])}]*)[\])}]+(?:,\s+dtype=[\w.]+\))?\s*")
_NUMPY_SCALAR = re.compile(r"np\.\w+\(([^)]*)\)")


def are_vectors(cells: list[str]) -> bool:
    """Tell whether most of the filled cells are lists of equally many numbers."""
    vectors = [_vector(cell) for cell in cells if not _is_gap(cell)]
    lengths = Counter(len(vector) for vector in vectors if vector is not None)
    return any(length > 1 and count >= 0.8 * len(vectors) for length, count in lengths.items())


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
    matrix[np.isinf(matrix)] = np.nan
    return matrix


def _is_gap(cell: str) -> bool:
    return cell.strip() in ("[]", "{}") or (len(cell) < 40 and is_missing(cell))


def _vector(cell: str) -> Vector | None:
    bracketed = _BRACKETED.fullmatch(_NUMPY_SCALAR.sub(r"\1", cell))
    inside = bracketed[1] if bracketed else cell
    fields = inside.replace(",", " ").replace(";", " ").replace("null", "nan").split()
    # Without brackets, a few numbers may be an amount, and whole ones a telephone number.
    if bracketed or (len(fields) > 3 and "." in cell and not is_number(cell)):
        with suppress(ValueError):
            return np.array(fields, dtype=float)
    return None
