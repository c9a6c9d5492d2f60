"""Read a rows × tags y."""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from jointgraph.arrays import UNLABELED, Labels, Tags, from_tensor, is_labeled, rarest_tags
from jointgraph.classifiers.labels import labeled_rows
from jointgraph.errors import InputError
from jointgraph.estimator.validation import check_sizes
from jointgraph.methods.committee.asking import present_classes


def has_tags(y: Any) -> bool:
    if isinstance(y, list | tuple):  # lists of different lengths have no shape
        return all(np.ndim(row) == 1 and len(row) == len(y[0]) > 1 for row in y) and bool(y)
    shape = y.shape if hasattr(y, "shape") else np.asarray(y).shape
    return len(shape) == 2 and shape[1] > 1


class GivenTags(NamedTuple):
    names: NDArray[Any]
    """A frame's columns, or else numbers."""
    Y: Tags
    dtype: np.dtype[Any]
    """For predictions: that of y, if it holds numbers."""

    @classmethod
    def of(cls, y: Any, unlabeled: Any) -> Self:
        if sparse.issparse(y := from_tensor(y)):
            check_sizes(y.shape[0], *y.shape)
            y = y.toarray()
        values = np.asarray(y)
        if np.ma.isMaskedArray(y):
            values = np.where(np.ma.getmaskarray(y), np.nan, values)
        cells, is_auto = values.ravel(), isinstance(unlabeled, str) and unlabeled == "auto"
        known = labeled_rows(cells, UNLABELED if is_auto else unlabeled)
        Y = np.full(len(cells), UNLABELED, np.int8)
        Y[known] = is_one = cells[known] == 1
        if len(odd := np.flatnonzero(known)[~is_one & (cells[known] != 0)]):
            row, column = divmod(int(odd[0]), values.shape[1])
            raise InputError(
                f"y has several columns, so each is a tag, but row {row}, column {column} holds "
                f"{cells[odd[:1]].tolist()[0]!r}. Use 0 and 1, with -1 or NaN where unknown. "
                "scikit-learn's MultiLabelBinarizer makes them from lists of tags."
            )
        names = np.asarray(getattr(y, "columns", np.arange(values.shape[1])))
        is_numeric = values.dtype.kind in "biuf"
        return cls(names, Y.reshape(values.shape), values.dtype if is_numeric else np.dtype(int))

    def classes(self, unlabeled: Any) -> tuple[NDArray[Any], Labels]:
        """Return one class a row, or say why there is nothing to learn."""
        Y, y = self.Y, rarest_tags(self.Y)
        if np.any(Y == 1) and not np.any(Y == 0):
            raise InputError(
                "y has no 0, so nothing shows when a row lacks a tag. If -1 means that, pass "
                "(y > 0).astype(int)."
            )
        is_auto = isinstance(unlabeled, str) and unlabeled == "auto"
        if is_auto and is_labeled(Y).all() and (empty := np.sum(y == Y.shape[1])) > len(y) / 2:
            raise InputError(
                f"y has no unlabeled row, unless those are its {empty:,} rows of zeros. If they "
                "are, fill them with -1. If they were read and have no tag, pass unlabeled=-1."
            )
        found, y = present_classes(y)
        if len(found) < 2:
            raise InputError("y needs labeled rows that differ in their tags.")
        return found, y

    def in_order_of(self, names: NDArray[Any]) -> Tags:
        """Return the columns as a fit had them. A frame's go by name."""
        ours, theirs = self.names.tolist(), names.tolist()
        if {*ours} == {*theirs} and len({*ours}) == len(ours):
            return self.Y[:, [*map(ours.index, theirs)]]
        if len(ours) != len(theirs) or [*range(len(ours))] not in (ours, theirs):
            raise InputError(f"y has the tags {ours[:10]}, but the fit had {theirs[:10]}.")
        return self.Y
