"""Let more experts vote beside a finished fit, as far as the held-out labels bear them out."""

from collections.abc import Sequence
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

OFFSET_LABELS = 8
"""With fewer labels a class, offsets on top of the fit's own add more noise than they correct."""


@stored_as("classes", "weights", "offsets", "share")
@dataclass(frozen=True)
class Blend:
    """Its methods take the fit's probabilities, and each expert's rows × classes of evidence."""

    classes: Indices
    """Any other class keeps its probability."""
    weights: Vector
    """The fit's, and then the experts'."""
    offsets: Vector
    share: float = 0
    """The experts', of the spread of the logits."""

    @classmethod
    def start(cls, classes: Indices, trust: Sequence[float]) -> Self:
        return cls(classes, np.array(trust), np.zeros(len(classes)))

    def __call__(self, probabilities: Matrix, *evidence: Matrix) -> Matrix:
        logits = np.tensordot(self.weights, _votes(probabilities, evidence, self.classes), 1)
        blended, total = probabilities.astype(float), probabilities[:, self.classes].sum(axis=1)
        blended[:, self.classes] = total[:, None] * softmax(logits + self.offsets, axis=1)
        return blended

    def weighed(self, held_out: HeldOut, evidence: dict[str, Matrix]) -> tuple[Self, HeldOut]:
        """Start from these weights. Also predict each fold under weights fitted to the others.

        `evidence` is of the held-out rows, by the experts' names. It has not seen their labels.
        """
        votes, probabilities = [*evidence.values()], np.empty(held_out.probabilities.shape)
        for held in (held_out.folds == fold for fold in np.unique(held_out.folds)):
            blend, _ = self._fitted(held_out, votes, ~held)
            probabilities[held] = blend(held_out.probabilities[held], *(v[held] for v in votes))
        blend, shares = self._fitted(held_out, votes, True)
        weights = {each: (1 - blend.share) * share for each, share in held_out.weights.items()}
        return blend, replace(
            held_out,
            probabilities=probabilities,
            experts=held_out.experts | {name: v.argmax(axis=1) for name, v in evidence.items()},
            weights=weights | dict(zip(evidence, shares.tolist(), strict=True)),
        )

    def _fitted(
        self, held_out: HeldOut, evidence: Sequence[Matrix], used: Mask | bool
    ) -> tuple[Self, Vector]:
        is_tested = in_several_folds(held_out.labels, held_out.folds)
        classes, y = tested_classes(held_out), held_out.labels[is_tested & used]
        votes = _votes(held_out.probabilities, evidence, classes)[:, is_tested & used]
        found = weigh(votes, np.searchsorted(classes, y), np.ones(len(classes)), self.weights)
        spreads = found.weights * np.sqrt(np.sum(votes**2, axis=(1, 2)))
        shares, offsets = spreads[1:] / (spreads.sum() or 1), np.zeros(len(self.classes))
        if is_tested.sum() >= OFFSET_LABELS * len(classes):
            offsets[np.searchsorted(self.classes, classes)] = found.offsets
        blend = replace(self, weights=found.weights, offsets=offsets, share=float(shares.sum()))
        return blend, shares


def tested_classes(held_out: HeldOut) -> Indices:
    return np.unique(held_out.labels[in_several_folds(held_out.labels, held_out.folds)])


def _votes(probabilities: Matrix, evidence: Sequence[Matrix], classes: Indices) -> Matrix:
    return np.stack([centred_logs(probabilities[:, classes]), *(e[:, classes] for e in evidence)])
