"""What a method hands to the classifiers, and how the estimator calls it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from jointgraph.arrays import Graph, Matrix
from jointgraph.classifiers.forest import Forest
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
    """A method returns one of these or a bare graph, or yields one of these for each round.

    Examples
    --------
    >>> from jointgraph.graphs.knn import knn_graph
    >>> def first_column(X):
    ...     return Candidate(lambda: knn_graph(X[:, :1], 1), embedding=X[:, :1])
    >>> import numpy as np
    >>> first_column(np.array([[0.0, 9], [1, 0], [5, 9]])).graph.toarray()
    array([[0., 1., 0.],
           [1., 0., 1.],
           [0., 1., 0.]])
    """

    graph: Graph = _OnDemand()
    """The n × n weights, or a function that builds them if they are asked for."""
    embedding: Matrix | None = None
    """n × k. It replaces the input features for the classifiers."""
    scores: Any = None
    """The method's own n × classes scores, or `TagScores`."""
    trace: dict[str, float] = field(default_factory=dict)
    """Numbers to keep in `rounds.csv`."""
    ignores: tuple[str, ...] = ()
    """Grid parameters that had no effect, so that equal candidates count as one."""
    projection: Projection | None = None
    """The map from rows of the input to their embedding, which holds Θ."""
    notes: dict[str, Any] = field(default_factory=dict)
    """Entries for the estimator's `settings_`, such as "rounds", if the usual ones are wrong."""
    edge_scores: Graph | None = None
    """From 0 to 1, at each edge of the data set's graph: how far the method believes it."""


@dataclass(frozen=True)
class Expert:
    """A method at fixed settings, as the estimator runs it. Its last round is what counts.

    Examples
    --------
    If the module `mine` has this list, `JointGraphClassifier(method="mine:knn_graph")` weighs both.

    >>> from jointgraph.graphs.knn import knn_graph
    >>> EXPERTS = [Expert("narrow", knn_graph, {"k": 3}), Expert("wide", knn_graph, {"k": 30})]
    """

    name: str
    """Its key in `settings_["weights"]`."""
    method: Callable[..., Any]
    """A function that names some of the fields of `Inputs`."""
    settings: dict[str, Any] = field(default_factory=dict)
    """That function's other arguments."""
    trust: float = 1
    """Its relative weight before any held-out label is seen."""
    trade_off: float = 0.95
    """Of Label Spreading, for a method that has no scores of its own."""
    degree_factor: float = 1
    """Times the estimator's `degree`. A graph without faint edges needs 2 to stay in one piece."""
    notes: dict[str, Any] = field(default_factory=dict)
    """Added to `settings_` when this expert leads."""
    suits: Callable[[Matrix], bool] | None = None
    """Says of the prepared rows whether to ask the expert at all."""


def own_scores(scores: Matrix) -> Matrix:
    """The classifier of a method that scores the points itself."""
    return scores


@dataclass(frozen=True)
class ForestCandidate(Candidate):
    forest: Forest | None = None
    """For `predict`, since no linear model or neighbour can stand in for trees."""
