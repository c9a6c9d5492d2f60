"""The graph that comes with a data set."""

from jointgraph.arrays import Graph
from jointgraph.errors import InputError


def given_graph(graph: Graph | None) -> Graph:
    if graph is None:
        raise InputError("The method `given` needs a `graph` among the files of every data set.")
    return graph
