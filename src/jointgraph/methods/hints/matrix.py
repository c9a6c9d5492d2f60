"""The hints of some rows: a sparse rows × sources matrix, whose entries are classes plus 1."""

from typing import TypeAlias

import numpy as np
from scipy import sparse

from jointgraph.arrays import UNLABELED, Labels, Mask, Matrix

Hints: TypeAlias = sparse.csr_array

REFUTING_ROWS = 5


def as_hints(H: Labels) -> Hints:
    """H is Snorkel's matrix: a class or -1 in each cell."""
    said, sources = H != UNLABELED, np.broadcast_to(np.arange(H.shape[1], dtype=np.int32), H.shape)
    starts = np.r_[0, said.sum(axis=1).cumsum()].astype(np.int32)
    return sparse.csr_array((H[said].astype(np.int32) + 1, sources[said], starts), H.shape)


def of_source(hints: Hints, source: int) -> Labels:
    """Return one source's class in each row, or -1."""
    return hints[:, [source]].toarray().ravel() - 1


def renumbered(hints: Hints, numbers: Labels) -> Hints:
    """Give class c the number `numbers[c]`. With -1 it becomes no opinion."""
    hints = hints.copy()
    hints.data[:] = numbers[hints.data - 1] + 1
    hints.eliminate_zeros()
    return hints


def tally(hints: Hints, n_classes: int) -> Matrix:
    """Return rows × classes: how many sources name each class."""
    entries = np.ones(hints.nnz, np.float32), hints.data - 1, hints.indptr
    return sparse.csr_array(entries, (hints.shape[0], n_classes)).toarray()


def has_hints(hints: Hints | None) -> Mask:
    return np.zeros(1, bool) if hints is None else np.diff(hints.indptr) > 0


def refuted(hints: Hints, y: Labels, n_classes: int) -> Mask:
    """Mark the classes that no label has, though the hints name them on several labeled rows.

    Labels of one class refute nothing, since people often mark only what they look for.
    """
    named = np.count_nonzero(tally(hints[y != UNLABELED], n_classes), axis=0)
    is_labeled = np.isin(np.arange(n_classes), y)
    return (named >= REFUTING_ROWS) & ~is_labeled & (is_labeled.sum() > 1)
