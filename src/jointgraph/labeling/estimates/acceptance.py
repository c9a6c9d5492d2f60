"""Find the confidence above which the sample vouches for the predictions."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from scipy.special import betaincinv

from jointgraph.arrays import Vector
from jointgraph.labeling.estimates.audit import Audit
from jointgraph.methods.committee.shortfall import Shortfall
from jointgraph.stored_keys import stored_as

RISK = 0.1
"""The chance that the accepted rows are less accurate than was promised."""
CUTS = 200


@stored_as("cuts", "shown")
@dataclass(frozen=True)
class ConfidenceCuts:
    """For each cut on confidence, the accuracy that the sample shows above it."""

    cuts: Vector
    shown: Vector

    @classmethod
    def of(cls, audit: Audit, for_new_rows: bool = False) -> Self:
        """Test the cuts in a fixed order, so that trying many adds no risk.

        It starts where the confidence alone gives the test its best chance, and goes down until one
        fails: Learn then Test, by Angelopoulos and others (2021).
        """
        confidence, weights = audit.chance_of(audit.predicted), audit.weights
        is_wrong = audit.y != audit.predicted  # a skipped row too
        rows = audit.is_open + for_new_rows * audit.held
        cuts = np.unique(np.quantile(confidence[rows > 0], np.arange(CUTS) / CUTS, method="lower"))
        places = np.searchsorted(cuts, confidence, side="right")

        def above(values: Any) -> Vector:
            return np.bincount(places, values, len(cuts) + 1)[:0:-1].cumsum()[::-1]

        stands_for = np.bincount(weights.drawn, weights.stands_for, len(confidence))
        sampled = np.maximum(above(stands_for), 1e-9)
        n = sampled**2 / np.maximum(above(stands_for**2 / audit.worth), 1e-9)
        right = (1 - above(stands_for * is_wrong) / sampled).clip(0)
        pool, size = above(audit.since + audit.is_open - audit.unknown), above(rows)
        known = above((for_new_rows * audit.held - audit.since) * ~is_wrong)
        if for_new_rows:  # the whole table is a sample of them, and is known but for the pool
            n = 1 / (np.square(pool / size) / np.maximum(n, 1e-9) + 1 / (size * audit.worth.min()))
            shown = lower_bound(n * ((right * pool + known) / size).clip(0, 1), n)
        else:
            shown = (lower_bound(n * right, n) * pool + known) / size
        start = lower_bound(n * above(rows * confidence) / size, n).argmax()
        return cls(cuts[start::-1], np.minimum.accumulate(shown[start::-1]))

    def less(self, shortfall: Shortfall) -> Self:
        lost = np.array([shortfall.accuracy(cut) for cut in self.cuts])
        return replace(self, shown=np.minimum.accumulate(self.shown - lost))

    def cut(self, accuracy: float) -> float:
        """Return the lowest confidence whose rows are shown to be that accurate, or infinity."""
        return float(self.cuts[self.shown >= accuracy].min(initial=np.inf))


def lower_bound(right: Any, count: Any) -> Any:
    """Return Clopper and Pearson's one-sided bound on an accuracy."""
    return betaincinv(np.maximum(right, 1e-9), count - right + 1, RISK)


def fewest_labels(accuracy: float) -> int:
    """Return how many labels it takes to show an accuracy, if every one is predicted right."""
    return int(np.ceil(np.log(RISK) / np.log(accuracy)))


def labels_needed(audit: Audit, accuracy: float, chances: Vector) -> int | None:
    """Return about how many more rows of the queue would vouch for some, were the confidence true.

    `chances` are the unlabeled rows', of being the next place's audit row. None if that would take
    more than half of those rows.
    """
    confidence = audit.chance_of(audit.predicted)
    order = np.argsort(-confidence[audit.is_open])
    ranked, step = confidence[audit.is_open][order], 1 + len(order) // CUTS
    expected = (ranked.cumsum() / np.arange(1, len(order) + 1))[::-step]
    is_above = confidence[drawn := audit.weights.drawn] >= ranked[::-step, None]
    had, wrong = is_above.sum(axis=1), is_above @ (audit.y != audit.predicted)[drawn]
    for labels in np.unique(np.ceil(np.geomspace(1, max(1, len(order) // 20), 60))) * 10:
        more = labels * chances[order].cumsum()[::-step]
        if np.any(lower_bound(had - wrong + expected * more, had + more) >= accuracy):
            return int(labels)
    return None
