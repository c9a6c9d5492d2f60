"""Let one more expert vote beside a finished fit, as far as the held-out labels bear it out."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import softmax

from jointgraph.arrays import Mask, Matrix, Vector
from jointgraph.methods.committee.asking import centred_logs
from jointgraph.methods.committee.held_out import HeldOut
from jointgraph.methods.committee.weighing import weigh
from jointgraph.stored_keys import stored_as

TRUST = np.array([0.7, 0.4])
"""The starting weights of the fit and of the expert. Tuned."""


@stored_as("weights", "offsets", "share")
@dataclass(frozen=True)
class Blend:
    weights: Vector
    offsets: Vector
    share: float
    """The expert's, of the spread of the logits."""

    @classmethod
    def of(cls, held_out: HeldOut, evidence: Matrix, used: Mask | slice = slice(None)) -> Self:
        """`evidence` is of the held-out rows, and has not seen their labels either."""
        both = np.stack([centred_logs(held_out.probabilities), evidence])[:, used]
        found = weigh(both, held_out.labels[used], np.ones(evidence.shape[1]), TRUST)
        spreads = found.weights * both.std(axis=(1, 2))
        return cls(found.weights, found.offsets, float(spreads[1] / (spreads.sum() or 1)))

    def __call__(self, probabilities: Matrix, evidence: Matrix) -> Matrix:
        logits = self.weights[0] * centred_logs(probabilities) + self.weights[1] * evidence
        return softmax(logits + self.offsets, axis=1)

    def graded(self, held_out: HeldOut, evidence: Matrix, name: str) -> HeldOut:
        """Predict each fold under weights fitted to the others."""
        probabilities = np.empty(evidence.shape)
        for held in (held_out.folds == fold for fold in np.unique(held_out.folds)):
            blend = self.of(held_out, evidence, ~held)
            probabilities[held] = blend(held_out.probabilities[held], evidence[held])
        weights = {each: (1 - self.share) * share for each, share in held_out.weights.items()}
        return replace(
            held_out,
            probabilities=probabilities,
            experts=held_out.experts | {name: evidence.argmax(axis=1)},
            weights=weights | {name: self.share},
        )
