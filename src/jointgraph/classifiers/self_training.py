"""Self-training: logistic regression that adds its own confident predictions to the labels."""

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.semi_supervised import SelfTrainingClassifier

from jointgraph.arrays import Labels, Matrix
from jointgraph.classifiers.inputs import class_probabilities, fit_classifier, standardised


def self_training(X: Matrix, y: Labels, C: float, threshold: float) -> Matrix:
    """Return n × classes probabilities. A prediction above `threshold` becomes a label."""
    X = standardised(X).astype(np.float32)
    model = SelfTrainingClassifier(LogisticRegression(C=C, max_iter=5000), threshold=threshold)
    fit_classifier(model, X, y)
    return class_probabilities(model, X, y)
