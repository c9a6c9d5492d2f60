"""Sparse matrices that come from a caller."""

from typing import Any

from scipy import sparse


def canonical_copy(matrix: Any, dtype: type | None = None) -> Any:
    """Return a CSR copy with one entry for each place, in order.

    SciPy otherwise sorts and merges the caller's own entries, even in `max`, `power` and `astype`.
    """
    copy = sparse.csr_array(matrix, dtype=dtype, copy=True)
    copy.sum_duplicates()
    return copy
