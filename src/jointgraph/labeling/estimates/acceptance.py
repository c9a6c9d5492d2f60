"""Find the confidence above which the held-out labels vouch for the predictions."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.special import betaincinv

from jointgraph.arrays import Vector
from jointgraph.methods.committee.held_out import HeldOut
from jointgraph.methods.committee.preparing import MAX_LABELED
from jointgraph.stored_keys import stored_as

RISK = 0.1
"""The chance that the accuracy above a cut lies under its bound."""


@stored_as("cuts", "shown")
@dataclass(frozen=True)
class ConfidenceCuts:
    """For each cut on confidence, the accuracy that the held-out labels show above it."""

    cuts: Vector
    shown: Vector

    @classmethod
    def of(cls, held_out: HeldOut, unlabeled: Vector) -> Self:
        """`unlabeled` is the confidence of the rows that have no label."""
        cuts, right = np.unique(held_out.confidence), held_out.predicted == held_out.labels

        def above(confidence: Vector, values: Any) -> Vector:
            places = np.searchsorted(cuts, confidence, side="right")
            return np.bincount(places, values, len(cuts) + 1)[:0:-1].cumsum()[::-1]

        counts, worth = above(held_out.confidence, None), held_out.n_independent / len(right)
        bounds = lower_bound(worth * above(held_out.confidence, right), worth * counts)
        # Labels that lie among the surest rows, as under --find, flatter the others.
        others = above(unlabeled, None)
        expected = above(held_out.confidence, held_out.confidence) / counts * others
        excess = (expected - above(unlabeled, unlabeled)) / np.maximum(others, 1)
        return cls(cuts, bounds - np.maximum(excess, 0))

    def cut(self, accuracy: float) -> float:
        """Return the lowest confidence whose rows are shown to be that accurate, or infinity."""
        return float(self.cuts[self.shown >= accuracy].min(initial=np.inf))


def lower_bound(right: Any, count: Any) -> Any:
    """Return Clopper and Pearson's one-sided bound on an accuracy."""
    return betaincinv(np.maximum(right, 1e-9), count - right + 1, RISK)


def fewest_labels(accuracy: float) -> int:
    """Return how many labels it takes to show an accuracy, if every one is predicted right."""
    return int(np.ceil(np.log(RISK) / np.log(accuracy)))


def labels_needed(confidence: Vector, accuracy: float) -> int | None:
    """Return about how many random labels would vouch for some rows, were this confidence true."""
    counts = np.arange(1, len(confidence) + 1)
    expected, step = np.sort(confidence)[::-1].cumsum() / counts, 1 + len(counts) // 100
    for labels in range(10, MAX_LABELED + 1, 10):
        above_cut = labels * counts[::-step] / len(counts)
        if np.any(lower_bound(expected[::-step] * above_cut, above_cut) >= accuracy):
            return labels
    return None
