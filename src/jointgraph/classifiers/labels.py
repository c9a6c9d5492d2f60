"""Read y: which rows are unlabeled, what the classes are, and what each class weighs."""

import re
import warnings
from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from jointgraph.arrays import UNLABELED, Indices, Labels, Mask, Vector, from_tensor
from jointgraph.errors import InputError

RARE = 5
"""A class is rare if the largest has this many times its labels. class_weight="auto" lifts it."""

_LIKE_GAPS = {"", "nan", "None", "<NA>", "-1.0"}
_LIKE_MINUS_ONE = {2**8 - 1, 2**16 - 1, 2**32 - 1, 2**64 - 1, -(2**31), -(2**63), -100}
_ONE_CLASS = (
    "Give each row one class, or -1 or None. For several labels a row, pass rows × tags of 0 and "
    "1, as scikit-learn's MultiLabelBinarizer makes them."
)


def as_column(y: Any) -> NDArray[Any]:
    """Return y as a vector, without turning the NaN or -1 in a list of strings into text."""
    if y is None:
        raise InputError("This estimator requires y to be passed, but the target y is None.")
    if sparse.issparse(y := from_tensor(y)):
        raise InputError(f"y is a sparse matrix of the shape {y.shape}. {_ONE_CLASS}")
    if np.ma.isMaskedArray(y) and y.mask.any():
        y = np.where(y.mask, np.array(None), y.data.astype(object))
    values = np.asarray(_scalars(y), dtype=object) if isinstance(y, list | tuple) else np.asarray(y)
    if values.ndim == 2 and values.shape[1] == 1:
        from sklearn.utils import column_or_1d  # for its warning; it takes seconds to import

        values = column_or_1d(values, warn=True)
    if values.ndim != 1:
        raise InputError(f"y should be a 1d array, but has the shape {values.shape}. {_ONE_CLASS}")
    if values.dtype == object:
        values = np.fromiter(_scalars(values), dtype=object, count=len(values))
        for row, value in enumerate(values):
            if isinstance(value, list | tuple | set | dict | np.ndarray):
                raise InputError(f"y holds {value!r} in row {row}. {_ONE_CLASS}")
    return values


def labeled_rows(values: NDArray[Any], unlabeled: Any, classes: NDArray[Any] | None = None) -> Mask:
    """Return which entries are labels. None and NaN never are.

    Whether "auto" takes -1 for a class is decided by the fitted `classes`, if there are any.
    """
    if np.ndim(unlabeled) or isinstance(unlabeled, set | dict):
        raise InputError(f"unlabeled must be one value, such as -1 or '?', not {unlabeled!r}.")
    labeled = ~_missing(values)
    if _missing(np.array([unlabeled], dtype=object))[0]:
        return labeled
    present = values[labeled]
    if not _is_auto(unlabeled):
        labeled[labeled] = ~_among(present, *_spellings(unlabeled, values.dtype))
        return labeled
    evidence = present if classes is None else classes
    minus, plus = _among(evidence, -1, "-1"), _among(evidence, 1, "1", "+1")
    if not (plus.any() and (minus | plus).all()):
        labeled[labeled] = ~_among(present, -1, "-1")
    return labeled


def group_numbers(groups: Any) -> Indices:
    """Number the groups. A row that names none, by None, NaN or "", is a group of its own."""
    names = np.asarray(groups, dtype=object)
    texts = np.char.strip(names.astype(str))
    numbers = np.unique(texts, return_inverse=True)[1]
    return np.where(_missing(names) | (texts == ""), len(names) + np.arange(len(names)), numbers)


def encode(y: Any, unlabeled: Any) -> tuple[NDArray[Any], Labels]:
    """Return the sorted classes, and each row's position among them or `UNLABELED`."""
    values = as_column(y)
    labeled = labeled_rows(values, unlabeled)
    if not labeled.any():
        raise InputError(
            f"y has no labels: all {len(values):,} rows count as unlabeled with "
            f"unlabeled={unlabeled!r}. Label some rows of each class."
        )
    codes = np.full(len(values), UNLABELED)
    classes, codes[labeled] = np.unique(_of_one_type(values[labeled]), return_inverse=True)
    if len(classes) == 1:
        raise InputError(
            f"y has only one class, {classes.tolist()[0]!r}, with unlabeled={unlabeled!r}. "
            "Label rows of at least two classes."
        )
    if _is_auto(unlabeled):
        _check_marker(values, labeled, classes)
    return classes, codes


