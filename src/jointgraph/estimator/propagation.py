"""How labels are propagated: a `Propagator` turns a graph and labels into probabilities."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from jointgraph.arrays import Graph, Matrix
from jointgraph.classifiers.adjacency import normalised
from jointgraph.classifiers.spreading import Spread, spread

TOLERANCE = 1e-7


class Propagator(Protocol):
    @property
    def trade_offs(self) -> Sequence[float]:
        """The values of its one setting for cross-validation to try, the default first."""

    def __call__(self, graph: Graph, Y: Matrix, trade_offs: Sequence[float]) -> list[Spread]:
        """Return a result for each trade-off. Y is points × classes, counting labels."""


@dataclass(frozen=True)
class LabelSpreading:
    trade_offs: Sequence[float] = (0.95, 0.8, 0.99)

    def __call__(self, graph: Graph, Y: Matrix, trade_offs: Sequence[float]) -> list[Spread]:
        return spread(normalised(graph), Y, trade_offs, TOLERANCE)
