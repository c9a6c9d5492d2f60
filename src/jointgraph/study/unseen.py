"""The estimator's `predict`, as a classifier or a method of a study."""

import numpy as np

from jointgraph.arrays import UNLABELED, Graph, Labels, Mask, Matrix
from jointgraph.checks import check_count
from jointgraph.classifiers.inputs import one_hot
from jointgraph.errors import InputError
from jointgraph.estimator.classifier import JointGraphClassifier
from jointgraph.methods.candidate import Candidate
from jointgraph.methods.inputs import given_hints


def predict_unseen(X: Matrix, y: Labels, unseen: Mask | None, seed: int) -> Matrix:
    """Fit the default estimator without the unseen rows, and then predict them."""
    if unseen is None:
        raise InputError("This classifier needs a data set with `unseen` rows, like banking77.")
    return _scores(X, y, unseen, seed)


def predict_hinted(
    X: Matrix, y: Labels, unseen: Mask | None, hints: Labels | None, seed: int
) -> Matrix:
    """Fit the default estimator with the data set's hints, and then predict any unseen rows."""
    return _scores(
        X, y, np.zeros(len(y), bool) if unseen is None else unseen, seed, given_hints(hints)
    )


def _scores(X: Matrix, y: Labels, unseen: Mask, seed: int, hints: Labels | None = None) -> Matrix:
    old, new = (None, None) if hints is None else (hints[~unseen], hints[unseen])
    model = JointGraphClassifier(unlabeled=UNLABELED, random_state=seed)
    model.fit(X[~unseen], y[~unseen], hints=old)
    scores = np.zeros((len(X), y.max() + 1))
    scores[np.ix_(~unseen, model.classes_)] = model.label_distributions_
    if unseen.any():
        scores[np.ix_(unseen, model.classes_)] = model.predict_proba(X[unseen], hints=new)
    return scores


def predict_nodes(
    X: Matrix, y: Labels, graph: Graph | None, seed: int, links: bool = True, folds: int = 5
) -> Candidate:
    """Predict each fold of the unlabeled nodes by a fit on the graph without that fold.

    With `links`, `predict` gets the fold's edges to the fitted nodes. It never gets those within.
    """
    if graph is None:
        raise InputError("This method needs a data set with a graph, like cora.")
    check_count("folds", folds, least=1)
    scores = one_hot(y)
    unlabeled = np.random.default_rng(seed).permutation(np.flatnonzero(y == UNLABELED))
    for new in np.array_split(unlabeled, min(folds, len(unlabeled))):
        fitted = np.setdiff1d(np.arange(len(y)), new)
        fitted_X, new_X = (X[rows] if X.size else None for rows in (fitted, new))
        model = JointGraphClassifier(unlabeled=UNLABELED, random_state=seed)
        model.fit(fitted_X, y[fitted], graph=graph[fitted][:, fitted])
        edges = graph[new][:, fitted] if links else None
        scores[np.ix_(new, model.classes_)] = model.predict_proba(new_X, graph=edges)
    return Candidate(graph, scores=scores)
