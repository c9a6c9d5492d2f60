"""The ways to learn a representation. Each is a `Learner`."""

from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from jointgraph.arrays import Graph, Labels
from jointgraph.classifiers.spreading import label_spreading
from jointgraph.estimator.tasks import DIMENSIONS, Learner, Space, Task
from jointgraph.joint.bridge import bridge_rounds
from jointgraph.joint.descent import descend
from jointgraph.joint.graph_terms import LogDegree
from jointgraph.joint.layer_mix import LayerMix, learn_weights
from jointgraph.joint.objective import ThetaObjective
from jointgraph.joint.projection import Projection

MARGIN = 0.2
WHITENING = 0.15
"""The start weighs each principal direction by its variance to the minus this power."""
SMOOTHNESS = 0.1
"""The weight of f3's mean edge against f1's mean triplet."""


@dataclass(frozen=True)
class KeepInput:
    """The input's own distances, along its top principal directions if it is wide."""

    rounds: int = 0

    def __call__(self, task: Task) -> Projection:
        width = task.space.points.shape[1]
        return Projection.linear(np.eye(width) if width <= DIMENSIONS else task.space.principal[0])


@dataclass(frozen=True)
class Joint:
    """The paper's alternation, from a partly whitened principal start."""

    steps: int = 20
    rounds: int = 1

    def __call__(self, task: Task) -> Projection:
        graph, alpha = None, 0.0
        if self.rounds == 1:
            directions, variances = task.space.principal
            start = directions * (variances / variances.mean() + 0.02) ** -WHITENING
        else:
            previous = replace(self, rounds=self.rounds - 1)
            start, graph = task.projection(previous).theta, task.graph(previous)
            alpha = SMOOTHNESS * len(task.triplets) / float(graph.sum())
        if len(task.triplets) == 0:
            return Projection.linear(start)
        objective = ThetaObjective(
            task.space.representation, task.triplets, margin=MARGIN, graph=graph, alpha=alpha
        )
        return Projection.linear(descend(objective, start.astype(np.float32), self.steps))


@dataclass(frozen=True)
class Plus:
    """The representation of joint-plus."""

    rounds: int = 1

    def __call__(self, task: Task) -> Projection:
        return task.space.centred(task.space.plus.theta(task.Y))


@dataclass(frozen=True)
class Mix:
    """A weighted sum of the layers that lie side by side in a row, and `then` a map of that."""

    layers: int
    then: Learner | None = None
    rounds: int = 1

    def __call__(self, task: Task) -> Projection:
        points = task.space.points
        mix = LayerMix(points.reshape(len(points), self.layers, -1))
        weights = learn_weights(mix, task.y, margin=0.3, steps=100) * mix.scale
        mixing = Projection.linear(np.kron(weights, np.eye(points.shape[1] // self.layers)))
        if self.then is None:
            return mixing
        return self.then(Task(Space(mixing(points), task.space.degree), task.Y)).after(mixing)


@dataclass(frozen=True)
class EndToEnd:
    """Gradient steps through the graph and Label Spreading. Each solves for a graph."""

    rounds: int = 16

    def __call__(self, task: Task) -> Projection:
        from jointgraph.joint.end_to_end import train_end_to_end  # torch is slow to import

        points, start = task.space.points, task.space.principal[0][:64]
        if np.count_nonzero(task.Y.any(axis=1)) < 2:
            return Projection.linear(start)
        steps = train_end_to_end(points, task.y, start, degree=_wider_degree(task.space))
        return Projection.linear(next(islice(steps, self.rounds, None)).theta)


@dataclass(frozen=True)
class Bridge:
    """Domain adaptation, with the settings of the study `adaptation`."""

    rounds: int = 3
    trade_off: float = 0.99

    def __call__(self, task: Task) -> Projection:
        def classify(graph: Graph) -> Labels:
            return label_spreading(graph, task.y, [self.trade_off])[0].argmax(axis=1)

        space = task.space
        assert space.target is not None
        rounds = bridge_rounds(
            space.representation,
            task.y,
            space.target,
            LogDegree(degree=_wider_degree(space)),
            classify,
            k=32,
            smoothness=3,
            strength=1,
            margin=0.3,
            steps=30,
        )
        return Projection.linear(next(islice(rounds, self.rounds - 1, None)).theta)


def _wider_degree(space: Space) -> float:
    """A graph without faint edges needs twice the degree to stay in one piece."""
    return min(2 * space.degree, max(1, (len(space.points) - 1) / 2))
