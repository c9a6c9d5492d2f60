"""The estimator's `predict`, as a classifier of a study."""

import numpy as np

from jointgraph.arrays import UNLABELED, Labels, Mask, Matrix
from jointgraph.errors import InputError
from jointgraph.estimator.classifier import JointGraphClassifier


def predict_unseen(X: Matrix, y: Labels, unseen: Mask | None, seed: int) -> Matrix:
    """Fit the default estimator without the unseen rows, and then predict them."""
    if unseen is None:
        raise InputError("This classifier needs a data set with `unseen` rows, like banking77.")
    model = JointGraphClassifier(unlabeled=UNLABELED, random_state=seed).fit(X[~unseen], y[~unseen])
    scores = np.zeros((len(X), y.max() + 1))
    scores[np.ix_(~unseen, model.classes_)] = model.label_distributions_
    scores[np.ix_(unseen, model.classes_)] = model.predict_proba(X[unseen])
    return scores
