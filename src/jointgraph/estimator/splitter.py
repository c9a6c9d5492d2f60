"""Cross-validation for partly labeled data."""

from collections.abc import Iterator
from numbers import Integral
from typing import Any, ClassVar

import numpy as np
from sklearn.model_selection import BaseCrossValidator
from sklearn.utils import check_consistent_length, check_random_state

from jointgraph.arrays import Indices, is_labeled, rarest_tags
from jointgraph.classifiers.labels import as_column, deal, labeled_rows
from jointgraph.errors import InputError
from jointgraph.estimator.tags import GivenTags, has_tags
from jointgraph.estimator.validation import checked_groups


class LabeledKFold(BaseCrossValidator):
    """Stratified, shuffled folds of the labeled rows. Unlabeled rows are in every training set.

    With `groups`, the labeled rows of a group share a fold.

    Parameters
    ----------
    n_splits : int
        The number of folds, from 2 to the number of labeled rows.
    unlabeled : any value
        What marks an unlabeled row, as in `JointGraphClassifier`.
    random_state : int, RandomState or None
        Seeds the shuffle. The default gives the same folds on every call.

    Examples
    --------
    >>> X, y = [[0]] * 6, [0, 0, 1, 1, -1, -1]
    >>> [y[row] for _, test in LabeledKFold(2).split(X, y) for row in test]
    [0, 1, 0, 1]
    """

    __metadata_request__split: ClassVar = {"groups": True}

    def __init__(self, n_splits: int = 5, *, unlabeled: Any = "auto", random_state: Any = 0):
        self.n_splits = n_splits
        self.unlabeled = unlabeled
        self.random_state = random_state

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        return self.n_splits

    def _iter_test_indices(
        self, X: Any = None, y: Any = None, groups: Any = None
    ) -> Iterator[Indices]:
        if has_tags(y):
            values = rarest_tags(Y := GivenTags.of(y, self.unlabeled).Y)
            rows = np.flatnonzero(is_labeled(Y))
        else:
            rows = np.flatnonzero(labeled_rows(values := as_column(y), self.unlabeled))
        check_consistent_length(X, values)
        numbers = checked_groups(groups, len(values))
        _, first, together = np.unique(rows if numbers is None else numbers[rows], True, True)
        if not (isinstance(self.n_splits, Integral) and 2 <= self.n_splits <= len(first)):
            raise InputError(
                "n_splits must be a whole number from 2 to the number of labeled "
                f"{'rows' if groups is None else 'groups'}, {len(first)}, but is {self.n_splits!r}."
            )
        _, codes = np.unique(values[rows[first]].astype(str), return_inverse=True)
        folds = deal(codes, self.n_splits, check_random_state(self.random_state))[together]
        return (rows[folds == fold] for fold in range(self.n_splits))
