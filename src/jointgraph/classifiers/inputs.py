"""Labels and features in the form that classifiers start from."""

import numpy as np

from jointgraph.arrays import UNLABELED, Labels, Matrix


def one_hot(y: Labels, n_classes: int | None = None) -> Matrix:
    """Return an n × classes matrix with a 1 at each label, and zeros in an unlabeled row."""
    Y = np.zeros((len(y), n_classes or int(y.max()) + 1))
    labeled = np.flatnonzero(y != UNLABELED)
    Y[labeled, y[labeled]] = 1
    return Y


def standardised(X: Matrix) -> Matrix:
    """Centre X and give its entries a mean square of 1, keeping the ratios of its distances."""
    centred = X - X.mean(axis=0)
    return centred / (np.sqrt(np.mean(centred**2)) or 1.0)
