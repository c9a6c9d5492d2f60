"""Solve the log-degree problem on a few candidate pairs, and widen them until none is missing."""

import math
from typing import NamedTuple

import numpy as np

from jointgraph.arrays import Graph, Indices, Matrix, Vector
from jointgraph.errors import InputError
from jointgraph.graphs.distances import Points
from jointgraph.graphs.search.neighbors import nearest, nearest_among
from jointgraph.graphs.solver import dual, guesses
from jointgraph.graphs.solver.candidates import Candidates, OverBudget, edge_budget
from jointgraph.graphs.solver.pairs import Pairs

_ROUGH = 0.03
_STIFF = 200
_SPARSEST = 1e4  # past this stiffness, a smaller β removes hardly any edges
_MAX_STIFFNESS = 1e12  # past this, float64 loses the weights of the most remote points
_HOPELESS = 1e16  # past this, it loses those of ordinary points
_MIN_NEIGHBORS = 10
_SCALE_NEIGHBOR = 7
_MAX_BETA_TRIALS = 30
_MAX_BARRIER_PAIRS = 8_000_000


class Accuracy(NamedTuple):
    optimality: float
    """The largest |λi di − 1|."""
    degree: float
    """The relative miss of a wanted mean degree at which β is kept."""


FINE = Accuracy(1e-10, 0.01)
COARSE = Accuracy(1e-3, 0.15)


