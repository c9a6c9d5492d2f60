"""Labels and features in the form that classifiers start from."""

import warnings
from typing import Any

import numpy as np

from jointgraph.arrays import UNLABELED, Indices, Labels, Mask, Matrix
from jointgraph.errors import InputError


def one_hot(y: Labels, n_classes: int | None = None) -> Matrix:
    """Return an n × classes matrix with a 1 at each label, and zeros in an unlabeled row."""
    Y = np.zeros((len(y), n_classes or int(y.max()) + 1))
    labeled = np.flatnonzero(y != UNLABELED)
    Y[labeled, y[labeled]] = 1
    return Y


def standardised(X: Matrix) -> Matrix:
    """Centre X and give its entries a mean square of 1, keeping the ratios of its distances."""
    centred = X - X.mean(axis=0)
    centred /= np.sqrt(np.einsum("nd,nd->n", centred, centred).mean() / X.shape[1]) or 1.0
    return centred


def fit_classifier(model: Any, X: Matrix, y: Labels) -> None:
    """Fit one of scikit-learn's, which takes one label a class for a regression target."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The number of unique classes")
        model.fit(X, y)


def class_probabilities(model: Any, X: Matrix, y: Labels) -> Matrix:
    """Return a fitted model's, with zeros for any class of y that it has not seen."""
    probabilities = np.zeros((len(X), y.max() + 1))
    probabilities[:, model.classes_] = model.predict_proba(X)
    return probabilities


def target_rows(domains: Indices | None) -> Mask:
    """Mark the target's rows, or say why there is nothing to adapt to."""
    if domains is None:
        raise InputError(
            "Domain adaptation needs a data set with `domains`, like comp-rec, but this has none."
        )
    if set(found := list(dict.fromkeys(np.ravel(domains).tolist()))) != {0, 1}:
        raise InputError(
            f"`domains` must hold 0 for the source and 1 for the target, but holds {found[:5]}."
        )
    return np.asarray(domains) == 1
