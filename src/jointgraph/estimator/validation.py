"""Check the features and the constructor's arguments."""

from numbers import Integral, Real
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils.validation import validate_data

from jointgraph.errors import InputError

MAX_DEGREE = 200


def checked_features(estimator: Any, X: Any, *, reset: bool) -> Any:
    """Return X as finite floats, dense or CSR. With `reset`, remember its columns."""
    try:
        table = validate_data(
            estimator,
            X,
            reset=reset,
            accept_sparse="csr",
            dtype=[np.float64, np.float32],
            ensure_all_finite=False,
        )
    except ValueError as error:
        raise InputError(_text_column(X) or str(error)) from error
    values = table.data if sparse.issparse(table) else table
    if values.size and not np.isfinite([values.min(), values.max()]).all():
        raise InputError(_not_finite(table, getattr(estimator, "feature_names_in_", None)))
    return table


def check_arguments(degree: Any, n_jobs: Any) -> None:
    if not (isinstance(degree, Real) and 2 <= float(degree) <= MAX_DEGREE):
        raise InputError(f"degree must be a number from 2 to {MAX_DEGREE}, not {degree!r}.")
    if n_jobs is not None and not (isinstance(n_jobs, Integral) and n_jobs != 0):
        raise InputError(f"n_jobs must be a number of threads, -1 or None, not {n_jobs!r}.")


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
