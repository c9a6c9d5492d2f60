"""One logistic regression a tag, on the features or on NetMF's embedding of a graph."""

from collections.abc import Sequence
from itertools import product, starmap
from operator import itemgetter

import numpy as np
from scipy.sparse.linalg import eigsh
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold

from jointgraph.arrays import UNLABELED, Graph, Matrix, Tags, is_labeled
from jointgraph.classifiers.adjacency import normalised
from jointgraph.classifiers.inputs import standardised
from jointgraph.errors import InputError
from jointgraph.features.principal import randomized_svd
from jointgraph.methods.candidate import Candidate
from jointgraph.methods.given import given_graph
from jointgraph.methods.tags.scores import TagScores, f1_scores, f1_told_count
from jointgraph.methods.tags.vote import Choice

FOLDS, CUTS = 5, np.arange(0.02, 0.9, 0.02)
DIMENSIONS, RANK = 128, 256


def logistic_tags(X: Matrix, tags: Tags | None, seed: int, C: Sequence[float]) -> Candidate:
    return _tuned([X], tags, seed, C)


def netmf(
    graph: Graph | None, tags: Tags | None, seed: int, windows: Sequence[int], C: Sequence[float]
) -> Candidate:
    """Qiu et al. (2018), at their dimension and rank. The window is chosen like C."""
    return _tuned([_netmf(given_graph(graph), window) for window in windows], tags, seed, C)


def _netmf(A: Graph, window: int) -> Matrix:
    """Factorise the logarithm of how much more often walks join two nodes than chance would."""
    S, scale = normalised(A), (np.maximum(A.sum(axis=1), 1) ** -0.5).astype(np.float32)
    if window == 1:
        M = S.astype(np.float32).toarray()
    else:
        values, vectors = eigsh(S, min(RANK, len(scale) - 2), which="LA", v0=scale)
        filtered = np.maximum(np.mean([values**r for r in range(1, window + 1)], axis=0), 0)
        M = (half := (vectors * np.sqrt(filtered)).astype(np.float32)) @ half.T
    M *= scale[:, None] * np.float32(A.sum())
    M *= scale
    np.log(np.maximum(M, 1, out=M), out=M)
    vectors, values, _ = randomized_svd(M, DIMENSIONS, random_state=0)
    return vectors * np.sqrt(values)


def _tuned(views: list[Matrix], tags: Tags | None, seed: int, C: Sequence[float]) -> Candidate:
    """Choose the view, C, the classes' weights and the cut by cross-validated micro-F1.

    The probabilities are scored with each row's count of tags, so they get settings of their own.
    """
    if tags is None:
        raise InputError("This method needs a data set with several labels a row.")
    rows, by_cut, by_count = np.flatnonzero(is_labeled(tags)), [], []
    Y, views = tags[rows], [*map(standardised, views)]
    for view, strength, weight in product(range(len(views)), C, (None, "balanced")):
        X, unseen = views[view][rows], np.empty(Y.shape)
        model = LogisticRegression(C=strength, class_weight=weight, max_iter=1000)
        for train, test in KFold(FOLDS, shuffle=True, random_state=seed).split(X):
            unseen[test] = _probabilities(model, X[train], Y[train], X[test])
        by_count.append((f1_told_count(unseen, Y), view, model))
        for choice in starmap(Choice, product(CUTS, (False, True))):
            by_cut.append((f1_scores(choice(unseen), Y)["micro_f1"], view, model, choice))
    _, view, model = max(by_count, key=itemgetter(0))
    probabilities = _probabilities(model, views[view][rows], Y, views[view])
    _, view, model, choice = max(by_cut, key=itemgetter(0))
    chosen = choice(_probabilities(model, views[view][rows], Y, views[view]))
    trace = {"view": view, "C": model.C, "cut": choice.cut}
    return Candidate(None, scores=TagScores(probabilities, chosen), trace=trace)


def _probabilities(model: LogisticRegression, X: Matrix, Y: Tags, new: Matrix) -> Matrix:
    found = np.zeros((len(new), Y.shape[1]))
    for tag, y in enumerate(Y.T):
        if len(seen := np.unique(y[known := y != UNLABELED])) > 1:
            found[:, tag] = model.fit(X[known], y[known]).predict_proba(new)[:, 1]
        else:
            found[:, tag] = seen.sum()
    return found
