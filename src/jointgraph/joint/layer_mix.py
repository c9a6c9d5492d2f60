"""The paper's second representation: a weighted sum of an encoder's K layers."""

import numpy as np

from jointgraph.arrays import Graph, Labels, Matrix, Vector
from jointgraph.errors import InputError
from jointgraph.joint.descent import descend
from jointgraph.joint.objective import ThetaObjective
from jointgraph.joint.projection import Projection
from jointgraph.joint.representations import laplacian_product
from jointgraph.joint.triplets import Triplets, nearest_triplets


class LayerMix:
    """φ_Θ(x) = Θx, with x of shape K × d and Θ of shape 1 × K.

    Each layer is centred and scaled to a total variance of 1, so that weights can be compared.
    """

    def __init__(self, layers: Matrix) -> None:
        if layers.ndim != 3 or layers.shape[1] < 2:
            raise InputError(
                f"A layer mix needs n × K × d features with two layers or more, but these have the "
                f"shape {layers.shape}. Use a featuriser that keeps its layers, such as minilm."
            )
        dtype = np.float32 if layers.dtype == np.float32 else np.float64
        self.mean = layers.mean(axis=0, dtype=np.float64).astype(dtype)
        self.features: Matrix = layers - self.mean
        varies = (layers != layers[0]).any(axis=(0, 2))
        if not varies.any():
            raise InputError("All points are identical, so there is no representation to learn.")
        products = _layer_products(self.features, self.features) / (len(layers) - 1)
        self.scale: Vector = np.zeros(len(products), dtype)
        self.scale[varies] = products.diagonal()[varies] ** -0.5
        self.features *= self.scale[:, None]
        self.covariance: Matrix = products * np.outer(self.scale, self.scale)

    def embed(self, theta: Matrix, features: Matrix) -> Matrix:
        return (theta @ features)[:, 0]

    def pull_back(self, gradient: Matrix, features: Matrix) -> Matrix:
        return _layer_products(gradient[:, None], features)

    def roughness(self, graph: Graph) -> Matrix:
        flat = self.features.reshape(len(self.features), -1)
        rough = laplacian_product(graph, flat).reshape(self.features.shape)
        return _layer_products(self.features, rough)

    def equal_weights(self) -> Matrix:
        varies = (self.scale > 0).astype(self.scale.dtype)
        return varies[None] / varies.sum()

    def projection(self, theta: Matrix) -> Projection:
        """Return φ_Θ as a map of rows that hold their K layers side by side."""
        mixing = np.kron(theta * self.scale, np.eye(self.mean.shape[1], dtype=theta.dtype))
        return Projection.about(self.mean.ravel(), mixing)


def learn_weights(mix: LayerMix, y: Labels, margin: float, steps: int) -> Matrix:
    """Descend the triplet loss from equal weights, which are the answer if there is no triplet."""
    start = mix.equal_weights()
    triplets = Triplets.from_rows(nearest_triplets(mix.embed(start, mix.features), y))
    return descend(ThetaObjective(mix, triplets, margin=margin), start, steps)


def _layer_products(left: Matrix, right: Matrix) -> Matrix:
    """Return Σ_i left_i right_iᵀ: the inner product of each pair of layers."""
    return (left @ right.transpose(0, 2, 1)).sum(axis=0, dtype=np.float64).astype(left.dtype)
