"""What accuracy to expect of new rows that are like the table's."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from jointgraph.labeling.estimates.audit import Audit, Estimate, jeffreys
from jointgraph.methods.committee.shortfall import Shortfall
from jointgraph.stored_keys import stored_as


@stored_as("confidence", "value", "low", "high", "rows")
@dataclass(frozen=True)
class Outlook:
    """The mean confidence and the accuracy over all of the table, the hard labeled rows too."""

    confidence: float
    value: float
    low: float
    high: float
    """That of the unlabeled rows, if it is higher: held-out fits had fewer labels."""
    rows: float
    """The independent rows of the table, which is itself a sample of those to come."""

    @classmethod
    def of(cls, audit: Audit) -> Self:
        n, unlabeled = len(audit.y), int(audit.is_open.sum())
        confidence = audit.chance_of(audit.predicted) @ (audit.held + audit.is_open) / n
        right = audit.right() if unlabeled else Estimate(0, 0, 0)
        value, low, high = (np.add(right, audit.held @ (audit.y == audit.predicted)) / n).tolist()
        high = max(high, right.high / max(unlabeled, 1))
        return cls(float(confidence), value, low, high, n * float(audit.worth.min()) / 2)

    def less(self, shortfall: Shortfall) -> Self:
        lost, confidence = shortfall.accuracy(), self.confidence - shortfall.mean_confidence
        value, low, high = (max(each - lost, 0) for each in (self.value, self.low, self.high))
        return type(self)(confidence, value, low, high, self.rows)

    def accuracy(self, confidence: float, rows: float) -> Estimate:
        """Of so many new rows. The interval holds whether or not their mean confidence is right."""
        value = float(np.clip(self.value + confidence - self.confidence, 0, 1))
        least, most = sorted([value, self.value])
        n = 1 / (1 / self.rows + 1 / rows)
        below = np.hypot(least - jeffreys(least, n)[0], self.value - self.low)
        above = np.hypot(jeffreys(most, n)[1] - most, self.high - self.value)
        return Estimate(value, max(float(least - below), 0), min(float(most + above), 1))
