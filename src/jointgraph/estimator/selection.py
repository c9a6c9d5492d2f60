"""Choose the settings by cross-validation that refits Θ and the graph in every fold."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from jointgraph.arrays import UNLABELED, Indices, Labels, Mask, Matrix, Vector
from jointgraph.estimator.blend import Blend
from jointgraph.estimator.duplicates import Merged
from jointgraph.estimator.linear import STRENGTHS, linear_models
from jointgraph.estimator.methods import Recipe
from jointgraph.estimator.propagation import Scene, Variant
from jointgraph.estimator.tasks import Space, Task

FOLDS = 5
HEAT_FOLDS = 2
"""A challenger that is behind after this many folds is dropped."""
NEGLIGIBLE_LOSS = 0.002
"""Below this, no challenger is tried."""


@dataclass(frozen=True)
class Trial:
    """Some settings, and how they did on the held-out rows."""

    recipe: Recipe
    variant: Variant
    strength: float
    blend: Blend
    probabilities: Matrix
    losses: Vector

    def beats(self, other: "Trial") -> bool:
        """Return whether its loss is lower by more than one standard error."""
        gains = other.losses - self.losses
        return bool(gains.mean() > gains.std(ddof=1) / np.sqrt(len(gains)))


class CrossValidation:
    """Prepared rows, of which the labeled ones are held out fold by fold."""

    def __init__(
        self,
        rows: Matrix,
        y: Labels,
        folds: Indices,
        *,
        degree: float,
        blend: Blend,
        announce: Callable[[str], None],
    ) -> None:
        """`folds` has an entry for each labeled row."""
        self.blend, self.announce = blend, announce
        labeled = np.flatnonzero(y != UNLABELED)
        merged = Merged.of(rows)
        self.y, self.folds, self.points = y[labeled], folds, merged.point[labeled]
        self.space = Space(merged.points, degree)
        self.tasks = []
        for fold in range(FOLDS):
            visible = y.copy()
            visible[labeled[folds == fold]] = UNLABELED
            self.tasks.append(Task(self.space, merged.label_counts(visible, len(blend.prior))))
        self.strength, self.linear = self._best_linear(rows[labeled])
        self._spreads: dict[tuple[Recipe, int], Matrix] = {}

    def choose(self, recipes: Sequence[Recipe]) -> Trial:
        """Keep the first recipe and variant, unless others beat them by a standard error."""
        default, *rivals = self.trials(recipes[0])
        if default.losses.mean() < NEGLIGIBLE_LOSS:
            return default
        for recipe in recipes[1:]:
            if self.loss(recipe, HEAT_FOLDS) < self.loss(recipes[0], HEAT_FOLDS):
                rivals += self.trials(recipe)
        winners = [trial for trial in rivals if trial.beats(default)]
        return min(winners, key=lambda trial: float(trial.losses.mean()), default=default)

    def loss(self, recipe: Recipe, n_folds: int = FOLDS) -> float:
        return min(float(trial.losses.mean()) for trial in self.trials(recipe, n_folds))

    def trials(self, recipe: Recipe, n_folds: int = FOLDS) -> list[Trial]:
        """Return a trial for each variant, on the rows of the first `n_folds` folds."""
        variants = recipe.propagator.variants
        spreads = np.empty((len(variants), *self.linear.shape))
        for fold in range(n_folds):
            spreads[:, self.folds == fold] = self._spread(recipe, fold)
        rows = self.folds < n_folds
        return [
            Trial(recipe, variant, self.strength, *self._judge(graph, self.linear, rows))
            for variant, graph in zip(variants, spreads, strict=True)
        ]

    def _spread(self, recipe: Recipe, fold: int) -> Matrix:
        """Return variants × the fold's rows × classes."""
        if (recipe, fold) not in self._spreads:
            learner, propagator, space = recipe.learner, recipe.propagator, self.space
            self.announce(f"cross-validating {learner}, fold {fold + 1} of {FOLDS}")
            task, points = self.tasks[fold], self.points[self.folds == fold]
            scene = Scene(space.points, task.embedding(learner), task.graph(learner), space)
            results = propagator(scene, task.Y, propagator.variants)
            self._spreads[recipe, fold] = np.stack([r.probabilities[points] for r in results])
        return self._spreads[recipe, fold]

    def _best_linear(self, X: Matrix) -> tuple[float, Matrix]:
        """Return the best C and its held-out probabilities."""
        self.announce("cross-validating the linear model")
        prior = self.blend.prior
        held_out = np.empty((len(STRENGTHS), len(X), len(prior)))
        for fold in range(FOLDS):
            test = self.folds == fold
            models = linear_models(X[~test], self.y[~test], len(prior), STRENGTHS)
            held_out[:, test] = [model(X[test]) for model in models]
        no_graph = np.broadcast_to(prior, held_out.shape[1:])
        losses = [self._judge(no_graph, linear, self.folds >= 0)[2].mean() for linear in held_out]
        best = int(np.argmin(losses))
        return STRENGTHS[best], held_out[best]

    def _judge(self, graph: Matrix, linear: Matrix, rows: Mask) -> tuple[Blend, Matrix, Vector]:
        # Holding out a class's only label makes an error that says nothing about the blend.
        fair = rows & (np.bincount(self.y)[self.y] > 1)
        blend = self.blend.fitted(graph[fair], linear[fair], self.y[fair])
        graph, linear = graph[rows], linear[rows]
        return blend, blend(graph, linear), blend.losses(graph, linear, self.y[rows])
