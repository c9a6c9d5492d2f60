"""Representations φ_Θ. They are linear in Θ, so sums of squared distances are tr(Θ Q Θᵀ)."""

from typing import Protocol

import numpy as np
from scipy import sparse

from jointgraph.arrays import Graph, Matrix
from jointgraph.checks import check_count
from jointgraph.errors import InputError
from jointgraph.features.principal import principal_axes
from jointgraph.graphs.product import product


class Representation(Protocol):
    features: Matrix
    """The centred input, with one point along the first axis."""
    covariance: Matrix
    """C, such that the mean squared distance over pairs is 2 tr(Θ C Θᵀ)."""

    def embed(self, theta: Matrix, features: Matrix) -> Matrix:
        """Return φ_Θ of some rows of `self.features`."""

    def pull_back(self, gradient: Matrix, features: Matrix) -> Matrix:
        """Turn a gradient with respect to `embed(theta, features)` into one with respect to Θ."""

    def roughness(self, graph: Graph) -> Matrix:
        """Return XᵀLX, such that Σ_ij W_ij ‖φ_i − φ_j‖² is 2 tr(Θ XᵀLX Θᵀ)."""


class Linear:
    """φ_Θ(x) = Θx, with Θ of shape k × d. It computes in float32 if X is float32."""

    def __init__(self, X: Matrix) -> None:
        dtype = np.float32 if X.dtype == np.float32 else np.float64
        self.mean = X.mean(axis=0, dtype=np.float64).astype(dtype)
        self.features: Matrix = X - self.mean
        self.covariance: Matrix = self.features.T @ self.features / (len(X) - 1)

    def embed(self, theta: Matrix, features: Matrix) -> Matrix:
        return features @ theta.T

    def pull_back(self, gradient: Matrix, features: Matrix) -> Matrix:
        return gradient.T @ features

    def roughness(self, graph: Graph) -> Matrix:
        return self.features.T @ laplacian_product(graph, self.features)

    def principal_directions(self, k: int) -> Matrix:
        """Return the top k principal directions as rows, with k clipped to the data's rank."""
        check_count("k", k, least=1)
        variances, directions = principal_axes(self.covariance.astype(np.float64), k)
        noise = variances[0] * np.finfo(self.covariance.dtype).eps * np.sqrt(len(directions))
        if not len(top := directions.T[variances > noise]):
            raise InputError("All points are identical, so there is no representation to learn.")
        # LAPACK's choice of sign differs between builds.
        signs = np.sign(top[np.arange(len(top)), np.abs(top).argmax(axis=1)])
        return (signs[:, None] * top).astype(self.features.dtype)


def laplacian_product(graph: Graph, signals: Matrix) -> Matrix:
    """Return (D − W) @ signals."""
    if sparse.issparse(graph):
        return product(sparse.diags_array(graph.sum(axis=1), format="csr") - graph, signals)
    return graph.sum(axis=1, dtype=signals.dtype)[:, None] * signals - product(graph, signals)
