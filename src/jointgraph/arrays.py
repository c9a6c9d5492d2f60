"""Names for the kinds of array that the library passes around, and their plainest uses."""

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
Tags: TypeAlias = NDArray[np.integer]
"""Rows × tags of 0, 1 and `UNLABELED`, where a row may have several labels."""
Graph: TypeAlias = Any
"""Symmetric n × n weights: a `scipy.sparse.csr_array`, or a dense array for a complete graph."""

UNLABELED = -1

_BLOCK_VALUES = 1 << 20


def is_labeled(labels: Labels | Tags) -> Mask:
    """Mark the rows that have a class, or a tag that is known."""
    return labels != UNLABELED if labels.ndim == 1 else (labels != UNLABELED).any(axis=1)


def rarest_tags(Y: Tags, labeled: Mask | bool = True) -> Labels:
    """Return one class a row, for all that needs one. No tag at all is the class after the last."""
    has = np.c_[Y == 1, (Y == 0).all(axis=1) & labeled]
    order = np.argsort(has.sum(axis=0), kind="stable")
    return np.where(has.any(axis=1), order[has[:, order].argmax(axis=1)], UNLABELED)


def from_tensor(values: Any) -> Any:
    """Return a torch tensor as a NumPy array or SciPy sparse array, and anything else as it is."""
    if not hasattr(type(values), "detach"):
        return values
    tensor = values.detach().cpu()
    if tensor.is_floating_point() and tensor.element_size() < 4:  # NumPy has no bfloat16
        tensor = tensor.float()
    if str(tensor.layout) == "torch.strided":
        return tensor.numpy()
    from scipy import sparse

    tensor = tensor.to_sparse_coo().coalesce()
    entries = tensor.values().numpy(), tuple(tensor.indices().numpy())
    return sparse.coo_array(entries, shape=tuple(tensor.shape))


def canonical_copy(matrix: Any, dtype: type | None = None) -> Any:
    """Return a CSR copy of a caller's matrix, with one entry for each place, in order.

    SciPy otherwise sorts and merges the caller's own entries, even in `max`, `power` and `astype`.
    """
    from scipy import sparse

    copy = sparse.csr_array(matrix, dtype=dtype, copy=True)
    copy.sum_duplicates()
    return copy


def unit_rows(points: Matrix) -> Matrix:
    """Scale each row to length 1. A row of zeros stays."""
    lengths = np.linalg.norm(points, axis=1, keepdims=True)
    return np.divide(points, lengths, out=np.zeros_like(points), where=lengths > 0)


def blocks(n_rows: int, width: int) -> Iterator[slice]:
    """Yield slices of rows that are small enough to copy in float64."""
    step = max(1, _BLOCK_VALUES // max(1, width))
    return (slice(start, start + step) for start in range(0, n_rows, step))
