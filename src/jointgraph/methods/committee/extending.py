"""Extend: carry the sample's logits to all rows, over the graph of the leader's representation."""

import logging
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.special import softmax

from jointgraph.arrays import UNLABELED, Graph, Indices, Labels, Mask, Matrix
from jointgraph.classifiers.adjacency import normalised
from jointgraph.classifiers.shifted_cg import solve_shifted
from jointgraph.graphs.duplicates import Merged
from jointgraph.joint.projection import Projection
from jointgraph.joint.spreading_graph import spreading_graph
from jointgraph.methods.candidate import Candidate
from jointgraph.methods.committee.preparing import Sample
from jointgraph.methods.committee.trend import LinearModel
from jointgraph.methods.inputs import Inputs

logger = logging.getLogger(__name__)

TRADE_OFF = 0.8
"""With which the sample's logits spread: the same as for joint-plus's linear map."""
LABEL_PULL = 4.0
"""How far, in logits, a label outside the sample corrects the linear trend at its own point.
That is odds of about 50 to 1, so one label overrules a trend that is merely confident."""


@dataclass(frozen=True)
class Extension:
    """The arrays have an entry for each distinct point of all the rows."""

    merged: Merged
    projection: Projection
    embedding: Matrix
    graph: Graph
    trend: LinearModel
    trend_logits: Matrix
    logits: Matrix
    unreached: Mask


def extend(
    inputs: Inputs, sample: Sample, leader: Candidate, logits: Matrix, trend: LinearModel
) -> Extension:
    merged, y, graph = sample.merged, inputs.y, leader.graph
    projection = leader.projection or Projection.linear(np.eye(merged.points.shape[1]))
    if is_partial := len(sample.rows) < len(y):
        merged, graph = Merged.of(sample.preparation(inputs.X)), None
        logger.debug("learning the graph of all %s points", f"{len(merged.points):,}")
    embedding = projection(merged.points)
    if graph is None:
        graph = spreading_graph(embedding, sample.inputs.degree)
    graph, trend_logits = sparse.csr_array(graph), trend.logits(merged.points)
    if is_partial:
        sampled = merged.point[sample.rows[sample.merged.first_row]]
        missed = logits - trend.logits(sample.merged.points)
        logits = _spread(graph, trend_logits, sampled, missed, merged.labels(y))

    unreached = doubt_unreached(logits, graph, merged.point[y != UNLABELED])
    _follow_copies(logits, merged, y)
    return Extension(merged, projection, embedding, graph, trend, trend_logits, logits, unreached)


def doubt_unreached(logits: Matrix, graph: Graph, labeled: Indices) -> Mask:
    """Mark the points that no label reaches, and lower their confidence. It edits `logits`."""
    _, component = connected_components(graph, directed=False)
    unreached = ~np.isin(component, component[labeled])
    logits[unreached] = np.log(softmax(logits[unreached], axis=1) + 1 / logits.shape[1])
    return unreached


def _spread(graph: Graph, trend: Matrix, sampled: Indices, missed: Matrix, y: Labels) -> Matrix:
    """Return logits for all points: the trend plus what it misses nearby, smoothed."""
    sources = np.zeros((len(trend), trend.shape[1] + 1), np.float32)
    labeled = np.flatnonzero(y != UNLABELED)
    sources[labeled, :-1] = -LABEL_PULL * softmax(trend[labeled], axis=1)
    sources[labeled, y[labeled]] += LABEL_PULL
    sources[sampled, :-1] = missed
    sources[labeled, -1] = sources[sampled, -1] = 1
    S = normalised(graph).astype(np.float32)
    sources[:, :-1], sources[:, -1] = trend + _local_mean(S, sources), 1
    return _local_mean(S, sources).astype(float)


def _local_mean(S: Graph, sources: Matrix) -> Matrix:
    """Spread all columns, and divide by the last, which marks the points that have values."""
    (spread,), _ = solve_shifted(S, sources, [TRADE_OFF], 1e-3)
    return spread[:, :-1] / np.maximum(spread[:, -1:], 1e-3)


def _follow_copies(logits: Matrix, merged: Merged, y: Labels) -> None:
    """Let a row follow the labels of its copies, which outweigh the experts. It edits `logits`."""
    copied = np.unique(labeled := merged.point[y != UNLABELED])
    if len(labeled) <= 2 * len(copied):  # if most are copies, the rows to predict will be too
        copied = np.intersect1d(copied, merged.point[y == UNLABELED])
    if len(copied):
        counts = merged.label_counts(y, logits.shape[1])[copied]
        logits[copied] = np.log(with_copies(softmax(logits[copied], axis=1), counts) + 1e-300)


def with_copies(probabilities: Matrix, counts: Matrix) -> Matrix:
    """`counts` are the labels of each row's copies, by class."""
    return (probabilities + 2 * counts) / (1 + 2 * counts.sum(axis=-1, keepdims=True))


def with_other_copies(probabilities: Matrix, own: Mask, point: Indices) -> Matrix:
    """Let each row follow the labels of the other rows at its `point`. `own` marks its class."""
    place = np.unique(point, return_inverse=True)[1]
    np.add.at(counts := np.zeros(own.shape), place, own)
    return with_copies(probabilities, counts[place] - own)
