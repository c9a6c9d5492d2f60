"""The terms of f(W, Θ) = f1(Θ) + α [f2(W) + f3(W, Θ)] that depend on Θ, with their gradients."""

import numpy as np

from jointgraph.arrays import Graph, Matrix
from jointgraph.graphs.distances import Scaling
from jointgraph.joint.representations import Representation
from jointgraph.joint.triplets import Triplets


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

    def __call__(self, theta: Matrix) -> tuple[float, Matrix]:
        value, gradient = self.f1(theta)
        if self._roughness is None:
            return value, gradient
        smoothness, smoothness_gradient = self.f3(theta)
        return value + self.alpha * smoothness, gradient + self.alpha * smoothness_gradient

    def normaliser(self, theta: Matrix) -> tuple[float, Matrix]:
        """Return what divides squared distances to give Z: their mean over pairs, or their sum."""
        value, gradient = _twice_trace(theta, self.representation.covariance)
        return self._pairs * value, self._pairs * gradient

    def f1(self, theta: Matrix) -> tuple[float, Matrix]:
        """Return the triplet loss Σ max(0, Z_ij − Z_ik + margin), equation (3)."""
        triplets = self.triplets
        scale, scale_gradient = self.normaliser(theta)
        differences = triplets.incidence @ self.representation.embed(theta, self._labeled)
        z = np.einsum("pk,pk->p", differences, differences) / scale
        gaps = z[triplets.near] - z[triplets.far]
        violated = gaps + self.margin > 0
        pull = np.bincount(triplets.near[violated], minlength=len(z))
        push = np.bincount(triplets.far[violated], minlength=len(z))
        differences *= (2 * (pull - push)).astype(differences.dtype)[:, None]
        gradient = self.representation.pull_back(triplets.incidence.T @ differences, self._labeled)
        gap = float(gaps[violated].sum())
        return gap + self.margin * int(violated.sum()), (gradient - gap * scale_gradient) / scale

    def f3(self, theta: Matrix) -> tuple[float, Matrix]:
        """Return the joint term Σ_ij W_ij Z_ij, equation (6)."""
        if self._roughness is None:
            return 0.0, np.zeros_like(theta)
        scale, scale_gradient = self.normaliser(theta)
        total, gradient = _twice_trace(theta, self._roughness)
        return total / scale, (gradient - total / scale * scale_gradient) / scale


def _twice_trace(theta: Matrix, form: Matrix) -> tuple[float, Matrix]:
    """Return 2 tr(Θ Q Θᵀ) and its gradient, for a symmetric Q."""
    product = theta @ form
    return 2 * float(np.vdot(product, theta)), 4 * product
