"""The graph that joint-plus and the estimator spread labels on."""

from jointgraph.arrays import Graph, Indices, Matrix
from jointgraph.classifiers.adjacency import normalised
from jointgraph.graphs.knn import graph_of_neighbors
from jointgraph.graphs.log_degree import solve

FAINT_NEIGHBORS = 10
FAINT_WEIGHT = 0.01


def spreading_graph(embedding: Matrix, degree: float, pool: Indices | None = None) -> Graph:
    """Return the normalised log-degree graph plus faint edges to each point's nearest neighbours.

    Local scaling keeps a dense cluster from becoming a clique. The faint edges join up the small
    components that the learned graph leaves without a label.
    """
    degree = min(degree, max(1, (len(embedding) - 1) / 2))
    learned = solve(
        embedding, degree=degree, local_scaling=True, exact=False, rough=True, pool=pool
    )
    faint = graph_of_neighbors(learned.neighbors[:, :FAINT_NEIGHBORS])
    return normalised(learned.weights) + FAINT_WEIGHT * faint
