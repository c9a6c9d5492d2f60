"""Names for the kinds of array that the library passes around."""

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
