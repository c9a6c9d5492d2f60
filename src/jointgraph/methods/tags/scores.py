"""Predictions of rows × tags, and their F1."""

from typing import Any, NamedTuple

import numpy as np

from jointgraph.arrays import UNLABELED, Mask, Matrix, Tags


class TagScores(NamedTuple):
    """What a study's method or classifier returns in place of class scores, if it names `tags`."""

    probabilities: Matrix
    """Rows × tags."""
    chosen: Mask
    """The tags that each row is given."""


def f1_terms(predicted: Mask, Y: Tags) -> tuple[Mask, Tags]:
    """Return each cell's hit, and its predicted plus true tags. F1 is 2 Σ hits / Σ sizes."""
    return predicted & (Y == 1), (predicted & (Y != UNLABELED)).astype(np.int8) + (Y == 1)


def f1_scores(predicted: Mask, Y: Tags, row_weights: Any = None) -> dict[str, float]:
    """Score the known cells. The macro-F1 leaves out a tag that is neither true nor predicted.

    The balanced accuracy is the mean of the tags' recalls.
    """
    row_weights = np.ones(len(Y)) if row_weights is None else row_weights
    hits, sizes = (row_weights @ each for each in f1_terms(predicted, Y))
    true = row_weights @ (Y == 1)
    return {
        "micro_f1": float(2 * hits.sum() / (sizes.sum() or 1)),
        "macro_f1": float(np.mean(2 * hits[sizes > 0] / sizes[sizes > 0])) if sizes.any() else 0,
        "balanced_accuracy": float(np.mean(hits[true > 0] / true[true > 0])) if true.any() else 0,
    }


def f1_told_count(probabilities: Matrix, Y: Tags) -> float:
    """Papers on graphs give each node as many of its likeliest tags as it truly has."""
    places = np.argsort(np.argsort(-probabilities, axis=1, kind="stable"), axis=1)
    return f1_scores(places < np.sum(Y == 1, axis=1, keepdims=True), Y)["micro_f1"]
