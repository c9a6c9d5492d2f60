"""Representations of a row that need no label: its own features, and those around it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from scipy import sparse

from jointgraph.arrays import Graph, Indices, Matrix, unit_rows
from jointgraph.classifiers.adjacency import normalised, regularised
from jointgraph.features.preparation import Preparation, Reduction, preparations
from jointgraph.features.principal import randomized_svd
from jointgraph.graphs.duplicates import Merged
from jointgraph.graphs.product import product
from jointgraph.graphs.search.neighbors import nearest
from jointgraph.joint.plus import NARROW
from jointgraph.joint.projection import Projection
from jointgraph.joint.pseudo_labels import smoothed
from jointgraph.joint.representations import Linear
from jointgraph.joint.spreading_graph import spreading_graph
from jointgraph.methods.given.nodes import varies
from jointgraph.methods.inputs import DEGREE
from jointgraph.stored_keys import pack_fields, unpack_fields

OWN, SIMILAR = "linear model of the input", "linear model of similar rows"
POSITION, LINKED = "position among the links", "smoothed over the links"
DIMENSIONS, NEIGHBORS = 128, 10
TRADE_OFF, LINK_TRADE_OFF = 0.9, 0.7
"""Of the smoothing over the learned graph, and over a given one. Tuned."""


@dataclass(frozen=True)
class Views:
    """A view of the surroundings is the sum of a basis over a row's links, at length 1."""

    preparation: Preparation | None
    """None without features, like the next."""
    principal: Projection | None
    bases: dict[str, Matrix]
    points: Matrix | None = None
    """Without a given graph, a row links to the nearest of these."""

    @classmethod
    def fit(cls, X: Any, links: Graph | None, sample: Indices, seed: int) -> Self:
        preparation, principal, main = None, None, None
        if varies(X):
            preparation = preparations(X, np.random.RandomState(seed), layered=False)[0]
            linear = Linear(preparation(X[sample]).astype(float))
            directions = linear.principal_directions(X.shape[1])
            directions /= np.sqrt(np.trace(linear.covariance))
            principal = Projection.about(linear.mean, directions, len(directions) > NARROW)
            main = principal(preparation(X[sample] if links is None else X))[:, :DIMENSIONS]
        if links is None:
            assert main is not None
            points = Merged.of(main).points
            basis = _smoothed(spreading_graph(points, DEGREE), points, TRADE_OFF)
            return cls(preparation, principal, {SIMILAR: basis}, points)
        degrees, width = links.sum(axis=1), min(DIMENSIONS, links.shape[0])
        vectors = randomized_svd(regularised(links), width, n_iter=5, random_state=seed)[0]
        position = (vectors / np.sqrt(degrees + degrees.mean())[:, None]).astype(np.float32)
        main = unit_rows(product(links, position)) if main is None else main
        bases = {POSITION: position, LINKED: _smoothed(links, main, LINK_TRADE_OFF)}
        return cls(preparation, principal, bases)

    def __call__(self, X: Any, links: Graph | None) -> dict[str, Matrix]:
        """`links` go from these rows to the fitted ones."""
        views = {OWN: self.own(X)} if self.principal else {}
        if self.points is not None:
            near = nearest(self.points, NEIGHBORS, queries=views[OWN][:, :DIMENSIONS])[0]
            entries = np.ones(near.size), near.ravel(), np.arange(0, near.size + 1, near.shape[1])
            links = sparse.csr_array(entries, (len(near), len(self.points)))
        elif links is None:
            links = sparse.csr_array((X.shape[0], len(self.bases[LINKED])))
        links = (links / (links.data.max(initial=0) or 1)).astype(np.float32)
        return views | {name: unit_rows(product(links, b)) for name, b in self.bases.items()}

    def own(self, X: Any) -> Matrix:
        assert self.principal and self.preparation
        return self.principal(self.preparation(X))

    def reordered(self, nodes: Indices) -> Self:
        """Return the same views, for links to the fitted nodes in this order."""
        return replace(self, bases={name: basis[nodes] for name, basis in self.bases.items()})

    def to_arrays(self) -> dict[str, Any]:
        arrays = pack_fields("principal", self.principal)
        arrays |= {f"basis/{n}": basis for n, basis in enumerate(self.bases.values())}
        if self.preparation:
            arrays |= {"centre": self.preparation.centre, "scale": self.preparation.scale}
            arrays |= pack_fields("reduction", self.preparation.reduction)
        return arrays | ({} if self.points is None else {"points": self.points})

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any]) -> Self:
        principal = unpack_fields("principal", arrays, Projection)
        reduction = unpack_fields("reduction", arrays, Reduction)
        names = [SIMILAR] if "points" in arrays else [POSITION, LINKED]
        return cls(
            principal and Preparation(reduction, arrays["centre"], arrays["scale"]),
            principal,
            {name: arrays[f"basis/{n}"] for n, name in enumerate(names)},
            arrays.get("points"),
        )


def _smoothed(graph: Graph, points: Matrix, trade_off: float) -> Matrix:
    return unit_rows(smoothed(normalised(graph).astype(np.float32), points, trade_off))
