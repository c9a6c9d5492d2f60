"""One whole fit: choose the settings on a bounded sample, then build the full graph once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from jointgraph.arrays import UNLABELED, Graph, Indices, Labels, Mask, Matrix
from jointgraph.errors import InputError
from jointgraph.estimator.blend import Blend
from jointgraph.estimator.duplicates import Merged
from jointgraph.estimator.graph import embed, spreading_graph
from jointgraph.estimator.held_out import HeldOut
from jointgraph.estimator.learning import KeepInput, Learner, Space, Task
from jointgraph.estimator.linear import DEFAULT_STRENGTH, linear_models
from jointgraph.estimator.prediction import Predictor
from jointgraph.estimator.preparation import Preparation, preparations
from jointgraph.estimator.propagation import Propagator
from jointgraph.estimator.sampling import labeled_sample, working_sample
from jointgraph.estimator.selection import FOLDS, CrossValidation
from jointgraph.estimator.splitter import deal

MIN_LABELS = 10
"""Cross-validation needs this many labels in classes that have two or more."""
MAX_LINEAR_LABELS = 50_000


@dataclass(frozen=True)
class Choice:
    preparation: Preparation
    learner: Learner
    trade_off: float
    strength: float
    blend: Blend
    held_out: HeldOut | None


@dataclass(frozen=True)
class Fit:
    """What a fit leaves. The arrays have an entry for each row of X."""

    predictor: Predictor
    graph: Graph
    embedding: Matrix
    probabilities: Matrix
    unreached: Mask
    held_out: HeldOut | None
    settings: dict[str, Any]


@dataclass(frozen=True)
class Fitter:
    learners: Sequence[Learner]
    propagator: Propagator
    degree: float
    blend: Blend
    rng: np.random.RandomState
    announce: Callable[[str], None]

    def __call__(self, X: Any, y: Labels) -> Fit:
        n_classes = len(self.blend.prior)
        sample = working_sample(y, self.rng)
        choice = self._choose(X, y, sample)

        self.announce(f"learning the representation with {choice.learner}")
        merged = Merged.of(choice.preparation(X))
        _require_variety(merged.points)
        Y = merged.label_counts(y, n_classes)
        sampled = np.unique(merged.point[sample])
        theta = choice.learner(Task(Space(merged.points[sampled], self.degree), Y[sampled]))
        embedding = embed(merged.points, theta)
        rows = labeled_sample(y, MAX_LINEAR_LABELS, self.rng)
        (linear,) = linear_models(
            merged.points[merged.point[rows]], y[rows], n_classes, [choice.strength]
        )

        self.announce(f"learning the graph of {len(embedding):,} points")
        graph = spreading_graph(embedding, self.degree)
        self.announce("spreading the labels")
        (spread,) = self.propagator(graph, Y, [choice.trade_off])
        return Fit(
            Predictor(
                choice.preparation, theta, embedding, spread.probabilities, linear, choice.blend
            ),
            merged.graph_of_rows(graph),
            merged.per_row(embedding),
            merged.per_row(choice.blend(spread.probabilities, linear(merged.points))),
            merged.per_row(spread.unreached),
            choice.held_out,
            {
                "standardised": choice.preparation.standardises,
                "representation": repr(choice.learner),
                "rounds": choice.learner.rounds,
                "trade_off": choice.trade_off,
                "graph_power": choice.blend.powers[0],
                "linear_power": choice.blend.powers[1],
            },
        )

    def _choose(self, X: Any, y: Labels, sample: Indices) -> Choice:
        self.announce("preparing the features")
        candidates = preparations(X, self.rng)
        labeled = sample[y[sample] != UNLABELED]
        counts = np.bincount(y[labeled])
        if counts[counts > 1].sum() < MIN_LABELS:
            trade_off = self.propagator.trade_offs[0]
            return Choice(candidates[0], KeepInput(), trade_off, DEFAULT_STRENGTH, self.blend, None)
        folds = deal(y[labeled], FOLDS, self.rng)

        def validation(preparation: Preparation) -> CrossValidation:
            rows = preparation(X[sample])
            _require_variety(rows)
            return CrossValidation(
                rows,
                y[sample],
                folds,
                degree=self.degree,
                blend=self.blend,
                propagator=self.propagator,
                announce=self.announce,
            )

        preparation, chosen = min(
            ((candidate, validation(candidate)) for candidate in candidates),
            key=lambda pair: pair[1].loss(self.learners[0]),
        )
        trial = chosen.choose(self.learners)
        held_out = HeldOut(labeled, folds, y[labeled], trial.probabilities)
        return Choice(
            preparation, trial.learner, trial.trade_off, trial.strength, trial.blend, held_out
        )


def _require_variety(rows: Matrix) -> None:
    if not np.ptp(rows, axis=0).any():
        raise InputError(
            f"The rows of X are identical in all {rows.shape[1]} columns, so nothing tells the "
            "classes apart. Add features that vary."
        )
