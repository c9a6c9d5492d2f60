"""What users do with hints today: take their vote, or train a model on Snorkel's."""

import numpy as np
from sklearn.linear_model import LogisticRegression

from jointgraph.arrays import UNLABELED, Labels, Mask, Matrix
from jointgraph.classifiers.inputs import class_probabilities, standardised
from jointgraph.errors import InputError
from jointgraph.methods.hints.matrix import as_hints, tally
from jointgraph.methods.inputs import given_hints

LEAST_SOURCES = 3
"""That Snorkel's `LabelModel` takes. With fewer, their vote stands in for it."""


def hint_vote(y: Labels, hints: Labels | None) -> Matrix:
    """A tie, and a row without hints, go to the class that the sources name most often."""
    counts = tally(as_hints(given_hints(hints)), y.max() + 1).astype(float)
    counts += (counts.sum(axis=0) + 1) / (counts.sum() + counts.shape[1]) / 2
    return counts / counts.sum(axis=1, keepdims=True)


def snorkel(
    X: Matrix,
    y: Labels,
    hints: Labels | None,
    unseen: Mask | None,
    seed: int,
    *,
    epochs: int,
    rate: float,
    C: float,
    label_weight: float,
) -> Matrix:
    """Train a logistic regression on the labels, and on `LabelModel`'s classes for the rest."""
    try:
        from snorkel.labeling.model import LabelModel
    except ImportError:
        raise InputError("This needs Snorkel: pip install 'jointgraph[rivals]'.") from None
    hints, seen = given_hints(hints), np.ones(len(y), bool) if unseen is None else ~unseen
    votes = hint_vote(y, hints)
    if hints.shape[1] >= LEAST_SOURCES:
        model = LabelModel(y.max() + 1, verbose=False)
        model.fit(hints[seen], n_epochs=epochs, lr=rate, seed=seed, progress_bar=False)
        votes = model.predict_proba(hints)
    labeled, X = y != UNLABELED, standardised(X)
    rows = labeled | (seen & np.any(hints != UNLABELED, axis=1))
    targets, weights = (
        np.where(labeled, y, votes.argmax(axis=1)),
        np.where(labeled, label_weight, 1),
    )
    regression = LogisticRegression(C=C, max_iter=5000).fit(X[rows], targets[rows], weights[rows])
    return class_probabilities(regression, X, y)
