"""A small network as an expert, for rules that reach further along the edges than the trees see."""

import numpy as np

from jointgraph.arrays import UNLABELED, Graph, Labels, Matrix
from jointgraph.classifiers.label_network import label_network
from jointgraph.methods.candidate import Candidate
from jointgraph.methods.given.nodes import Nodes
from jointgraph.methods.memo import Memo

# These two were chosen on validation labels of the twelve graphs of studies/graphs.yaml.
MIN_LABELS, TREES_SHARE = 300, 0.6
MAX_NODES, MAX_EDGES = 50_000, 1_000_000
"""These bound the time, since every epoch reads the whole graph."""


def network(X: Matrix, y: Labels, graph: Graph | None, memo: Memo, seed: int) -> Candidate:
    """Of many columns it reads only the main direction and the degree, or it would overfit."""
    nodes = Nodes.of(X, graph, memo)
    traits = nodes.traits if nodes.is_narrow else nodes.traits[:, [0, -1]]
    return Candidate(None, scores=label_network(nodes.A, traits, y, seed))


def can_pay(graph: Graph, y: Labels, trees_share: float) -> bool:
    """Where the trees on the neighbours lead, edges matter in a way that smoothing misses."""
    is_small = len(y) <= MAX_NODES and graph.nnz <= 2 * MAX_EDGES
    return is_small and trees_share >= TREES_SHARE and bool(np.sum(y != UNLABELED) >= MIN_LABELS)
