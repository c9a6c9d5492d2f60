"""The graph that comes with a data set."""

from jointgraph.arrays import Graph
from jointgraph.errors import InputError
from jointgraph.methods.candidate import Candidate


def given_graph(graph: Graph | None) -> Graph:
    if graph is None:
        raise InputError(
            "This method needs a given graph: `graph` or `links` among the files of every data set "
            "in a study, or fit(X, y, graph=...)."
        )
    return graph


def as_given(graph: Graph | None) -> Candidate:
    """The same for a graph that is known to be sound. A bare one would be checked and copied."""
    return Candidate(given_graph(graph))
