"""The terms of f(W, Θ) = f1(Θ) + α [f2(W) + f3(W, Θ)] that depend on Θ, with their gradients."""

import numpy as np

from jointgraph.arrays import Graph, Indices, Matrix
from jointgraph.compiled import compiled
from jointgraph.graphs.distances import Scaling
from jointgraph.joint.representations import Representation
from jointgraph.joint.triplets import Triplets

Term = tuple[float, Matrix]
"""A value and its gradient."""


class ThetaObjective:
    """f1 + α f3 as a function of Θ, for a fixed graph. `graph=None` stands for W = 0."""

    def __init__(
        self,
        representation: Representation,
        triplets: Triplets,
        *,
        margin: float,
        graph: Graph | None = None,
        alpha: float = 0.0,
        scaling: Scaling = "mean",
    ) -> None:
        self.representation = representation
        self.triplets = triplets
        self.margin = margin
        self.alpha = alpha
        n = len(representation.features)
        self._pairs = n * (n - 1) // 2 if scaling == "sum" else 1
        self._labeled = representation.features[triplets.points]
        self._roughness = None if graph is None else representation.roughness(graph)

    def __call__(self, theta: Matrix) -> Term:
        normaliser = self.normaliser(theta)
        value, gradient = self.f1(theta, normaliser)
        if self._roughness is None:
            return value, gradient
        smoothness, smoothness_gradient = self.f3(theta, normaliser)
        return value + self.alpha * smoothness, gradient + self.alpha * smoothness_gradient

    def normaliser(self, theta: Matrix) -> Term:
        """Return what divides squared distances to give Z: their mean over pairs, or their sum."""
        value, gradient = _twice_trace(theta, self.representation.covariance)
        return self._pairs * value, self._pairs * gradient

    def f1(self, theta: Matrix, normaliser: Term | None = None) -> Term:
        """Return the triplet loss Σ max(0, Z_ij − Z_ik + margin), equation (3)."""
        triplets = self.triplets
        scale, scale_gradient = normaliser or self.normaliser(theta)
        embedded = np.ascontiguousarray(self.representation.embed(theta, self._labeled))
        gap, violated, pull = _hinge(
            embedded, triplets.ends, triplets.near, triplets.far, scale * self.margin
        )
        gradient, gap = self.representation.pull_back(pull, self._labeled), gap / scale
        return gap + self.margin * violated, (gradient - gap * scale_gradient) / scale

    def f3(self, theta: Matrix, normaliser: Term) -> Term:
        """Return the joint term Σ_ij W_ij Z_ij, equation (6)."""
        assert self._roughness is not None
        return self.relative(theta, self._roughness, normaliser)

    def relative(self, theta: Matrix, form: Matrix, normaliser: Term | None = None) -> Term:
        """Return the sum of squared distances 2 tr(Θ Q Θᵀ), in the units of Z."""
        scale, scale_gradient = normaliser or self.normaliser(theta)
        total, gradient = _twice_trace(theta, form)
        return total / scale, (gradient - total / scale * scale_gradient) / scale


def _twice_trace(theta: Matrix, form: Matrix) -> Term:
    """Return 2 tr(Θ Q Θᵀ) and its gradient, for a symmetric Q."""
    product = theta @ form
    return 2 * float(np.vdot(product, theta)), 4 * product


@compiled
def _hinge(
    points: Matrix, ends: Indices, near: Indices, far: Indices, margin: float
) -> tuple[float, int, Matrix]:
    """Return Σ (z_near − z_far) over the violated triplets, their count, and the sum's gradient."""
    z, pulls = np.empty(len(ends)), np.zeros(len(ends), points.dtype)
    for pair in range(len(ends)):
        i, j, total = ends[pair, 0], ends[pair, 1], points.dtype.type(0)
        for k in range(points.shape[1]):
            total += (points[i, k] - points[j, k]) ** 2
        z[pair] = total
    gaps, violated = 0.0, 0
    for triplet in range(len(near)):
        gap = z[near[triplet]] - z[far[triplet]]
        if gap + margin > 0:
            gaps, violated = gaps + gap, violated + 1
            pulls[near[triplet]] += 2
            pulls[far[triplet]] -= 2
    gradient = np.zeros_like(points)
    for pair in range(len(ends)):
        i, j, pull = ends[pair, 0], ends[pair, 1], pulls[pair]
        if pull:
            for k in range(points.shape[1]):
                gradient[i, k] += pull * (points[i, k] - points[j, k])
            for k in range(points.shape[1]):
                gradient[j, k] -= pull * (points[i, k] - points[j, k])
    return gaps, violated, gradient
