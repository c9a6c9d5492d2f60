"""Weigh the hints' expert beside a fit that has not seen them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.special import softmax

from jointgraph.arrays import UNLABELED, Labels, Matrix, Vector
from jointgraph.features.preparation import SAMPLE_ROWS, Preparation, Reduction, preparations
from jointgraph.features.profiles import evenly
from jointgraph.graphs.ordering import content_order
from jointgraph.graphs.threads import serial_blas
from jointgraph.methods.committee.blending import Blend
from jointgraph.methods.committee.held_out import HeldOut
from jointgraph.methods.hints.expert import HintExpert, HintProblem, Kernel
from jointgraph.methods.hints.matrix import Hints
from jointgraph.stored_keys import pack_fields, unpack_fields

BY_HINTS, TAUGHT_BY_HINTS, WITHOUT_HINTS = "hints", "model of the hints", "without the hints"
TRUST = 0.5, 0.4, 0.4
"""The starting weights of the fit, of a row's hints and of the regression. Tuned."""


@dataclass(frozen=True)
class HintVote:
    preparation: Preparation
    kernel: Kernel
    expert: HintExpert
    blend: Blend | None
    """None if there was no fit to vote beside."""
    accuracies: Vector
    """Of any held-out rows, with their own hints and without."""

    def __call__(self, X: Any, hints: Hints, probabilities: Matrix) -> Matrix:
        """`probabilities` are the fit's, with 0 for a class that it does not know."""
        by_features = self.expert.of_features(self.kernel(self.preparation(_some(X))))
        return _blended(self.blend, probabilities, self.expert.of_hints(hints), by_features)

    def cost(self) -> str:
        if not len(self.accuracies):
            return "What that costs is not known, since the fit had too few labels"
        said = "The fit's held-out rows were {:.1%} right with their hints, and {:.1%} with none"
        return said.format(*self.accuracies)

    def to_arrays(self) -> dict[str, Any]:
        reduction, centre, scale = vars(self.preparation).values()
        parts = {"reduction": reduction, "kernel": self.kernel, "expert": self.expert}
        arrays = {"centre": centre, "scale": scale, "accuracies": self.accuracies}
        for name, part in (parts | {"blend": self.blend}).items():
            arrays |= pack_fields(name, part)
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any]) -> Self:
        kinds = {"reduction": Reduction, "kernel": Kernel, "expert": HintExpert, "blend": Blend}
        reduction, kernel, expert, blend = (unpack_fields(n, arrays, kinds[n]) for n in kinds)
        if not all(np.isfinite(each).all() for each in arrays.values()):
            raise ValueError("the hints' part holds NaN or infinity")
        expert.of_features(kernel(np.atleast_2d(arrays["centre"] / arrays["scale"] * 0)))  # shapes
        preparation = Preparation(reduction, arrays["centre"], arrays["scale"])
        return cls(preparation, kernel, expert, blend, arrays["accuracies"])


class HintFit(NamedTuple):
    vote: HintVote
    probabilities: Matrix
    held_out: HeldOut | None
    disputed: Vector
    """By how much a row's hints prefer another class to the predicted one, from 0 to 1."""


@serial_blas()
def fit_hints(
    X: Any, y: Labels, hints: Hints, probabilities: Matrix, held_out: HeldOut | None, seed: int
) -> HintFit:
    """`probabilities` and `held_out` are the fit's, with 0 for a class that it does not know."""
    X, n_classes, rng = _some(X), probabilities.shape[1], np.random.RandomState(seed)
    order = content_order(X, y, hints @ np.sqrt(np.arange(hints.shape[1]) + np.pi))
    preparation = preparations(X[evenly(order, SAMPLE_ROWS)], rng, layered=False)[0]
    kernel = Kernel.fit(points := preparation(X)[order], rng)
    problem = HintProblem(kernel(points), hints[order], n_classes)
    place, y, accuracies = np.argsort(order), y[order], []
    expert, *evidence = problem.solve(y)
    known = np.flatnonzero(probabilities.any(axis=0))
    blend = Blend.start(known, TRUST) if len(known) else None
    if blend and (plain := held_out):
        rows, unseen = place[plain.rows], np.empty((2, len(plain.rows), n_classes))
        for held in (plain.folds == fold for fold in np.unique(plain.folds)):
            visible = y.copy()
            visible[rows[held]] = UNLABELED
            unseen[:, held] = [each[rows[held]] for each in problem.solve(visible)[1:]]
        completed = replace(
            plain,
            probabilities=_completed(blend, plain.probabilities, *unseen),
            experts=plain.experts | {WITHOUT_HINTS: plain.predicted},
        )
        blend, held_out = blend.weighed(
            completed, {BY_HINTS: unseen[0], TAUGHT_BY_HINTS: unseen[1]}
        )
        lacking = _blended(blend, plain.probabilities, 0 * unseen[0], unseen[1])
        accuracies = [held_out.accuracy, plain.scores(lacking.argmax(axis=1))["accuracy"]]
    by_hints, by_features = (each[place] for each in evidence)
    probabilities, own = _blended(blend, probabilities, by_hints, by_features), softmax(by_hints, 1)
    disputed = own.max(axis=1) - own[np.arange(len(y)), probabilities.argmax(axis=1)]
    vote = HintVote(preparation, kernel, expert, blend, np.array(accuracies))
    return HintFit(vote, probabilities, held_out, disputed)


def _blended(blend: Blend | None, probabilities: Matrix, *evidence: Matrix) -> Matrix:
    completed = _completed(blend, probabilities, *evidence)
    return blend(completed, *evidence) if blend else completed


def _completed(blend: Blend | None, probabilities: Matrix, *evidence: Matrix) -> Matrix:
    """A class that the fit does not know gets its probability from the hints alone."""
    own = softmax(np.sum(evidence, axis=0, dtype=float), axis=1)
    if blend:
        share = own[:, blend.classes].sum(axis=1, keepdims=True)
        own[:, blend.classes] = share * probabilities[:, blend.classes]
    return own


def _some(X: Any) -> Any:
    """Rows that have only links get one column, which tells nothing."""
    return X if X.shape[1] else np.zeros((X.shape[0], 1))
