"""The ways to propagate labels. Each is a `Propagator`."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, Protocol

import numpy as np
from scipy.sparse.csgraph import connected_components

from jointgraph.arrays import Graph, Matrix
from jointgraph.classifiers.adjacency import normalised
from jointgraph.classifiers.poisson import poisson_scores
from jointgraph.classifiers.spreading import Spread, spread
from jointgraph.estimator.tasks import Space
from jointgraph.joint.pseudo_labels import refined_probabilities

TOLERANCE = 1e-7
SOFTENING = 0.3
"""Self-training is sure of itself. This power makes it about as modest as Label Spreading."""

Variant = dict[str, Any]


@dataclass(frozen=True)
class Scene:
    """Prepared points with their embedding and graph, and the space that Θ was learned in."""

    points: Matrix
    embedding: Matrix
    graph: Graph
    space: Space


class Propagator(Protocol):
    @property
    def variants(self) -> list[Variant]:
        """The settings for cross-validation to try, the default first."""

    def __call__(self, scene: Scene, Y: Matrix, variants: Sequence[Variant]) -> list[Spread]:
        """Return a result for each variant. Y is points × classes, counting labels."""


@dataclass(frozen=True)
class LabelSpreading:
    trade_offs: tuple[float, ...] = (0.95, 0.8, 0.99)

    @property
    def variants(self) -> list[Variant]:
        return [{"classifier": "ls", "trade_off": value} for value in self.trade_offs]

    def __call__(self, scene: Scene, Y: Matrix, variants: Sequence[Variant]) -> list[Spread]:
        trade_offs = [variant["trade_off"] for variant in variants]
        return spread(normalised(scene.graph), Y, trade_offs, TOLERANCE)


@dataclass(frozen=True)
class Poisson:
    @property
    def variants(self) -> list[Variant]:
        return [{"classifier": "poisson"}]

    def __call__(self, scene: Scene, Y: Matrix, variants: Sequence[Variant]) -> list[Spread]:
        return [poisson_scores(scene.graph, Y)]


@dataclass(frozen=True)
class SelfTraining:
    """The rounds of joint-plus."""

    rounds: tuple[int, ...] = (5, 1)

    @property
    def variants(self) -> list[Variant]:
        return [{"classifier": "self-training", "classifier_rounds": n} for n in self.rounds]

    def __call__(self, scene: Scene, Y: Matrix, variants: Sequence[Variant]) -> list[Spread]:
        wanted = [variant["classifier_rounds"] for variant in variants]
        view = scene.space.centred(scene.space.plus.whitening)(scene.points)
        view -= view.mean(axis=0)
        rounds = refined_probabilities(view, scene.embedding, normalised(scene.graph), Y)
        kept = {n: P for n, P in enumerate(islice(rounds, max(wanted)), start=1) if n in wanted}
        _, component = connected_components(scene.graph, directed=False)
        unreached = ~np.isin(component, component[Y.any(axis=1)])
        prior = Y.sum(axis=0) / Y.sum()
        for P in kept.values():
            P **= SOFTENING
            P *= prior ** (1 - SOFTENING)
            P /= P.sum(axis=1, keepdims=True)
            P[unreached] = prior
        return [Spread(kept[n], unreached) for n in wanted]
