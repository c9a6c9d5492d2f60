"""Names for the kinds of array that the library passes around."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Vector: TypeAlias = NDArray[np.floating]
Matrix: TypeAlias = NDArray[np.floating]
Indices: TypeAlias = NDArray[np.integer]
Mask: TypeAlias = NDArray[np.bool_]
Labels: TypeAlias = NDArray[np.integer]
"""Class numbers from 0, and `UNLABELED`."""
Graph: TypeAlias = Any
"""Symmetric n × n weights: a `scipy.sparse.csr_array`, or a dense array for a complete graph."""

UNLABELED = -1

_BLOCK_VALUES = 1 << 20


def blocks(n_rows: int, width: int) -> Iterator[slice]:
    """Yield slices of rows that are small enough to copy in float64."""
    step = max(1, _BLOCK_VALUES // width)
    return (slice(start, start + step) for start in range(0, n_rows, step))
