"""Loops that NumPy cannot fuse, compiled by numba at their first call and kept on disk.

numba notices a change only in a loop's own file, so a loop calls no loop of another file.
"""

from collections.abc import Callable
from typing import Any, TypeVar

import numba
import numpy as np

from jointgraph.arrays import Indices

Loop = TypeVar("Loop", bound=Callable[..., Any])

# Sums may be reordered, as BLAS reorders them. Infinities and NaN keep their meaning.
_OPTIONS = {"nogil": True, "error_model": "numpy", "fastmath": {"reassoc", "contract"}}


def compiled(loop: Loop) -> Loop:
    """The loop checks no bounds, and lets other threads run."""
    try:
        return numba.njit(loop, cache=True, **_OPTIONS)
    except RuntimeError:  # no folder is writable, so each process compiles for itself
        return numba.njit(loop, **_OPTIONS)


def unsigned(indices: Indices) -> Indices:
    """Return one type of index for all loops, which spares them the test for a negative one."""
    return np.ascontiguousarray(indices, np.int32).view(np.uint32)
