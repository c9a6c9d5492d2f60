"""Domain adaptation: a representation in which each class of the target lies on the source's.

Each round descends

    f1(Θ) / triplets  +  smoothness · f3(W₀, Θ) / ΣW₀  +  strength · f4(Θ)

and learns a graph on the result. W₀ is the graph of the input features, which keeps the target's
clusters whole. The bridge f4 is the mean, over the classes, of Z between the class's centre in the
source and in the target. The target's classes are those that the previous round's graph predicted;
round 1 has none, and joins the centres of the two domains.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from jointgraph.arrays import UNLABELED, Graph, Labels, Mask, Matrix
from jointgraph.joint.descent import descend
from jointgraph.joint.graph_terms import GraphTerm
from jointgraph.joint.objective import ThetaObjective
from jointgraph.joint.representations import Linear
from jointgraph.joint.triplets import Triplets, nearest_triplets


@dataclass(frozen=True)
class BridgeRound:
    theta: Matrix
    embedding: Matrix = field(repr=False)
    graph: Graph = field(repr=False)
    f4: float


def bridge_rounds(
    linear: Linear,
    y: Labels,
    target: Mask,
    graph_term: GraphTerm,
    classify: Callable[[Graph], Labels],
    *,
    k: int,
    smoothness: float,
    strength: float,
    margin: float,
    steps: int,
) -> Iterator[BridgeRound]:
    """Yield rounds for as long as they are asked for. `classify` labels every point of a graph."""
    X, start = linear.features, linear.principal_directions(k)
    loss = ThetaObjective(linear, Triplets.from_rows(nearest_triplets(X, y)), margin=margin)
    input_graph, _ = graph_term.minimise(X, "mean")
    roughness = linear.roughness(input_graph) / float(input_graph.sum())
    classes = np.zeros(len(X), dtype=np.int64)
    while True:
        gaps = gap_form(X, classes, target)
        # From the start each time, so that the step budget still limits overfitting.
        theta = descend(
            partial(penalised_loss, loss, smoothness * roughness + strength * gaps), start, steps
        )
        embedding = linear.embed(theta, X)
        graph, _ = graph_term.minimise(embedding, "mean")
        yield BridgeRound(theta, embedding, graph, _relative(loss, gaps, theta)[0])
        classes = np.where(target & (y == UNLABELED), classify(graph), y)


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
    penalty, penalty_gradient = _relative(loss, form, theta)
    return value / count + penalty, gradient / count + penalty_gradient


def _relative(loss: ThetaObjective, form: Matrix, theta: Matrix) -> tuple[float, Matrix]:
    scale, scale_gradient = loss.normaliser(theta)
    product = theta @ form
    value = 2 * float(np.vdot(product, theta)) / scale
    return value, (4 * product - value * scale_gradient) / scale
