"""Trees that read a node's neighbours as context, and so can use edges that join unlike nodes."""

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from jointgraph.arrays import UNLABELED, Graph, Indices, Labels, Matrix, blocks
from jointgraph.classifiers.inputs import fit_classifier, one_hot
from jointgraph.graphs.product import product
from jointgraph.methods.candidate import Candidate
from jointgraph.methods.committee.preparing import labeled_sample
from jointgraph.methods.given.nodes import Nodes
from jointgraph.methods.memo import Memo
from jointgraph.methods.trees import extra_trees

# These were chosen on validation labels of the twelve graphs of studies/graphs.yaml.
TREES, FEATURE_SHARE = 100, 0.3
BOOSTED_LABELS = 1000
"""Two classes with more labels than this get boosted trees."""
MAX_LABELS = 20_000
"""This bounds the time."""
MAX_WORK, FEWER_FEATURES = 400_000, 40
"""Of labels × classes, since a split seldom parts more than one class from the rest. Past it, the
trees get a sample of the labels, and each split tries only so many features."""


def context_trees(X: Matrix, y: Labels, graph: Graph | None, memo: Memo, seed: int) -> Candidate:
    """Return the scores of trees on the features and labels within two edges of each node."""
    nodes = Nodes.of(X, graph, memo)
    around = memo.of_graph(X, graph).once("context", lambda: _traits_around(nodes))
    labels = labels_around(nodes, y)
    rows: Indices = np.flatnonzero(y != UNLABELED)
    rows = np.random.default_rng(seed).permutation(rows)[:MAX_LABELS]
    n_classes, share = y.max() + 1, FEATURE_SHARE
    if len(rows) * n_classes > MAX_WORK:
        rows = labeled_sample(y, MAX_WORK // n_classes, np.random.RandomState(seed))
        share = min(share, FEWER_FEATURES / (around.shape[1] + labels.shape[1]))
    if n_classes == 2 and len(rows) > BOOSTED_LABELS:
        trees = HistGradientBoostingClassifier(
            learning_rate=0.08, max_iter=TREES, max_leaf_nodes=15, early_stopping=False
        )
    else:
        trees = extra_trees(y[rows], TREES, least_leaf=2)
    trees.set_params(max_features=share, random_state=seed)
    fit_classifier(trees, np.hstack([around[rows], labels[rows]]), y[rows])
    scores = np.zeros((len(y), n_classes), np.float32)
    for block in blocks(len(y), 32):
        scores[block, trees.classes_] = trees.predict_proba(
            np.hstack([around[block], labels[block]])
        )
    return Candidate(None, scores=scores)


def labels_around(nodes: Nodes, y: Labels) -> Matrix:
    """Return the classes' shares one and two steps from each node, and their counts at one.

    A walk that returns to its start is left out, so no node's own label is among its features.
    """
    Y = one_hot(y).astype(np.float32)
    prior, near = Y.sum(axis=0) / Y.sum(), product(nodes.walk, Y)
    returning = nodes.memo.once("returning", lambda: (nodes.walk * nodes.walk.T).sum(axis=1))
    far = product(nodes.walk, near.astype(float))
    far -= returning[:, None] * Y
    around = np.empty((len(y), 3 * len(prior)), np.float32)
    for block in blocks(*around.shape):
        both = np.array([near[block], far[block]])
        shares = (both + 1e-3 * prior) / (both.sum(axis=2, keepdims=True) + 1e-3)
        # Rounded, since trees would find the own label in what the subtraction leaves.
        around[block] = np.hstack([*shares.round(3), near[block] * nodes.degrees[block]])
    return around


def _traits_around(nodes: Nodes) -> Matrix:
    near = product(nodes.walk, nodes.traits)
    sums = [near * nodes.degrees] if nodes.is_narrow else []
    return np.hstack([nodes.traits, near, product(nodes.walk, near), *sums])
