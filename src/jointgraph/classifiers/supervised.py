"""scikit-learn's forest, boosting and SVM on the labeled points: the usual rivals on tables."""

from typing import Any, Literal

import numpy as np
from scipy.special import softmax
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.model_selection import ParameterGrid
from sklearn.svm import SVC

from jointgraph.arrays import UNLABELED, Labels, Matrix
from jointgraph.classifiers.inputs import class_probabilities, fit_classifier
from jointgraph.classifiers.self_tuning import best_setting

MODELS = {"forest": RandomForestClassifier, "boosting": HistGradientBoostingClassifier, "svm": SVC}


def supervised(
    X: Matrix, y: Labels, seed: int, model: Literal["forest", "boosting", "svm"], **parameters: Any
) -> Matrix:
    """Return n × classes scores. Cross-validation chooses among a parameter's list of values."""
    points = ParameterGrid({k: v if isinstance(v, list) else [v] for k, v in parameters.items()})

    def scores(X: Matrix, y: Labels, point: int) -> Matrix:
        return _fitted_scores(MODELS[model](random_state=seed, **points[point]), X, y)

    rows, tried, best = y != UNLABELED, range(len(points)), 0
    if len(points) > 1:
        best = best_setting(lambda known: {p: scores(X[rows], known, p) for p in tried}, y[rows])
    return scores(X, y, best)


def _fitted_scores(model: Any, X: Matrix, y: Labels) -> Matrix:
    fit_classifier(model, X[y != UNLABELED], y[y != UNLABELED])
    if hasattr(model, "predict_proba"):
        return class_probabilities(model, X, y)
    scores, margins = np.zeros((len(X), y.max() + 1)), model.decision_function(X)
    both = margins if margins.ndim == 2 else np.column_stack([-margins, margins])
    scores[:, model.classes_] = softmax(both, axis=1)
    return scores
