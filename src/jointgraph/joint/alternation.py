"""Alternating minimisation of f(W, Θ), one round at a time."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from jointgraph.arrays import Graph, Matrix
from jointgraph.checks import check_count, check_not_negative
from jointgraph.graphs.distances import Scaling
from jointgraph.joint.descent import descend
from jointgraph.joint.graph_terms import GraphTerm
from jointgraph.joint.objective import ThetaObjective
from jointgraph.joint.representations import Representation, laplacian_product
from jointgraph.joint.triplets import Triplets


@dataclass(frozen=True)
class Round:
    """Θ and W after one Θ step and one W step, and the objective's terms there."""

    number: int
    theta: Matrix
    embedding: Matrix = field(repr=False)
    graph: Graph = field(repr=False)
    f1: float = np.nan
    f2: float = np.nan
    f3: float = np.nan


class Alternation(ABC):
    @abstractmethod
    def theta_step(self, theta: Matrix, graph: Graph | None = None) -> Matrix:
        """Improve Θ for a fixed W. With no graph, W = 0 and neither α nor f2 matters."""

    @abstractmethod
    def graph_step(self, theta: Matrix, number: int) -> Round:
        """Complete a round with the best W for this Θ."""

    def first_round(self, start: Matrix) -> Round:
        """Start from W = 0, so that the first representation depends on the labels alone."""
        return self.graph_step(self.theta_step(start), number=1)

    def alternate(self, current: Round, rounds: int = 10) -> Iterator[Round]:
        """Yield `current`, then each later round as it is asked for, up to number `rounds`."""
        check_count("rounds", rounds, least=1)
        yield current
        for number in range(current.number + 1, rounds + 1):
            current = self.graph_step(self.theta_step(current.theta, current.graph), number)
            yield current


@dataclass(frozen=True)
class JointProblem(Alternation):
    """Minimise f1(Θ) + α [f2(W) + f3(W, Θ)], equation (2)."""

    representation: Representation
    triplets: Triplets
    graph_term: GraphTerm
    alpha: float
    margin: float
    steps: int
    scaling: Scaling = "mean"

    def __post_init__(self) -> None:
        check_not_negative("alpha", self.alpha)
        check_not_negative("margin", self.margin)
        check_count("steps", self.steps, least=0)

    def objective(self, graph: Graph | None) -> ThetaObjective:
        return ThetaObjective(
            self.representation,
            self.triplets,
            margin=self.margin,
            graph=graph,
            alpha=self.alpha,
            scaling=self.scaling,
        )

    def theta_step(self, theta: Matrix, graph: Graph | None = None) -> Matrix:
        return descend(self.objective(graph if self.alpha else None), theta, self.steps)

    def graph_step(self, theta: Matrix, number: int) -> Round:
        embedding = self.representation.embed(theta, self.representation.features)
        graph, f2 = self.graph_term.minimise(embedding, self.scaling)
        objective = self.objective(None)
        (f1, _), (scale, _) = objective.f1(theta), objective.normaliser(theta)
        # On the k columns of the embedding: XᵀLX would take all d.
        f3 = 2 * float(np.vdot(embedding, laplacian_product(graph, embedding))) / scale
        return Round(number, theta, embedding, graph, f1, f2, f3)
