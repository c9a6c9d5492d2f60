"""Weigh: one convex step that chooses among the experts, blends them and calibrates the blend.

    p(c) ∝ exp(offset(c) + Σ_e w_e · evidence_e(c)),        w ≥ 0

The weights and offsets minimise the log loss of held-out labels, plus their squared distance from
where they start: the trust in each expert, and the classes' shares of the labels.

That trust expects the classes to follow the rows' clusters. Opinions, for one, do not, so a second
start trusts a plain linear model alone. The two results are averaged, each by how well it ends.
"""

from dataclasses import astuple, dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from jointgraph.arrays import Labels, Matrix, Vector
from jointgraph.methods.committee.asking import Votes
from jointgraph.methods.plain import PLAIN

WEIGHT_PENALTY, OFFSET_PENALTY = 2.0, 0.5
"""What a squared step from the start costs in log loss, for a weight and an offset. Tuned."""
GRAPH_PENALTY = 3.0
"""For a weight beside a given graph, lest a few labels lend weight to a useless one."""
TOTAL_TRUST = 2.0
"""The sum of the starting weights, and so how sure a fit is that has no held-out label. Tuned."""
MARGIN_POWER = 8
"""Trust grows with an expert's mean margin to this power: a tenth less costs over half. Tuned."""
SHRINKAGE_LABELS = 8
"""Weights fitted to l labels are overconfident, so the logits shrink by l / (l + this). Tuned."""
PLAIN_TRUST, PLAIN_PENALTY, PLAIN_LOG_ODDS = 0.7, 20.0, 1.0
"""The second start: its one weight, what a step from it costs, and its head start. Tuned."""
PLAIN_LABELS = range(15, 1000)
"""Fewer labels cannot tell the two starts apart, and more overrule either."""


@dataclass(frozen=True)
class Weighing:
    weights: Vector
    offsets: Vector
    loss: float

    def logits(self, evidence: Matrix, n_labels: int) -> Matrix:
        logits = np.tensordot(self.weights.astype(evidence.dtype), evidence, 1) + self.offsets
        return logits * shrinkage(n_labels)


def shrinkage(n_labels: int) -> float:
    return n_labels / (n_labels + SHRINKAGE_LABELS)


def weigh_votes(votes: Votes, without_fold: int | None = None) -> Weighing:
    """Weigh on the held-out labels, but for those of one fold, and on any validation labels."""
    inputs, folds, validated = votes.sample.inputs, votes.folds, votes.validated
    used = folds.informative & (folds.fold != without_fold)
    evidence = np.concatenate([votes.held_out[:, used], votes.evidence[:, validated]], axis=1)
    y = np.r_[inputs.y[folds.points[used]], inputs.validation[validated]]
    trust = _margins(votes.evidence) ** MARGIN_POWER * [a.expert.trust for a in votes.answers]
    penalty = WEIGHT_PENALTY if inputs.graph is None else GRAPH_PENALTY
    usual = weigh(evidence, y, votes.sample.prior, TOTAL_TRUST * trust / trust.sum(), penalty)
    is_plain = np.array([answer.expert is PLAIN for answer in votes.answers])
    if not (is_plain.any() and len(y) and votes.n_labels in PLAIN_LABELS):
        return usual
    plain = weigh(evidence, y, votes.sample.prior, PLAIN_TRUST * is_plain, PLAIN_PENALTY)
    shares = softmax([-usual.loss, PLAIN_LOG_ODDS - plain.loss])
    both = zip(astuple(usual), astuple(plain), strict=True)
    return Weighing(*(shares @ np.array(pair) for pair in both))


def weigh(
    evidence: Matrix,
    y: Labels,
    prior: Vector,
    trust: Vector,
    weight_penalty: float = WEIGHT_PENALTY,
) -> Weighing:
    """`evidence` is experts × rows × classes, for rows with the labels y. `trust` is the start."""
    m, rows = len(evidence), np.arange(len(y))
    start = np.r_[trust, np.log(prior)]
    penalty = np.repeat([weight_penalty, OFFSET_PENALTY], [m, len(prior)])
    flat = evidence.reshape(m, -1).astype(float)

    def loss(x: Vector) -> tuple[float, Vector]:
        logs = log_softmax((x[:m] @ flat).reshape(evidence.shape[1:]) + x[m:], axis=1)
        residuals = np.exp(logs)
        residuals[rows, y] -= 1
        pull = penalty * (x - start)
        gradient = np.r_[flat @ residuals.ravel(), residuals.sum(axis=0)]
        return pull @ (x - start) - logs[rows, y].sum(), 2 * pull + gradient

    bounds = [(0, None)] * m + [(None, None)] * len(prior)
    best = minimize(loss, start, jac=True, bounds=bounds, tol=1e-7)
    return Weighing(best.x[:m], best.x[m:], float(best.fun))


def _margins(evidence: Matrix) -> Vector:
    """Return each expert's mean lead of a row's best class, as a share of the largest.

    It needs no labels. An expert whose boundaries run between clusters leaves few rows in doubt.
    """
    ranked = np.sort(evidence[:, :: 1 + evidence.shape[1] // 2000], axis=2)
    leads = (ranked[..., -1] - ranked[..., -2]).mean(axis=1, dtype=float) + 1e-9
    return leads / leads.max()