class Solver:
    """The state of one solve: β, the multipliers and the candidates."""

    def __init__(
        self,
        points: Points,
        beta: float | None,
        degree: float | None,
        local_scaling: bool,
        exact: bool,
        accuracy: Accuracy,
        pool: Indices | None = None,
    ) -> None:
        n = points.shape[0]
        self.exact = exact
        self.accuracy = accuracy
        self.degree = None if degree is None else min(degree, n - 1)
        self.expected_degree = self.degree or 10.0
        if beta is not None and not local_scaling:
            degrees = guesses.probe_degrees(points, beta, by_content=not exact)
            self.expected_degree = float(degrees.mean())
        if n * self.expected_degree / 2 > (1 if degree else 1.5) * edge_budget(n):
            raise OverBudget
        # Many edges are found faster by a scan with guessed multipliers than by sorting neighbours.
        self.by_landmarks = exact and beta is not None and self.expected_degree > 40
        k = 0 if self.by_landmarks else int((1.2 if exact and beta else 2) * self.expected_degree)
        k = min(max(k, _MIN_NEIGHBORS), edge_budget(n) // n)
        self.neighbors, self.distances = (
            nearest(points, k, exact=exact, rough=accuracy is COARSE)
            if pool is None
            else nearest_among(points, k, pool)
        )
        distances = self.distances
        scales: Vector = np.ones(n)
        levels = distances[:, -1].copy()
        if local_scaling:
            scales, levels = _local_scales(distances), np.zeros(n)
            distances = distances / (scales[:, None] * scales[self.neighbors])
        pairs = Pairs.of_neighbors(self.neighbors, distances)
        quota = max(64, int(6 * self.expected_degree))
        self.candidates = Candidates(points, scales, pairs, levels, quota)
        distances = np.sort(distances, axis=1)
        self.least_beta = max(float(distances[:, 0].max()) ** 2 / _MAX_STIFFNESS, 1e-30)
        self.beta = float(
            beta or max(guesses.beta_for_degree(distances, self.expected_degree), self.least_beta)
        )
        if self.degree is not None and exact and not local_scaling:
            self._make_room_for_ties(points, distances, self.degree)
        self.multipliers = guesses.one_node_multipliers(distances, self.beta)
        if self._stiffness() > _HOPELESS:
            enough = self.beta * self._stiffness() / _MAX_STIFFNESS
            raise InputError(
                f"beta={self.beta:g} is too small for these distances: the weights would be lost "
                f"in rounding. Use at least {enough:.0e}, which gives the sparsest graph there is."
            )

    def _make_room_for_ties(self, points: Points, distances: Matrix, wanted: float) -> None:
        """Keep β from chasing a degree that equal or nearly equal rows alone exceed.

        They are all joined at any β, so it is chosen for the other rows.
        """
        sparsest = float(np.quantile(distances[:, 0], 0.9)) ** 2 / (100 * _SPARSEST)
        beta = min(self.beta, max(sparsest, self.least_beta))
        tied = guesses.one_node_multipliers(distances, beta) > 2 * distances[:, -1]
        if np.count_nonzero(tied) < 2:
            return
        degrees = guesses.probe_degrees(points[np.flatnonzero(tied)], beta, by_content=True)
        forced = degrees.mean() * np.mean(tied)
        if forced * len(tied) / 2 > edge_budget(len(tied)):
            raise OverBudget
        if forced > wanted:
            self.degree = None
            self.candidates.quota += int(1.2 * degrees.max())
            if not tied.all():
                self.beta = max(guesses.beta_for_degree(distances[~tied], wanted), self.beta)

    def run(self) -> Graph:
        """Return the upper triangle of the optimal weights."""
        self._explore()
        while True:
            pairs, weights = self._newton(self.accuracy.optimality)
            if self._widen() == 0:
                break
            del pairs, weights
        edges = np.flatnonzero(weights > 0)
        return pairs.take(edges).upper(weights[edges])

    def _explore(self) -> None:
        """Alternate rough solutions and scans, until few points miss an edge."""
        if self.by_landmarks:
            points = self.candidates.points
            self.multipliers = guesses.landmark_multipliers(points, self.beta, self.expected_degree)
            self._widen()
        while True:
            if self.degree is not None:
                self._match_degree(self.degree)
            elif self._stiffness() > _STIFF:
                self._follow_barrier(1e-3)
            else:
                self._newton(_ROUGH)
            if self._widen() < 0.1:
                break
        if self._stiffness() > _STIFF:
            self._follow_barrier(1e-3 / self._stiffness())

    def _widen(self) -> float:
        return self.candidates.widen(self.multipliers) if self.exact else 0

    def _newton(self, tolerance: float) -> tuple[Pairs, Vector]:
        pairs = self.candidates.pairs
        self.multipliers, weights = dual.newton(pairs, self.beta, self.multipliers, tolerance)
        return pairs, weights

    def _follow_barrier(self, final: float) -> None:
        pairs = self.candidates.pairs
        if len(pairs) <= _MAX_BARRIER_PAIRS:
            self.multipliers = dual.follow_barrier(pairs, self.beta, self.multipliers, final)

    def _stiffness(self) -> float:
        """Return λ²/β of the sparser points. Their edges' slacks sum to 4 λ over this number."""
        return float(np.quantile(self.multipliers, 0.9)) ** 2 / self.beta

    def _match_degree(self, wanted: float) -> None:
        """Move β, by secant steps on logarithms, until the mean degree is the wanted one."""
        slope, low, high = 0.5, 0.0, math.inf
        before = None
        for _ in range(_MAX_BETA_TRIALS):
            if (stiffness := self._stiffness()) > _STIFF:
                self._follow_barrier(1e-5 if stiffness < 100 * _SPARSEST else 1e-3 / stiffness)
            pairs, weights = self._newton(_ROUGH)
            edges = np.count_nonzero(weights)
            miss = math.log(2 * edges / pairs.n_points / wanted)
            if miss > 0:
                high = self.beta
            else:
                low = self.beta
            if before is not None:
                slope = np.clip((miss - before[1]) / math.log(self.beta / before[0]), 0.02, 1)
            sparsest = self._stiffness() > (_SPARSEST if slope <= 0.02 else 100 * _SPARSEST)
            stuck = (sparsest or self.beta <= self.least_beta) if miss > 0 else edges == len(pairs)
            if abs(miss) <= self.accuracy.degree or stuck or high < 1.001 * low:
                return
            before = self.beta, miss
            beta = max(self.beta * math.exp(np.clip(-miss / slope, -3, 3)), self.least_beta)
            self.beta = beta if low < beta < high else math.sqrt(low * high)


def _local_scales(distances: Matrix) -> Vector:
    """Return each point's distance to its 7th neighbour, or the median one where that is 0."""
    scales = np.sqrt(distances[:, :_SCALE_NEIGHBOR][:, -1])
    apart = scales > 1e-9
    return np.where(apart, scales, np.median(scales[apart]) if apart.any() else 1.0)
