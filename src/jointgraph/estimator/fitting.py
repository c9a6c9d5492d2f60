"""One whole fit: choose the settings on a bounded sample, then build the full graph once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from jointgraph.arrays import UNLABELED, Graph, Indices, Labels, Mask, Matrix
from jointgraph.errors import InputError
from jointgraph.estimator.blend import Blend
from jointgraph.estimator.duplicates import Merged
from jointgraph.estimator.held_out import HeldOut
from jointgraph.estimator.linear import DEFAULT_STRENGTH, linear_models
from jointgraph.estimator.methods import Recipe
from jointgraph.estimator.prediction import Predictor
from jointgraph.estimator.preparation import Preparation, preparations
from jointgraph.estimator.propagation import Scene, Variant
from jointgraph.estimator.sampling import labeled_sample, working_sample
from jointgraph.estimator.selection import FOLDS, CrossValidation
from jointgraph.estimator.splitter import deal
from jointgraph.estimator.tasks import Space, Task
from jointgraph.joint.spreading_graph import spreading_graph

MIN_LABELS = 10
"""In classes that have two or more. Fewer can expose a bad recipe, but not calibrate or grade."""
MAX_LINEAR_LABELS = 50_000


@dataclass(frozen=True)
class Choice:
    preparation: Preparation
    recipe: Recipe
    variant: Variant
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
    recipes: Sequence[Recipe]
    layered: bool
    """Whether the columns are layers side by side, which have to keep their places and ratios."""
    degree: float
    blend: Blend
    rng: np.random.RandomState
    announce: Callable[[str], None]

    def __call__(self, X: Any, y: Labels, target: Mask | None) -> Fit:
        """`target` marks the rows of the target domain, if there is one."""
        n_classes = len(self.blend.prior)
        sample = working_sample(y, self.rng)
        self.announce("preparing the features")
        candidates = preparations(X, self.rng, self.layered)
        if target is None:
            choice = self._choose(X, y, sample, candidates)
        else:
            # The source's labels cannot judge a model of the target, nor can their linear model.
            choice = self._default(candidates[0], replace(self.blend, powers=(1.0, 0.0)))
        learner = choice.recipe.learner

        self.announce(f"learning the representation with {learner}")
        merged = Merged.of(choice.preparation(X))
        _require_variety(merged.points)
        Y = merged.label_counts(y, n_classes)
        sampled = np.unique(merged.point[sample])
        in_target = None if target is None else target[merged.first_row[sampled]]
        space = Space(merged.points[sampled], self.degree, in_target)
        projection = learner(Task(space, Y[sampled]))
        embedding = projection(merged.points)
        rows = labeled_sample(y, MAX_LINEAR_LABELS, self.rng)
        (linear,) = linear_models(
            merged.points[merged.point[rows]], y[rows], n_classes, [choice.strength]
        )

        self.announce(f"learning the graph of {len(embedding):,} points")
        graph = spreading_graph(embedding, self.degree)
        self.announce("spreading the labels")
        scene = Scene(merged.points, embedding, graph, space)
        (spread,) = choice.recipe.propagator(scene, Y, [choice.variant])
        return Fit(
            Predictor(
                choice.preparation,
                projection,
                embedding,
                spread.probabilities,
                linear,
                choice.blend,
            ),
            merged.graph_of_rows(graph),
            merged.per_row(embedding),
            merged.per_row(choice.blend(spread.probabilities, linear(merged.points))),
            merged.per_row(spread.unreached),
            choice.held_out,
            {
                "standardised": choice.preparation.standardises,
                "representation": repr(learner),
                "rounds": learner.rounds,
                **choice.variant,
                "graph_power": choice.blend.powers[0],
                "linear_power": choice.blend.powers[1],
            },
        )

    def _default(self, preparation: Preparation, blend: Blend) -> Choice:
        recipe = self.recipes[0]
        variant = recipe.propagator.variants[0]
        return Choice(preparation, recipe, variant, DEFAULT_STRENGTH, blend, held_out=None)

    def _choose(self, X: Any, y: Labels, sample: Indices, candidates: list[Preparation]) -> Choice:
        labeled = sample[y[sample] != UNLABELED]
        counts = np.bincount(y[labeled])
        checkable = counts[counts > 1].sum()
        if checkable < FOLDS:
            return self._default(candidates[0], self.blend)
        folds = deal(y[labeled], FOLDS, self.rng)

        def validation(preparation: Preparation) -> CrossValidation:
            rows = preparation(X[sample])
            _require_variety(rows)
            return CrossValidation(
                rows, y[sample], folds, degree=self.degree, blend=self.blend, announce=self.announce
            )

        def loss(pair: tuple[Preparation, CrossValidation]) -> float:
            # joint-plus whitens, so alone it would not notice columns that are better left faint.
            return min(pair[1].loss(recipe) for recipe in self.recipes[:2])

        pairs = [(candidate, validation(candidate)) for candidate in candidates]
        preparation, chosen = min(pairs, key=loss) if len(pairs) > 1 else pairs[0]
        trial = chosen.choose(self.recipes)
        if checkable < MIN_LABELS:
            default = self._default(preparation, self.blend)
            return replace(default, recipe=trial.recipe, variant=trial.variant)
        held_out = HeldOut(labeled, folds, y[labeled], trial.probabilities)
        return Choice(
            preparation, trial.recipe, trial.variant, trial.strength, trial.blend, held_out
        )


def _require_variety(rows: Matrix) -> None:
    if not np.ptp(rows, axis=0).any():
        raise InputError(
            f"The rows of X are identical in all {rows.shape[1]} columns, so nothing tells the "
            "classes apart. Add features that vary."
        )
