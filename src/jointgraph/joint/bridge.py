"""Domain adaptation: a representation in which each class of the target lies on the source's.

Each round descends

    f1(Θ) / triplets  +  smoothness · f3(W₀, Θ) / ΣW₀  +  strength · f4(Θ)

and learns a graph on the result. W₀ is the graph of the input features, which keeps the target's
clusters whole. The bridge f4 is the mean, over the classes, of Z between the class's centre in the
source and in the target. The target's classes are those that the previous round's graph predicted;
round 1 has none, and joins the centres of the two domains.
"""

import numpy as np

from jointgraph.arrays import UNLABELED, Labels, Mask, Matrix
from jointgraph.joint.objective import ThetaObjective


def gap_form(X: Matrix, classes: Labels, target: Mask) -> Matrix:
    """Return Q with 2 tr(Θ Q Θᵀ) the mean of ‖Θ (source centre − target centre)‖² over classes.

    Points that are `UNLABELED`, and classes that one domain lacks, are left out.
    """
    shared = np.intersect1d(classes[target], classes[~target])
    members = [classes == label for label in shared[shared != UNLABELED]]
    gaps = [X[rows & ~target].mean(axis=0) - X[rows & target].mean(axis=0) for rows in members]
    stacked = np.array(gaps, dtype=X.dtype).reshape(-1, X.shape[1])
    return stacked.T @ stacked / (2 * max(len(gaps), 1))


def penalised_loss(loss: ThetaObjective, form: Matrix, theta: Matrix) -> tuple[float, Matrix]:
    """Return the mean triplet loss plus the form's value in units of Z, and their gradient."""
    count = max(len(loss.triplets), 1)
    value, gradient = loss.f1(theta)
    penalty, penalty_gradient = loss.relative(theta, form)
    return value / count + penalty, gradient / count + penalty_gradient
