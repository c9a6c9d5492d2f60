"""The graph that comes with a data set."""

from jointgraph.arrays import Graph
from jointgraph.errors import InputError


def given_graph(graph: Graph | None) -> Graph:
    if graph is None:
        raise InputError(
            "This method needs a given graph: `graph` or `links` among the files of every data set "
            "in a study, or fit(X, y, graph=...)."
        )
    return graph
