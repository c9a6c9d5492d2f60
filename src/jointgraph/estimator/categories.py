"""A frame's columns of the type `category`, whose codes are no amounts: an indicator for each."""

from typing import Any

import numpy as np

from jointgraph.arrays import Matrix

MOST_VALUES = 200

Categories = dict[int, list[Any]]
"""The common values of such columns, by their positions."""


def categories_of(X: Any) -> Categories:
    """Numbers that are declared to be ordered stay amounts."""
    found = {}
    for place, dtype in enumerate(X.dtypes if hasattr(X, "iloc") and X.ndim == 2 else ()):
        if dtype.name == "category" and not (
            dtype.ordered and dtype.categories.dtype.kind in "iuf"
        ):
            counts = X.iloc[:, place].value_counts(sort=False).nlargest(MOST_VALUES)
            found[place] = counts.index[counts > 1].tolist()
    return found


def as_codes(X: Any, categories: Categories) -> Any:
    """Replace each value by its position among the common ones, or -1."""
    if not categories:
        return X
    import pandas as pd

    X = pd.DataFrame(X).copy(deep=False)
    for place in (place for place in categories if place < X.shape[1]):
        X.isetitem(place, pd.Index(categories[place], dtype=object).get_indexer(X.iloc[:, place]))
    return X


def with_indicators(codes: Matrix, categories: Categories) -> Matrix:
    if not categories:
        return codes
    indicators = (codes[:, [at]] == np.arange(len(each)) for at, each in categories.items())
    return np.hstack([np.delete(codes, [*categories], axis=1), *indicators], dtype=codes.dtype)


def width(n_columns: int, categories: Categories) -> int:
    return n_columns + sum(len(values) - 1 for values in categories.values())