def class_weights(class_weight: Any, classes: NDArray[Any], y: Labels) -> Vector:
    """Return the factor by which each class's probability is multiplied."""
    counts = np.bincount(y[y != UNLABELED], minlength=len(classes)).astype(float)
    counts[counts == 0] = max(counts.max(), 1)  # a class without labels is not to be lifted
    if class_weight is None:
        return np.ones(len(classes))
    if _is_auto(class_weight):
        return np.maximum(1, counts.max() / (RARE * counts))
    if isinstance(class_weight, str) and class_weight == "balanced":
        return counts.max() / counts
    if not isinstance(class_weight, Mapping):
        raise InputError(
            "class_weight must be 'auto', 'balanced', None or a dict from class to weight, "
            f"not {class_weight!r}."
        )
    names = classes.tolist()
    unknown = [name for name in class_weight if name not in names]
    # A training fold may lack a class, so a spare key is an error only if it may be a typo.
    if unknown and not all(name in class_weight for name in names):
        raise InputError(f"class_weight names {unknown[0]!r}, but the classes are {names}.")
    for name, weight in class_weight.items():
        if not (isinstance(weight, Real) and 0 < float(weight) < np.inf):
            raise InputError(f"class_weight[{name!r}] must be a positive number, not {weight!r}.")
    return np.array([class_weight.get(name, 1) for name in names], dtype=float)


def is_rare(counts: NDArray[Any]) -> Mask:
    return (counts > 0) & (RARE * counts < counts.max())


def _check_marker(values: NDArray[Any], labeled: Mask, classes: NDArray[Any]) -> None:
    """Refuse to guess whether a value is a class or marks the unlabeled rows."""
    missing = _missing(values[~labeled])
    if not isinstance(classes[0], str) and missing.any() and not missing.all():
        warnings.warn(
            "y holds -1 as well as None or NaN, and both are read as unlabeled. If -1 is a class, "
            "pass unlabeled=None. If not, pass unlabeled=-1.",
            stacklevel=5,
        )
    if _among(classes, -1, "-1").any():  # scikit-learn expects these two to be classes
        warnings.warn(
            "y holds only -1 and +1, so they are read as two classes, although -1 usually marks "
            "an unlabeled row. Pass unlabeled=None to confirm that, and mark unlabeled rows with "
            "NaN, or name your own marker, as in unlabeled=0.",
            stacklevel=5,
        )
    for name in classes.tolist() if labeled.all() else ():
        if name.strip() in _LIKE_GAPS if isinstance(name, str) else _is_code(name, len(classes)):
            raise InputError(
                f"y has no unlabeled row, unless {name!r} marks those. If it does, pass "
                f"unlabeled={name!r}. If it is a class, pass unlabeled=None."
            )


def _is_code(name: float, n_classes: int) -> bool:
    """Tell whether a class is -1 wrapped around, NaN cast to an integer, or torch's -100."""
    return name in _LIKE_MINUS_ONE and n_classes <= abs(name)


def _scalars(values: Any) -> list[Any]:
    """Take labels out of the tensors and arrays without dimensions that iterating leaves."""
    return [
        None if value is np.ma.masked else value.item() if _is_boxed(value) else value
        for value in values
    ]


def _is_boxed(value: Any) -> bool:
    return getattr(value, "ndim", None) == 0 and not isinstance(value, np.generic)


def _spellings(marker: Any, dtype: np.dtype[Any]) -> list[Any]:
    """NumPy turns -1 into "-1" among strings and into 255 in uint8: each stands for the other."""
    if dtype.kind == "u" and isinstance(marker, Integral) and int(marker) < 0:
        return [np.iinfo(dtype).max + 1 + int(marker)]
    if isinstance(marker, str):
        return [marker, int(marker)] if re.fullmatch(r"0|-?[1-9][0-9]*", marker) else [marker]
    return [marker, str(marker)]


def _is_auto(setting: Any) -> bool:
    return isinstance(setting, str) and setting == "auto"


def _among(values: NDArray[Any], *choices: Any) -> Mask:
    return np.logical_or.reduce([values == choice for choice in choices])


def _missing(values: NDArray[Any]) -> Mask:
    if values.dtype != object:
        return values != values
    # pandas' NA answers every comparison with itself, and NaN is not equal to itself.
    same = (value is not None and value == value for value in values)
    return np.array([answer is not True and answer is not np.True_ for answer in same], dtype=bool)


def _of_one_type(labels: NDArray[Any]) -> NDArray[Any]:
    """Return the labels as all strings or all whole numbers, or say why they are neither."""
    if labels.dtype == object:
        is_text = np.array([isinstance(label, str) for label in labels])
        if is_text.all():
            return labels
        if is_text.any():
            raise InputError(
                f"y mixes strings such as {labels[is_text][0]!r} with other values such as "
                f"{labels[~is_text][0]!r}. Use one type, or name the marker with unlabeled=."
            )
        labels = np.array(labels.tolist())
    if labels.dtype.kind == "f":
        odd = labels[~np.isfinite(labels) | (labels != np.round(labels))]
        if len(odd):
            raise InputError(
                f"Unknown label type: continuous. y holds {odd[0]}, and classes must be whole "
                "numbers or strings."
            )
    elif labels.dtype.kind not in "biuUS" or labels.ndim != 1:
        raise InputError(f"Unknown label type: {labels.dtype}. Use whole numbers or strings.")
    return labels


def deal(y: Labels, n_folds: int, rng: np.random.RandomState | None = None) -> Indices:
    """Return a fold for each label, dealing out one class after another like cards."""
    order, folds = rng.permutation(len(y)) if rng else np.arange(len(y)), np.empty(len(y), int)
    folds[order[np.argsort(y[order], kind="stable")]] = np.arange(len(y)) % n_folds
    return folds
