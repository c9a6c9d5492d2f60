"""Count the unlabeled rows that are of a class, from a sample of rows with known chances.

The model's probabilities give a first count. The sample shows by how much they miss, and the
count is corrected by that, so it holds however wrong they are.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv, gammaincinv

from jointgraph.arrays import UNLABELED, Indices, Labels, Mask, Matrix, Vector
from jointgraph.labeling.estimates.sampling import Weights

ENDS = 0.025, 0.975
TUNED_GAIN = 0.2
"""The share of its errors that an encoder may lose by training on the held-out labels too."""


class Estimate(NamedTuple):
    """With a 95% interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Audit:
    """The arrays have an entry for each row of the table."""

    y: Labels
    probabilities: Matrix
    """A labeled row's are held out."""
    predicted: Labels
    weights: Weights
    worth: Vector
    """Under 1 for labels that do not vary apart from each other."""
    held: Vector
    """How many labels a held-out one stands for, and 0 in the other rows."""
    folds: int
    tuned_share: float = 0
    """Of a tuned encoder in the vote."""

    @cached_property
    def is_open(self) -> Mask:
        return self.y == UNLABELED

    @cached_property
    def since(self) -> Vector:
        """How much of a labeled row was in the pool, and so is taken away again."""
        return self.held * self.weights.in_pool

    @cached_property
    def unknown(self) -> Vector:
        """How much of an unlabeled row no draw could reach, as it was skipped or came late."""
        return self.is_open * (1 - self.weights.in_pool)

    @cached_property
    def plain(self) -> "Audit":
        """The same, if the first count is of the predictions.

        The held-out fits had fewer labels than the last one, and only its probabilities tell what
        that changes. This count does not trust them.
        """
        is_predicted = self.predicted[:, None] == np.arange(self.probabilities.shape[1])
        return replace(self, probabilities=is_predicted)

    def right(self) -> Estimate:
        """Count the unlabeled rows that are predicted right.

        The last fit has more labels than any fold's, and so may make that many fewer errors. This
        matters while labels are few, so it adds at most half to the interval's upper side.
        A tuned encoder goes on gaining from more labels, so its gain has no such bound.
        """
        value, low, high = self.count(self.predicted)
        high += min(float(self.is_open.sum() - high) / self.folds, (high - value) / 2)
        high = max(high, self.plain.count(self.predicted).high)
        gain = self.tuned_share * TUNED_GAIN * float(self.is_open.sum() - high)
        return Estimate(value, low, high + gain)

    def total(self, of: int, among: Mask) -> Estimate:
        (value, *ends), (_, *others) = self.count(of, among), self.plain.count(of, among)
        return Estimate(value, min(*ends, *others), max(*ends, *others))

    def chance_of(self, classes: Labels | int) -> Vector:
        return self.probabilities[np.arange(len(self.y)), classes].astype(float)

    def count(self, classes: Labels | int, among: Mask | bool = True) -> Estimate:
        """Count the unlabeled rows `among` some that have this class, or each its own of these."""
        most = np.broadcast_to(among, self.y.shape) * 1.0
        return self.sum(most * (self.y == classes), most * self.chance_of(classes), 0 * most, most)

    def sum(
        self, seen: Vector | Indices, expected: Vector, least: Vector, most: Vector
    ) -> Estimate:
        """Add up a quantity over the unlabeled rows. It is `seen` only in the labeled ones."""
        drawn, pool = self.weights.drawn, self.since + self.is_open - self.unknown
        miss = np.where(self.is_open, 0, seen - expected)
        start = expected @ self.is_open - miss @ self.since
        value = start + pool.sum() * np.average(miss[drawn], weights=self.weights.stands_for)
        # As in Jeffreys's interval, half a row misses in each way, though none may have been seen.
        unseen = [
            sign * (pool @ np.square(gap)) / (pool @ gap or 1)
            for sign, gap in ((-1, expected - least), (1, most - expected))
        ]
        ends = []
        for level, worst in zip(ENDS, (least - expected, most - expected), strict=True):
            misses = np.r_[np.where(self.is_open, worst, miss)[drawn], unseen]
            ends.append(start + worst @ self.unknown + pool.sum() * self._quantile(misses, level))
        value, low, high = np.clip(
            [value, *ends], least @ self.is_open, most @ self.is_open
        ).tolist()
        return Estimate(value, min(low, value), max(high, value))

    def _quantile(self, misses: Vector, level: float) -> float:
        """Of the mean miss under the Bayesian bootstrap, by a gamma curve of three moments."""
        drawn, stands_for = self.weights.drawn, self.weights.stands_for
        # Two labels may each predict the other, and then count as one. This share of the pairs of
        # labels lies within the sample.
        pairs = (np.count_nonzero(self.held[drawn]) / self.held.sum()) ** 2
        worth = self.worth[drawn] / (1 + pairs)
        scales = stands_for / worth
        unseen = max(self.weights.typical, np.average(scales, weights=stands_for))
        scales, worth = np.r_[scales, unseen, unseen], np.r_[worth, 0.5, 0.5]
        scales /= scales @ worth
        steps, n = scales * (misses - (mean := scales * worth @ misses)), 1 / (scales**2 @ worth)
        variance = worth @ steps**2 * n / (n + 1)
        third = 2 * worth @ steps**3 * n**2 / ((n + 1) * (n + 2))
        skew = third / variance**1.5 if variance > 1e-24 else 0
        shape, sign = 4 / max(skew**2, 1e-6), np.copysign(1, skew)
        spread = gammaincinv(shape, level if sign > 0 else 1 - level) - shape
        return float(mean + sign * spread * np.sqrt(variance / shape))


def jeffreys(share: float, rows: float) -> Vector:
    """Return the ends of a 95% interval."""
    return betaincinv(share * rows + 0.5, (1 - share) * rows + 0.5, ENDS)
