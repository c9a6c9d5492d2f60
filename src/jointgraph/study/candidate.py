"""What a method hands to the classifiers."""

from dataclasses import dataclass, field

from jointgraph.arrays import Graph, Matrix


@dataclass(frozen=True)
class Candidate:
    """A method returns one of these or a bare graph, or yields one of these for each round."""

    graph: Graph | None
    embedding: Matrix | None = None
    """Replaces the input features for the classifiers."""
    scores: Matrix | None = None
    """The method's own n × classes scores."""
    trace: dict[str, float] = field(default_factory=dict)
    """Numbers to keep in `rounds.csv`."""
    ignores: tuple[str, ...] = ()
    """Grid parameters that had no effect, so that equal candidates count as one."""


def own_scores(scores: Matrix) -> Matrix:
    """The classifier of a method that scores the points itself."""
    return scores
