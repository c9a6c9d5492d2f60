"""Weigh the experts on tags. Each known cell is one label, so all tags share the weights.

logit p(row has tag) = offset + Σ_e w_e · evidence_e(row, tag) + w · log odds of the tag
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import expit

from jointgraph.arrays import UNLABELED, Matrix, Tags, Vector
from jointgraph.methods.committee.weighing import weigh
from jointgraph.methods.tags.regressions import RATE_POWER
from jointgraph.methods.tags.vote import Choice, log_odds_of_all, probabilities_of

PENALTY = 5.0
"""What a squared step from a starting weight costs. Tuned."""
MOST_CELLS = 40_000
"""They are ample for a handful of weights."""


@dataclass(frozen=True)
class Weights:
    weights: Vector
    offset: float

    def __call__(self, evidence: Matrix) -> Matrix:
        return probabilities_of(np.tensordot(self.weights, evidence, 1) + self.offset)

    def fitted(self, evidence: Matrix, Y: Tags) -> Self:
        """Start from these. `evidence` is experts × rows × tags."""
        step = 1 + Y.size // MOST_CELLS
        known = Y[::step] != UNLABELED
        no_and_yes = np.array([-1, 1])
        cells = evidence[:, ::step][:, known, None] * no_and_yes / 2
        prior = expit(no_and_yes * self.offset)
        found = weigh(cells, Y[::step][known], prior, self.weights, PENALTY)
        return type(self)(found.weights, float(found.offsets @ no_and_yes))

    def alone(self, expert: int, evidence: Matrix, Y: Tags, choice: Choice) -> Tags:
        """Return what one expert would predict."""
        own = evidence[[expert, -1]]
        probabilities = replace(self, weights=np.array([1, RATE_POWER])).fitted(own, Y)(own)
        return Choice.best(probabilities, choice.needs_one)(probabilities).astype(np.int8)


def calibrated(choice: Choice, probabilities: Matrix, Y: Tags) -> Choice:
    """Tags are not independent, so fit the chance that all are right to how often they were."""
    whole = (Y != UNLABELED).all(axis=1)
    chosen = choice(probabilities := probabilities[whole])
    is_right = (chosen == Y[whole]).all(axis=1, keepdims=True).astype(int)
    odds = log_odds_of_all(probabilities, chosen)[None, :, None]
    found = Weights(np.ones(1), 0).fitted(odds, is_right)
    return replace(choice, slope=float(found.weights[0]), offset=found.offset)
