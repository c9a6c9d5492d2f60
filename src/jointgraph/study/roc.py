"""The area under the ROC curve, of class scores and of edge scores."""

import numpy as np
from scipy import sparse

from jointgraph.arrays import UNLABELED, Graph, Labels, Mask, Matrix, Vector


def roc_auc(scores: Vector, positive: Mask) -> float | None:
    """Return how often a positive outscores a negative, with a tie as half. None without both."""
    if positive.all() or not positive.any():
        return None
    negatives = np.sort(scores[~positive])
    below, up_to = (negatives.searchsorted(scores[positive], side) for side in ("left", "right"))
    return float(np.mean(below + up_to) / (2 * len(negatives)))


def margins(scores: Matrix) -> Vector | None:
    """Return how far the second of two classes leads, rounded so that no solver breaks a tie."""
    if scores.shape[1] != 2:
        return None
    lead = scores[:, 1].astype(float) - scores[:, 0]
    return np.round(lead / (np.abs(lead).max() or 1), 7).astype(np.float32)


def class_auc(margins: Vector | None, labels: Labels) -> float | None:
    rows = labels != UNLABELED
    return None if margins is None else roc_auc(margins[rows], labels[rows] == 1)


def at_edges(values: Graph, graph: Graph) -> Vector:
    """Return the entries of `values` at the graph's edges, each once, in the graph's order."""
    edges = sparse.triu(graph, k=1).nonzero()
    return sparse.csr_array(values)[edges] if len(edges[0]) else np.zeros(0)
