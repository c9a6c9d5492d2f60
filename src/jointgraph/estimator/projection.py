"""From Θ to the graph that labels spread on."""

import numpy as np

from jointgraph.arrays import Graph, Matrix
from jointgraph.classifiers.adjacency import normalised
from jointgraph.estimator.preparation import blocks
from jointgraph.graphs.knn import graph_of_neighbors
from jointgraph.graphs.log_degree import solve

BRIDGE_NEIGHBORS = 10
BRIDGE_WEIGHT = 0.01


def embed(points: Matrix, theta: Matrix) -> Matrix:
    """Return Θx in float32. Summing in float64 makes a row's result independent of its batch."""
    embedding = np.empty((len(points), len(theta)), dtype=np.float32)
    for block in blocks(*points.shape):
        embedding[block] = points[block].astype(np.float64) @ theta.T
    return embedding


def spreading_graph(embedding: Matrix, degree: float) -> Graph:
    """Return the normalised log-degree graph plus faint edges to each point's nearest neighbours.

    Local scaling keeps a dense cluster from becoming a clique. The faint edges join up the small
    components that the learned graph leaves without a label.
    """
    degree = min(degree, max(1, (len(embedding) - 1) / 2))
    learned = solve(embedding, degree=degree, local_scaling=True, exact=False, rough=True)
    bridges = graph_of_neighbors(learned.neighbors[:, :BRIDGE_NEIGHBORS])
    return normalised(learned.weights) + BRIDGE_WEIGHT * bridges
