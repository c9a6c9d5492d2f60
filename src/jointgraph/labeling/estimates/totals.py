"""Estimate how many of the unlabeled rows each class has.

Counting predictions misses a rare class, which is seldom the likeliest. So each class's
probability is recalibrated on the held-out labels, as σ(a + b·logit p), and summed.
"""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit, logit

from jointgraph.arrays import Mask, Matrix, Vector
from jointgraph.methods.committee.held_out import HeldOut

# These were set on 23 tables and text sets, with seeds from 100.
PRIOR_MEAN, PRIOR_DEVIATION = np.array([0, 1.2]), np.array([1.5, 0.8])
"""Of a and b. A fit shrinks its logits, so b tends to be over 1."""
DEVIATIONS = 2.5
"""In a 95% interval. It is over 1.96, since no curve with two parameters is exactly right."""


class Totals(NamedTuple):
    """Each class's unlabeled rows, with a 95% interval."""

    rows: Vector
    low: Vector
    high: Vector


def unlabeled_totals(held_out: HeldOut, unlabeled: Matrix) -> Totals:
    """`unlabeled` are those rows' probabilities."""
    worth = held_out.n_independent / len(held_out.rows)
    pairs = enumerate(zip(held_out.probabilities.T, unlabeled.T, strict=True))
    count, low, high = np.transpose([_total(held_out.labels == c, *p, worth) for c, p in pairs])
    count *= len(unlabeled) / (count.sum() or 1)
    return Totals(count, np.floor(low.clip(0, count)), np.ceil(high.clip(count, len(unlabeled))))


def _total(is_own: Mask, held_out: Vector, unlabeled: Vector, worth: float) -> Vector:
    terms, n = _terms(unlabeled), len(unlabeled)
    fitted, covariance = recalibration(_terms(held_out), is_own, worth)
    chances = expit(terms @ fitted)
    gradient = (chances * (1 - chances)) @ terms
    deviation = np.sqrt(gradient @ covariance @ gradient + gradient[0] / worth)
    share = (chances.sum() + 0.5) / (n + 1)
    margin = DEVIATIONS * deviation / ((n + 1) * share * (1 - share))
    # Where a class is commoner among the labels, few labels lie among its unlikely rows. Their
    # small probabilities then go unchecked, and tend to add up to too much.
    excess = logit((is_own.sum() + 0.5) / (len(is_own) + 1)) - logit(share)
    ends = logit(share) + np.array([-margin - max(excess, 0), margin - min(excess, 0)])
    return np.r_[chances.sum(), expit(ends) * (n + 1) - 0.5]


def recalibration(terms: Matrix, is_own: Mask, worth: float) -> tuple[Vector, Matrix]:
    """Return the likeliest a and b, and their covariance by Laplace's approximation."""

    def loss(x: Vector) -> tuple[float, Vector]:
        logits, steps = terms @ x, (x - PRIOR_MEAN) / PRIOR_DEVIATION
        value = steps @ steps / 2 - worth * log_expit(np.where(is_own, logits, -logits)).sum()
        return value, steps / PRIOR_DEVIATION + worth * (expit(logits) - is_own) @ terms

    best = minimize(loss, PRIOR_MEAN, jac=True).x
    variances = worth * expit(terms @ best) * expit(-terms @ best)
    return best, np.linalg.inv(terms.T * variances @ terms + np.diag(PRIOR_DEVIATION**-2))


def _terms(probabilities: Vector) -> Matrix:
    logits = logit(probabilities.astype(float).clip(1e-6, 1 - 1e-6))
    return np.column_stack([np.ones(len(logits)), logits])
