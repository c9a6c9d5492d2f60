"""Logistic regression on the labeled points: the reference that uses no graph."""

import numpy as np
from sklearn.linear_model import LogisticRegression

from jointgraph.arrays import UNLABELED, Labels, Matrix
from jointgraph.classifiers.inputs import standardised


def logistic_regression(X: Matrix, y: Labels, C: float) -> Matrix:
    """Return n × classes probabilities. X is scaled as a whole, so one grid of C suits any data."""
    X = standardised(X)
    labeled = y != UNLABELED
    model = LogisticRegression(C=C, max_iter=5000).fit(X[labeled], y[labeled])
    probabilities = np.zeros((len(X), y.max() + 1))
    probabilities[:, model.classes_] = model.predict_proba(X)
    return probabilities
