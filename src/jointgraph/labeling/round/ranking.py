"""Which labels look wrong, and which rows are most worth labeling next."""

import heapq
import warnings
from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import euclidean_distances

from jointgraph.arrays import Graph, Indices, Labels, Mask, Matrix, Tags, Vector, unit_rows
from jointgraph.classifiers.adjacency import normalised
from jointgraph.classifiers.shifted_cg import solve_shifted
from jointgraph.graphs.search.neighbors import nearest
from jointgraph.joint.plus import JointPlus

SUSPECT_ODDS = 10
SUSPECT_CONFIDENCE = 0.7
WELL_KNOWN = 20
"""A tag with fewer labels is often missed, which says nothing against those labels."""
TRADE_OFF = 0.9
"""Of the spreading that draws each group together. A usual value, not tuned."""
MAX_CANDIDATES, MAX_PICKS = 4_000, 1_000
ROWS_PER_GROUP = 15


def looks_wrong(probabilities: Matrix, given: Labels) -> Mask:
    """Return the held-out rows for which the model is confident of another class."""
    top, for_given = probabilities.max(axis=1), probabilities[np.arange(len(given)), given]
    return (top > SUSPECT_ODDS * for_given) & (top > SUSPECT_CONFIDENCE)


def tags_look_wrong(probabilities: Matrix, given: Tags) -> Mask:
    """Most tags are unlikely in most rows, so a given one must be less likely than its rate."""
    is_missing = (given == 0) & (probabilities > SUSPECT_ODDS * (1 - probabilities))
    is_spare = (given == 1) & (SUSPECT_ODDS * probabilities < np.mean(given == 1, axis=0))
    is_spare &= np.sum(given == 1, axis=0) >= WELL_KNOWN
    return (is_missing | is_spare).any(axis=1)


def doubt_of(probabilities: Matrix) -> Vector:
    """Return 1 less the lead of each row's likeliest class over the next."""
    second, first = np.partition(probabilities, -2, axis=1)[:, -2:].T
    return 1 - (first - second)


@dataclass(frozen=True)
class LandmarkGraph:
    """What the landmarks show without labels."""

    rows: Indices
    positions: Matrix
    """joint-plus's smooth directions, spread over their graph, which draws each group together."""
    graph: Graph

    @classmethod
    def of(cls, points: Matrix, rows: Indices) -> Self:
        plus = JointPlus(points)
        (spread,), _ = solve_shifted(normalised(plus.graph), plus.embedding, [TRADE_OFF], 1e-3)
        positions = unit_rows(spread) if plus.unit_length else spread
        return cls(rows, positions.astype(np.float32), plus.graph)

    def groups(self, most: int) -> tuple[Labels, list[Indices]]:
        """Return each landmark's group, and each group's rows, the most typical first."""
        count = min(most, 1 + len(self.rows) // ROWS_PER_GROUP)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            distances = KMeans(count, n_init=3, random_state=0).fit_transform(self.positions)
        found, sizes = np.unique(distances.argmin(axis=1), return_counts=True)
        distances = distances[:, found[np.argsort(-sizes, kind="stable")]]
        group, central = distances.argmin(axis=1), np.argsort(distances.min(axis=1), kind="stable")
        return group, [self.rows[central[group[central] == each]] for each in range(len(found))]


def labeling_order(
    landmark_graph: LandmarkGraph,
    doubt: Vector,
    labeled: Mask,
    last: Mask,
    order: Indices,
    seed: int,
) -> Indices:
    """Return the unlabeled rows: the picks of `covering`, the others by doubt, then the `last`."""
    rng, doubt = np.random.default_rng(seed), doubt.astype(np.float32)  # so that copies tie
    rows, positions = landmark_graph.rows, landmark_graph.positions
    # A sample in proportion to doubt, by Efraimidis and Spirakis's keys.
    keys = rng.exponential(size=len(rows)) / (doubt[rows] + 1e-12)
    shuffled = np.argsort(keys)
    candidates = np.sort(shuffled[~(labeled | last)[rows[shuffled]]][:MAX_CANDIDATES])
    picks = covering(positions[candidates], doubt[rows[candidates]], positions[labeled[rows]])
    first = rows[candidates[picks]]
    rest = rng.permutation(order[~labeled[order] & ~np.isin(order, first)])
    return np.r_[first, rest[np.lexsort((-doubt[rest], last[rest]))]]


def covering(points: Matrix, weights: Vector, chosen: Matrix) -> Indices:
    """Pick points one by one, to cut the most from Σ weight × distance to the nearest chosen one.

    This is greedy k-medoids, so the first picks are good however many of them get a label.
    """
    if not len(points):
        return np.empty(0, dtype=int)
    distances, weights = euclidean_distances(points), weights.astype(points.dtype)
    left = np.full(len(points), distances.max())
    if len(chosen):
        left = np.sqrt(nearest(chosen, 1, queries=points)[1][:, 0]).astype(points.dtype)

    def entry(point: int) -> tuple[float, int]:
        return -float(np.maximum(left - distances[point], 0) @ weights), point

    heap = sorted(map(entry, range(len(points))))
    picks: list[int] = []
    while heap and len(picks) < MAX_PICKS:
        fresh = entry(heapq.heappop(heap)[1])
        # Gains only fall, so a point whose fresh gain still leads is the best one.
        if heap and fresh > heap[0]:
            heapq.heappush(heap, fresh)
        else:
            picks.append(fresh[1])
            np.minimum(left, distances[fresh[1]], out=left)
    return np.array(picks)
