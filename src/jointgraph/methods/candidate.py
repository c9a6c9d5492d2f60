"""What a method hands to the classifiers."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from jointgraph.arrays import Graph, Matrix
from jointgraph.joint.projection import Projection


class _OnDemand:
    """A field that may be given as a function, which is called when the field is first read."""

    def __get__(self, candidate: Any, owner: type) -> Graph:
        if candidate is not None and callable(candidate._graph):
            vars(candidate)["_graph"] = candidate._graph()
        return None if candidate is None else candidate._graph

    def __set__(self, candidate: Any, graph: Graph | Callable[[], Graph]) -> None:
        vars(candidate)["_graph"] = graph


@dataclass(frozen=True)
class Candidate:
    """A method returns one of these or a bare graph, or yields one of these for each round."""

    graph: Graph = _OnDemand()
    """The weights, or a function that builds them if they are asked for."""
    embedding: Matrix | None = None
    """Replaces the input features for the classifiers."""
    scores: Matrix | None = None
    """The method's own n × classes scores."""
    trace: dict[str, float] = field(default_factory=dict)
    """Numbers to keep in `rounds.csv`."""
    ignores: tuple[str, ...] = ()
    """Grid parameters that had no effect, so that equal candidates count as one."""
    projection: Projection | None = None
    """The map from rows of the input to their embedding, which holds Θ."""


def own_scores(scores: Matrix) -> Matrix:
    """The classifier of a method that scores the points itself."""
    return scores
