"""How the representation is learned: a `Learner` turns a `Task` into Θ."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Protocol

import numpy as np

from jointgraph.arrays import UNLABELED, Graph, Matrix
from jointgraph.estimator.graph import embed, spreading_graph
from jointgraph.joint.descent import descend
from jointgraph.joint.objective import ThetaObjective
from jointgraph.joint.representations import Linear
from jointgraph.joint.triplets import Triplets, nearest_triplets

DIMENSIONS = 128
MARGIN = 0.2
WHITENING = 0.15
"""The start weighs each principal direction by its variance to the minus this power."""
SMOOTHNESS = 0.1
"""The weight of f3's mean edge against f1's mean triplet."""
NARROW = 8
"""With this few columns, a Θ from few labels distorts the data more often than it helps."""


class Learner(Protocol):
    """Hashable, since a task remembers what each learner gave."""

    @property
    def rounds(self) -> int:
        """How many times Θ and W are fitted in turn. 0 means that the labels play no part."""

    def __call__(self, task: "Task") -> Matrix:
        """Return Θ, of shape k × d."""


@dataclass
class Space:
    """Distinct, prepared points, with all that does not depend on the labels."""

    points: Matrix
    degree: float
    label_free_graphs: dict[Learner, Graph] = field(default_factory=dict)

    @cached_property
    def representation(self) -> Linear:
        return Linear(self.points)

    @cached_property
    def principal(self) -> tuple[Matrix, Matrix]:
        """The top directions and their variances. float32 would lose those of tight clusters."""
        precise = Linear(self.points.astype(np.float64))
        directions = precise.principal_directions(DIMENSIONS)
        return directions, np.sum(directions @ precise.covariance * directions, axis=1)[:, None]


@dataclass
class Task:
    """A space and the labels that may be used in it: those of one fold, or all."""

    space: Space
    Y: Matrix
    """Points × classes, counting labels."""
    _thetas: dict[Learner, Matrix] = field(default_factory=dict)
    _graphs: dict[Learner, Graph] = field(default_factory=dict)

    @cached_property
    def triplets(self) -> Triplets:
        y = np.where(self.Y.any(axis=1), self.Y.argmax(axis=1), UNLABELED)
        return Triplets.from_rows(nearest_triplets(self.space.points, y))

    def theta(self, learner: Learner) -> Matrix:
        if learner not in self._thetas:
            self._thetas[learner] = learner(self)
        return self._thetas[learner]

    def graph(self, learner: Learner) -> Graph:
        graphs = self._graphs if learner.rounds else self.space.label_free_graphs
        if learner not in graphs:
            embedding = embed(self.space.points, self.theta(learner))
            graphs[learner] = spreading_graph(embedding, self.space.degree)
        return graphs[learner]


@dataclass(frozen=True)
class KeepInput:
    """The input's own distances, along its top principal directions if it is wide."""

    rounds: int = 0

    def __call__(self, task: Task) -> Matrix:
        width = task.space.points.shape[1]
        return np.eye(width) if width <= DIMENSIONS else task.space.principal[0]


@dataclass(frozen=True)
class Joint:
    """The paper's alternation, from a partly whitened principal start."""

    steps: int = 20
    rounds: int = 1

    def __call__(self, task: Task) -> Matrix:
        graph, alpha = None, 0.0
        if self.rounds == 1:
            directions, variances = task.space.principal
            start = directions * (variances / variances.mean() + 0.02) ** -WHITENING
        else:
            previous = replace(self, rounds=self.rounds - 1)
            start, graph = task.theta(previous), task.graph(previous)
            alpha = SMOOTHNESS * len(task.triplets) / float(graph.sum())
        if len(task.triplets) == 0:
            return start
        objective = ThetaObjective(
            task.space.representation, task.triplets, margin=MARGIN, graph=graph, alpha=alpha
        )
        return descend(objective, start.astype(np.float32), self.steps)


def joint_learners(width: int) -> list[Learner]:
    """Return the default for input of this width, then its challengers."""
    first, second = (KeepInput(), Joint()) if width <= NARROW else (Joint(), KeepInput())
    return [first, second, Joint(steps=60), Joint(rounds=2)]
