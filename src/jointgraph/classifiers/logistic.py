"""Logistic regression on the labeled points: the reference that uses no graph."""

from sklearn.linear_model import LogisticRegression

from jointgraph.arrays import UNLABELED, Labels, Matrix
from jointgraph.classifiers.inputs import class_probabilities, standardised


def logistic_regression(X: Matrix, y: Labels, C: float) -> Matrix:
    """Return n × classes probabilities. X is scaled as a whole, so one grid of C suits any data."""
    X = standardised(X)
    labeled = y != UNLABELED
    model = LogisticRegression(C=C, max_iter=5000).fit(X[labeled], y[labeled])
    return class_probabilities(model, X, y)
