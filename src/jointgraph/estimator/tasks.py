"""The points and labels that a representation is learned from, and the work that they share."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

import numpy as np

from jointgraph.arrays import UNLABELED, Graph, Labels, Mask, Matrix
from jointgraph.joint.plus import JointPlus
from jointgraph.joint.projection import Projection
from jointgraph.joint.representations import Linear
from jointgraph.joint.spreading_graph import spreading_graph
from jointgraph.joint.triplets import Triplets, nearest_triplets

DIMENSIONS = 128


class Learner(Protocol):
    """Hashable, since a task remembers what each learner gave."""

    @property
    def rounds(self) -> int:
        """How many times Θ and W are fitted in turn. 0 means that the labels play no part."""

    def __call__(self, task: "Task") -> Projection: ...


@dataclass
class Space:
    """Distinct, prepared points, with all that does not depend on the labels."""

    points: Matrix
    degree: float
    target: Mask | None = None
    """The points of the target domain, if there is one."""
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

    @cached_property
    def plus(self) -> JointPlus:
        return JointPlus(self.points, degree=self.degree)

    def centred(self, theta: Matrix) -> Projection:
        """Return Θ as joint-plus applies it."""
        return Projection(theta, theta @ self.plus.mean, self.plus.unit_length)


@dataclass
class Task:
    """A space and the labels that may be used in it: those of one fold, or all."""

    space: Space
    Y: Matrix
    """Points × classes, counting labels."""
    _projections: dict[Learner, Projection] = field(default_factory=dict)
    _graphs: dict[Learner, Graph] = field(default_factory=dict)

    @cached_property
    def y(self) -> Labels:
        return np.where(self.Y.any(axis=1), self.Y.argmax(axis=1), UNLABELED)

    @cached_property
    def triplets(self) -> Triplets:
        return Triplets.from_rows(nearest_triplets(self.space.points, self.y))

    def projection(self, learner: Learner) -> Projection:
        if learner not in self._projections:
            self._projections[learner] = learner(self)
        return self._projections[learner]

    def embedding(self, learner: Learner) -> Matrix:
        return self.projection(learner)(self.space.points)

    def graph(self, learner: Learner) -> Graph:
        graphs = self._graphs if learner.rounds else self.space.label_free_graphs
        if learner not in graphs:
            graphs[learner] = spreading_graph(self.embedding(learner), self.space.degree)
        return graphs[learner]
