"""One convex step that chooses among the experts, blends them and calibrates the blend.

    p(c) ∝ exp(offset(c) + Σ_e w_e · evidence_e(c)),        w ≥ 0

The weights and offsets minimise the log loss of held-out labels, plus their squared distance from
where they start: the trust in each expert, and the classes' shares of the labels.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from jointgraph.arrays import Indices, Labels, Matrix, Vector
from jointgraph.classifiers.inputs import standardised

DOUBT = 0.01
"""The share of an even guess added to probabilities, so that no expert can rule a class out."""
WEIGHT_STIFFNESS, OFFSET_STIFFNESS = 3.0, 0.5
TOTAL_TRUST = 2.0
DECISIVENESS = 8
MODESTY = 8
"""Weights fitted to l labels are overconfident, so the logits shrink by l / (l + this)."""


@dataclass(frozen=True)
class HeldOut:
    """What was predicted for labeled rows by experts and weights that had not seen their labels."""

    rows: Indices
    """Positions in X, in order."""
    folds: Indices
    labels: Labels
    """The rows' own labels, as positions in `classes_`."""
    probabilities: Matrix
    """Rows × classes."""
    experts: dict[str, Labels]
    """Each expert's own predictions."""
    copies: int
    """How many rows repeat another, exactly or nearly, and so share its fold."""

    @property
    def accuracy(self) -> float:
        return float(np.mean(self.probabilities.argmax(axis=1) == self.labels))

    @property
    def balanced_accuracy(self) -> float:
        """The mean of the classes' recalls."""
        right = self.probabilities.argmax(axis=1) == self.labels
        return float(np.mean([right[self.labels == c].mean() for c in np.unique(self.labels)]))

    def __repr__(self) -> str:
        return (
            f"HeldOut({len(self.rows)} rows, accuracy={self.accuracy:.3f}, "
            f"balanced_accuracy={self.balanced_accuracy:.3f})"
        )


def evidence(probabilities: Matrix) -> Matrix:
    """Return log probabilities on one scale for all experts, with no leaning to any class."""
    logs = np.log(probabilities.astype(np.float32) + DOUBT / probabilities.shape[1])
    return standardised(logs - logs.mean(axis=1, keepdims=True))


def decisiveness(votes: Matrix) -> Vector:
    """Return each expert's factor of trust, from the mean lead of a row's best class.

    It needs no labels. An expert whose boundaries run between clusters leaves few rows in doubt.
    """
    ranked = np.sort(votes[:, :: 1 + votes.shape[1] // 2000], axis=2)
    leads = (ranked[..., -1] - ranked[..., -2]).mean(axis=1, dtype=float) + 1e-9
    return (leads / leads.max()) ** DECISIVENESS


@dataclass(frozen=True)
class Weighing:
    weights: Vector
    offsets: Vector
    loss: float

    def logits(self, votes: Matrix, n_labels: int) -> Matrix:
        logits = np.tensordot(self.weights.astype(votes.dtype), votes, 1) + self.offsets
        return logits * (n_labels / (n_labels + MODESTY))


def weigh(votes: Matrix, y: Labels, prior: Vector, trust: Vector) -> Weighing:
    """`votes` is experts × rows × classes of evidence, for rows with the labels y."""
    m, rows = len(votes), np.arange(len(y))
    start = np.r_[TOTAL_TRUST * trust / trust.sum(), np.log(prior)]
    stiffness = np.repeat([WEIGHT_STIFFNESS, OFFSET_STIFFNESS], [m, len(prior)])
    flat = votes.reshape(m, -1).astype(float)

    def loss(x: Vector) -> tuple[float, Vector]:
        logs = log_softmax((x[:m] @ flat).reshape(votes.shape[1:]) + x[m:], axis=1)
        residuals = np.exp(logs)
        residuals[rows, y] -= 1
        pull = stiffness * (x - start)
        gradient = np.r_[flat @ residuals.ravel(), residuals.sum(axis=0)]
        return pull @ (x - start) - logs[rows, y].sum(), 2 * pull + gradient

    bounds = [(0, None)] * m + [(None, None)] * len(prior)
    best = minimize(loss, start, jac=True, bounds=bounds, tol=1e-7)
    return Weighing(best.x[:m], best.x[m:], float(best.fun))
