"""Extremely randomised trees, for tables whose columns each mean something."""

from typing import Any

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier

from jointgraph.arrays import UNLABELED, Labels, Matrix
from jointgraph.classifiers.forest import Forest
from jointgraph.classifiers.inputs import fit_classifier
from jointgraph.methods.candidate import Candidate, ForestCandidate

TREES = 60
MAX_LEAF_VALUES = 100_000
"""This bounds a tree's leaves × classes, and so its memory."""
MAX_CONTINUOUS_COLUMNS = 100
"""With more it is an embedding, whose single columns say little. Trees gained nothing on those."""


def trees(X: Matrix, y: Labels, seed: int) -> Candidate:
    """Return the class shares of trees that are grown on the labeled rows."""
    rows = y != UNLABELED
    fitted = extra_trees(y[rows], TREES, least_leaf=1, random_state=seed)
    fit_classifier(fitted, X[rows], y[rows])
    forest, scores = Forest.of(fitted), np.zeros((len(y), y.max() + 1), np.float32)
    scores[:, fitted.classes_] = forest(X)
    return ForestCandidate(None, scores=scores, forest=forest)


def extra_trees(labels: Labels, count: int, least_leaf: int, **settings: Any) -> Any:
    leaf = max(least_leaf, len(labels) * (labels.max() + 1) // MAX_LEAF_VALUES)
    return ExtraTreesClassifier(count, min_samples_leaf=leaf, **settings)


def is_table(X: Matrix) -> bool:
    """A column is continuous if most of its values differ."""
    some = np.sort(X[:: 1 + len(X) // 1000], axis=0)
    is_continuous = np.mean(some[1:] != some[:-1], axis=0) > 0.5
    return bool(is_continuous.sum() <= MAX_CONTINUOUS_COLUMNS)


def is_narrow_table(X: Matrix) -> bool:
    """Unlike `is_table`, it leaves out bags of words."""
    return X.shape[1] <= MAX_CONTINUOUS_COLUMNS
