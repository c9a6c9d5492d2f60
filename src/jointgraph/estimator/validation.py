"""Check the features, the domains, the size of the problem and the degree."""

from numbers import Real
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils.validation import validate_data

from jointgraph.arrays import Indices, from_tensor
from jointgraph.classifiers.inputs import target_rows
from jointgraph.classifiers.labels import group_numbers
from jointgraph.errors import InputError, LimitError
from jointgraph.estimator.categories import as_codes, with_indicators
from jointgraph.estimator.experts import methods_taking

MAX_DEGREE = 200
MAX_CLASSES = 1000
MAX_SCORES = 100_000_000
"""Rows × classes. A fit holds several such arrays in float64."""


def has_layers(X: Any) -> bool:
    return (np.ndim(X[:1]) if isinstance(X, list) else getattr(X, "ndim", 2)) == 3


def is_featureless(X: Any) -> bool:
    return X is None or getattr(X, "shape", ())[1:] == (0,)


def side_by_side(X: Any, method: str, layered: bool) -> tuple[Any, int]:
    """Return X with its layers, if the method mixes any, in one row; and their number."""
    X = from_tensor(X)
    if not layered:
        if has_layers(X):
            raise InputError(
                f"X has the shape {np.shape(X)}, but only the methods {methods_taking('layers')} "
                "take layers. Choose one of them, or pass one layer, such as X[:, -1]."
            )
        return X, 1
    shape = np.shape(X)
    if len(shape) != 3 or shape[1] < 2:
        raise InputError(
            f"The method {method!r} needs X as rows × layers × columns, with two layers or more, "
            f"but X has the shape {shape}."
        )
    return np.reshape(X, (shape[0], shape[1] * shape[2])), shape[1]


def checked_groups(groups: Any, n_rows: int) -> Indices | None:
    if groups is None:
        return None
    if np.shape(groups) != (n_rows,):
        raise InputError(
            f"groups needs one name for each of the {n_rows:,} rows, but has the shape "
            f"{np.shape(groups)}."
        )
    return group_numbers(groups)


def checked_domains(domains: Any, needed: bool, n_rows: int) -> Indices | None:
    if (domains is None) == needed:
        raise InputError(
            f"The method {methods_taking('domains')} and fit(X, y, domains=...) go together, with "
            "0 for each row of the source and 1 for each row of the target."
        )
    if domains is not None and np.shape(domains) != (n_rows,):
        raise InputError(f"X has {n_rows:,} rows, but domains has the shape {np.shape(domains)}.")
    return None if domains is None else target_rows(domains).astype(int)


def checked_features(estimator: Any, X: Any, *, reset: bool) -> Any:
    """Return X as finite floats, dense or CSR. With `reset`, remember its columns."""
    if (X := from_tensor(X)) is None:
        raise InputError(
            "X is None. Only a fit with graph=... can do without features, and a model that was "
            "fitted with features needs them."
        )
    X = as_codes(X, estimator._categories)
    for name, dtype in getattr(getattr(X, "dtypes", None), "items", tuple)():
        if dtype.kind in "mM" or str(dtype).startswith("period"):
            raise InputError(
                f"Column {name!r} of X holds dates or durations. Drop it, or turn it into numbers, "
                "such as the days since the first date."
            )
    try:
        table = validate_data(
            estimator,
            X,
            reset=reset,
            accept_sparse="csr",
            dtype=[np.float64, np.float32],
            ensure_all_finite=False,
        )
    except (TypeError, ValueError) as error:
        if isinstance(error, TypeError) and not _text_column(X):
            raise
        raise InputError(_text_column(X) or str(error)) from error
    values = table.data if sparse.issparse(table) else table
    if values.size and not np.isfinite([values.min(), values.max()]).all():
        raise InputError(_not_finite(table, getattr(estimator, "feature_names_in_", None)))
    return with_indicators(table, estimator._categories)


def check_sizes(n_rows: int, n_entries: int, n_classes: int) -> None:
    if n_entries != n_rows:
        raise InputError(
            f"X has {n_rows:,} rows but y has {n_entries:,}. Give y an entry for every row, with "
            "-1 or None where the label is unknown."
        )
    limit = min(MAX_CLASSES, MAX_SCORES // n_rows)
    if n_classes > limit:
        raise LimitError(
            f"y has {n_classes:,} classes, and the limit for {n_rows:,} rows is {limit:,}. Check "
            "that y is not an id, merge rare classes, or fit on fewer rows and predict the rest."
        )


def check_degree(degree: Any) -> None:
    if not (isinstance(degree, Real) and 2 <= float(degree) <= MAX_DEGREE):
        raise InputError(f"degree must be a number from 2 to {MAX_DEGREE}, not {degree!r}.")


def _not_finite(table: Any, names: Any) -> str:
    if sparse.issparse(table):
        entries = table.tocoo()
        bad = ~np.isfinite(entries.data)
        rows, columns = entries.row[bad], entries.col[bad]
    else:
        rows, columns = np.nonzero(~np.isfinite(table))
    row, column = int(rows[0]), int(columns[0])
    value = "NaN" if np.isnan(table[row, column]) else "infinity"
    return (
        f"Column {column if names is None else names[column]!r} of X holds {value} in row {row} "
        f"(missing or infinite values in all: {len(rows):,}). Fill them in, for example with "
        "scikit-learn's SimpleImputer, or drop the column."
    )


def _text_column(X: Any) -> str | None:
    """Describe the first column of a data frame that is not numeric."""
    for name in getattr(X, "columns", []):
        try:
            np.asarray(X[name], dtype=float)
        except (TypeError, ValueError) as error:
            return (
                f"Column {name!r} of X is not numeric ({error}). Encode it, for example with "
                "scikit-learn's OneHotEncoder or TfidfVectorizer, or drop it."
            )
    return None
