"""Self-training on a fixed graph: a linear map and the graph correct each other's predictions."""

from collections.abc import Iterator

import numpy as np
from scipy.special import softmax

from jointgraph.arrays import Graph, Matrix, Vector
from jointgraph.classifiers.inputs import standardised
from jointgraph.classifiers.shifted_cg import solve_shifted

LABEL_TRADE_OFF, LINEAR_TRADE_OFF = 0.95, 0.8
"""Label Spreading's trade-offs, for the labels and for a linear map's predictions."""
LINEAR_SHARE = 0.4
"""In round 1, the weight of the linear map against the spread labels."""
ANCHOR = 0.7
"""In later rounds, the weight of round 1's scores, which keeps the classes from drifting."""
PSEUDO_RIDGE = 0.03
"""As a share of the mean variance. More would pull the classes towards the widest directions."""
TEMPERATURE = 0.25
ROUGH, FINE = 2e-2, 1e-3
"""Tolerances, for signals that every point has, and for labels, which must travel far."""
BALANCING_STEPS = 30


def refined_probabilities(points: Matrix, S: Graph, Y: Matrix, first: Matrix) -> Iterator[Matrix]:
    """Yield each round's n × classes probabilities, without end.

    Round 1 has the scores `first`, from `spread_with_linear`. A later round regresses the last
    probabilities of all points on the centred `points`, and spreads that over the normalised graph
    S. Y counts each point's labels.
    """
    labeled = Y.any(axis=1)
    counts = Y.sum(axis=0)
    known = Y[labeled] / Y[labeled].sum(axis=1, keepdims=True)
    scores, inverse = first, ridge_inverse(points)
    while True:
        probabilities = balanced(scores / TEMPERATURE, counts)
        yield probabilities
        targets = probabilities.astype(points.dtype)
        targets[labeled] = known
        linear = points @ (inverse @ (points.T @ targets)).astype(points.dtype)
        scores = standardised(smoothed(S, linear, LINEAR_TRADE_OFF) + ANCHOR * first)


def spread_with_linear(S: Graph, Y: Matrix, embedding: Matrix) -> Matrix:
    """Return standardised scores: the spread labels, plus a spread ridge regression of them."""
    linear = smoothed(
        S, embedding @ ridge(embedding, Y, penalty=1).astype(Y.dtype), LINEAR_TRADE_OFF
    )
    return standardised(smoothed(S, signed(Y), LABEL_TRADE_OFF, FINE) + LINEAR_SHARE * linear)


def signed(Y: Matrix) -> Matrix:
    """Take the mean label from each label, so that a common class gains nothing by its count."""
    counts = Y.sum(axis=0)
    return Y - np.outer(Y.sum(axis=1), counts / counts.sum())


def ridge(points: Matrix, Y: Matrix, penalty: float) -> Matrix:
    """Return the d × classes weights of a ridge regression of the signed labels."""
    labeled = Y.any(axis=1)
    seen = points[labeled].astype(np.float64)
    gram = seen.T @ seen + penalty * np.eye(seen.shape[1])
    return np.linalg.solve(gram, seen.T @ signed(Y[labeled]))


def ridge_inverse(points: Matrix) -> Matrix:
    """Return (VᵀV + ρI)⁻¹, for regressions on all points."""
    gram = (points.T @ points).astype(np.float64)
    return np.linalg.inv(gram + PSEUDO_RIDGE * gram.diagonal().mean() * np.eye(len(gram)))


def balanced(logits: Matrix, counts: Vector) -> Matrix:
    """Return probabilities whose class shares are plausible, given each class's count of labels.

    A share may differ from the labels' by two standard errors on the log scale, so few labels
    constrain it little. A class with no label gets 0.
    """
    present = counts > 0
    prior, doubt = counts[present] / counts.sum(), np.exp(2 / np.sqrt(counts[present]))
    P = logits.compress(present, axis=1) + np.log(prior, dtype=logits.dtype)
    P -= P.max(axis=1, keepdims=True)
    np.exp(np.maximum(P, np.log(np.finfo(P.dtype).tiny) / 3, out=P), out=P)
    P /= P.sum(axis=1, keepdims=True)
    shares = np.clip(P.mean(axis=0), prior / doubt, prior * doubt)
    weights = np.ones(len(prior), P.dtype)
    for _ in range(BALANCING_STEPS):  # Sinkhorn's iteration
        weights[:] = shares / ((1 / (P @ weights)) @ P)
        weights /= weights.max()
    P *= weights
    P /= P.sum(axis=1, keepdims=True)
    if present.all():
        return P
    probabilities = np.zeros_like(logits)
    probabilities[:, present] = P
    return probabilities


def pseudo_labels(scores: Matrix, Y: Matrix) -> Matrix:
    """Return centred, class-balanced probabilities, with the labels Y in their rows."""
    P, labeled = balanced(scores / TEMPERATURE, Y.sum(axis=0)), Y.any(axis=1)
    P[labeled] = Y[labeled]
    return P - P.mean(axis=0)


def smoothed(S: Graph, signals: Matrix, trade_off: float, tolerance: float = ROUGH) -> Matrix:
    (spread,), _ = solve_shifted(S, signals, [trade_off], tolerance)
    return standardised(spread)


def as_probabilities(scores: Matrix) -> Matrix:
    """Rank the classes as the scores do, softly enough that a logarithm gives them back."""
    return softmax(standardised(scores) / 2, axis=1)
