"""Let one more expert vote beside a finished fit, as far as the held-out labels bear it out."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import softmax

from jointgraph.arrays import Indices, Mask, Matrix, Vector
from jointgraph.methods.committee.asking import centred_logs
from jointgraph.methods.committee.folds import in_several_folds
from jointgraph.methods.committee.held_out import HeldOut
from jointgraph.methods.committee.weighing import weigh
from jointgraph.stored_keys import stored_as

TRUST = np.array([0.7, 0.4])
"""The starting weights of the fit and of the expert. Tuned."""
OFFSET_LABELS = 8
"""With fewer labels a class, offsets on top of the fit's own add more noise than they correct."""


@stored_as("classes", "weights", "offsets", "share")
@dataclass(frozen=True)
class Blend:
    classes: Indices
    """Those on which the expert was tested. Any other class keeps its probability."""
    weights: Vector
    offsets: Vector
    share: float
    """The expert's, of the spread of the logits."""

    @classmethod
    def of(cls, held_out: HeldOut, evidence: Matrix, used: Mask | bool = True) -> Self:
        """`evidence` is of the held-out rows, and has not seen their labels either."""
        is_tested = in_several_folds(held_out.labels, held_out.folds)
        classes, y = np.unique(held_out.labels[is_tested]), held_out.labels[is_tested & used]
        both = _votes(held_out.probabilities, evidence, classes)[:, is_tested & used]
        found = weigh(both, np.searchsorted(classes, y), np.ones(len(classes)), TRUST)
        spreads = found.weights * np.sqrt(np.sum(both**2, axis=(1, 2)))
        offsets = found.offsets * (is_tested.sum() >= OFFSET_LABELS * len(classes))
        return cls(classes, found.weights, offsets, float(spreads[1] / (spreads.sum() or 1)))

    def __call__(self, probabilities: Matrix, evidence: Matrix) -> Matrix:
        logits = np.tensordot(self.weights, _votes(probabilities, evidence, self.classes), 1)
        blended, total = probabilities.astype(float), probabilities[:, self.classes].sum(axis=1)
        blended[:, self.classes] = total[:, None] * softmax(logits + self.offsets, axis=1)
        return blended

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


def _votes(probabilities: Matrix, evidence: Matrix, classes: Indices) -> Matrix:
    return np.stack([centred_logs(probabilities[:, classes]), evidence[:, classes]])
