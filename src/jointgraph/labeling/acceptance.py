"""Find the confidence above which the held-out labels vouch for the predictions."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.special import betaincinv

from jointgraph.arrays import Mask, Vector
from jointgraph.methods.committee.held_out import HeldOut
from jointgraph.methods.committee.preparing import MAX_LABELED

RISK = 0.1
"""The chance that the accuracy above a cut lies under its bound."""


@dataclass(frozen=True)
class Checks:
    """How the held-out labels were predicted, the most confident first."""

    confidence: Vector
    right: Mask
    worth: float
    """Of each, in independent labels: copies and the rows of a group count as one."""

    @classmethod
    def of(cls, held_out: HeldOut) -> Self:
        order = np.argsort(-held_out.confidence, kind="stable")
        right = held_out.predicted == held_out.labels
        return cls(held_out.confidence[order], right[order], held_out.n_independent / len(order))

    def cut(self, accuracy: float) -> float:
        """Return the lowest confidence whose rows are shown to be that accurate, or infinity."""
        counts = np.arange(1, len(self.right) + 1)
        is_shown = lower_bound(self.worth * self.right.cumsum(), self.worth * counts) >= accuracy
        ends_ties = np.diff(self.confidence, append=-1) < 0
        return float(self.confidence[is_shown & ends_ties].min(initial=np.inf))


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
