"""A bounded sample of the fitted rows, which every row, fitted or new, is compared with."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from jointgraph.arrays import Graph, Indices, Mask, Matrix, Vector, blocks
from jointgraph.classifiers.adjacency import normalised
from jointgraph.classifiers.shifted_cg import solve_shifted
from jointgraph.graphs.knn import knn_graph
from jointgraph.graphs.search.neighbors import nearest
from jointgraph.stored_keys import stored_as

MAX_LANDMARKS, MAX_VALUES = 20_000, 12_000_000
NEIGHBORS = 15


class NearestLandmarks(NamedTuple):
    neighbors: Indices
    """Rows × k: each row's nearest landmarks."""
    gap: Vector
    """The squared distance to the nearest landmark that is not the row itself."""
    to_label: Vector
    """The squared distance to the nearest labeled landmark, or infinity."""

    def mean(self, values: Matrix) -> Matrix:
        """Average the landmarks' values, landmarks × columns, around each row."""
        parts = blocks(len(self.neighbors), NEIGHBORS * values.shape[1])
        return np.vstack([values[self.neighbors[part]].mean(axis=1) for part in parts])


@stored_as("points", "labeled", "k")
@dataclass(frozen=True)
class Landmarks:
    """Their knn graph is on the features as given: a learned one would hide unlabeled classes."""

    points: Matrix
    labeled: Mask
    k: int

    def around(self, X: Matrix) -> NearestLandmarks:
        queries = X.astype(np.float32)
        neighbors, distances = nearest(self.points, self.k + 1, queries=queries)
        is_landmark = distances[:, 0] <= 1e-6 * distances[:, -1]
        gap = np.where(is_landmark, distances[:, 1], distances[:, 0])
        to_label = nearest(self.points[self.labeled], 1, queries=queries)[1]
        return NearestLandmarks(neighbors, gap, to_label.min(axis=1, initial=np.inf))

    def spread(self, signals: Matrix, trade_off: float) -> Matrix:
        return spread(self._graph, signals, trade_off)

    @cached_property
    def _graph(self) -> Graph:
        return normalised(knn_graph(self.points, self.k))


def spread(S: Graph, signals: Matrix, trade_off: float) -> Matrix:
    """Return (1 − a)(I − aS)⁻¹ signals, where a is the trade-off."""
    (solution,), _ = solve_shifted(S, signals, [trade_off], 1e-4)
    return (1 - trade_off) * np.maximum(solution, 0)


def choose_landmarks(
    X: Matrix, labeled: Mask, usable: Indices, n_classes: int, seed: int
) -> tuple[Landmarks, Indices]:
    """Return the landmarks and their rows. Labeled rows get up to half of the places first."""
    most = min(MAX_LANDMARKS, MAX_VALUES // X.shape[1])
    places = np.random.default_rng(seed).permutation(len(usable))
    first = places[labeled[usable[places]]][: most // 2]
    rows = usable[np.sort(np.r_[first, places[~np.isin(places, first)]][:most])]
    k = np.clip(len(rows) // (4 * max(n_classes, 1)), 1, NEIGHBORS)
    return Landmarks(X[rows].astype(np.float32), labeled[rows], int(k)), rows


def repeats(X: Matrix, labeled: Mask, order: Indices) -> Mask:
    """Mark the copies of a labeled row, or of one that is earlier in `order`."""
    originals: dict[int, int] = {}
    repeated = np.zeros(len(X), dtype=bool)
    for row in order[np.argsort(~labeled[order], kind="stable")].tolist():
        repeated[row] = originals.setdefault(hash(X[row].tobytes()), row) != row
    return repeated
