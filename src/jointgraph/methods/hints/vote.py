"""Weigh the hints' expert beside a fit that has not seen them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.special import softmax

from jointgraph.arrays import UNLABELED, Indices, Labels, Matrix, Vector, blocks
from jointgraph.features.preparation import Preparation, Reduction, preparations
from jointgraph.features.profiles import evenly
from jointgraph.graphs.ordering import content_order
from jointgraph.methods.committee.blending import Blend
from jointgraph.methods.committee.held_out import HeldOut
from jointgraph.methods.hints.expert import HintExpert, HintProblem, Kernel
from jointgraph.methods.hints.matrix import Hints, has_hints, tally
from jointgraph.stored_keys import pack_fields, unpack_fields
from jointgraph.threads import serial_blas

BY_HINTS, TAUGHT_BY_HINTS, WITHOUT_HINTS = "hints", "model of the hints", "without the hints"
TRUST = 0.4, 0.3, 0.8
"""The starting weights of the fit, of a row's hints and of the regression. Tuned."""
MOST_ROWS, MOST_SILENT = 10_000, 5_000
"""With hints and without, that the expert learns from. They bound its time."""


@dataclass(frozen=True)
class HintVote:
    preparation: Preparation
    kernel: Kernel
    expert: HintExpert
    blend: Blend | None
    """None if there was no fit to vote beside."""
    damping: Vector
    """Added to a class's logit in the rows whose hints do not name it."""
    accuracies: Vector
    """Of any held-out rows, with their own hints and without."""

    def __call__(self, X: Any, hints: Hints, probabilities: Matrix) -> Matrix:
        """`probabilities` are the fit's, with 0 for a class that it does not know."""
        return _blended(self.blend, probabilities, self.by_hints(hints), self.by_features(X))

    def by_hints(self, hints: Hints) -> Matrix:
        return self.expert.of_hints(hints) + self.damping * (tally(hints, len(self.damping)) == 0)

    def by_features(self, X: Any) -> Matrix:
        evidence = np.empty((X.shape[0], len(self.expert.intercepts)), np.float32)
        for block in blocks(X.shape[0], len(self.expert.weights)):
            evidence[block] = self.expert.of_features(
                self.kernel(self.preparation(_some(X[block])))
            )
        return evidence

    def cost(self) -> str:
        if not len(self.accuracies):
            return "What that costs is not known, since the fit had too few labels"
        said = "The fit's held-out rows were {:.1%} right with their hints, and {:.1%} with none"
        return said.format(*self.accuracies)

    def to_arrays(self) -> dict[str, Any]:
        reduction, centre, scale = vars(self.preparation).values()
        parts = {"reduction": reduction, "kernel": self.kernel, "expert": self.expert}
        arrays = {"centre": centre, "scale": scale}
        arrays |= {"damping": self.damping, "accuracies": self.accuracies}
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
        return cls(preparation, kernel, expert, blend, arrays["damping"], arrays["accuracies"])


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
    sample = _sample(X, y, hints, held_out)
    preparation = preparations(taken := X[sample], rng, layered=False)[0]
    kernel = Kernel.fit(points := preparation(taken), rng)
    problem, y = HintProblem(kernel(points), hints[sample], n_classes), y[sample]
    expert, unseen = problem.solve(y)
    known = np.flatnonzero(probabilities.any(axis=0))
    blend = Blend.start(known, TRUST) if len(known) else None
    damping = _damping(softmax(expert.of_hints(hints[sample]) + unseen, axis=1), problem.tally)
    damping[known] = 0
    vote = HintVote(preparation, kernel, expert, blend, damping, np.empty(0))
    if held_out:
        rows = np.argsort(sample)[np.searchsorted(np.sort(sample), held_out.rows)]
        evidence = np.empty((2, len(rows), n_classes))
        for held in (held_out.folds == fold for fold in np.unique(held_out.folds)):
            visible = y.copy()
            visible[rows[held]] = UNLABELED
            own, by_features = problem.solve(visible)
            by_hints = replace(vote, expert=own).by_hints(hints[held_out.rows[held]])
            evidence[:, held] = by_hints, by_features[rows[held]]
        vote, held_out = _weighed(vote, held_out, *evidence)

    by_hints, by_features = vote.by_hints(hints), np.empty(probabilities.shape)
    others = np.setdiff1d(np.arange(len(by_hints)), sample)
    by_features[sample], by_features[others] = unseen, vote.by_features(X[others])
    probabilities = _blended(vote.blend, probabilities, by_hints, by_features)
    chances, predicted = softmax(by_hints, axis=1), probabilities.argmax(axis=1)
    disputed = chances.max(axis=1) - chances[np.arange(len(predicted)), predicted]
    return HintFit(vote, probabilities, held_out, disputed)


def _sample(X: Any, y: Labels, hints: Hints, held_out: HeldOut | None) -> Indices:
    """Return the rows to learn from, in the order of their content."""
    order = content_order(X, y, hints @ np.sqrt(np.arange(hints.shape[1]) + np.pi))
    is_hinted, is_labeled = has_hints(hints)[order], y[order] != UNLABELED
    parts = [evenly(order[rows], MOST_ROWS) for rows in (is_hinted, is_labeled)]
    parts += [evenly(order[~is_hinted], MOST_SILENT), *([held_out.rows] if held_out else [])]
    return order[np.isin(order, np.concatenate(parts))]


def _damping(probabilities: Matrix, counts: Matrix) -> Vector:
    """Keep a class, in the rows that do not name it, to the share that it has of all opinions."""
    unnamed = np.sum(probabilities * (counts == 0), axis=0) / (np.sum(counts == 0, axis=0) + 1)
    shares = (counts.sum(axis=0) + 0.1) / (counts.sum() + 1)
    return np.log(shares / np.maximum(unnamed, shares))


def _weighed(
    vote: HintVote, plain: HeldOut, by_hints: Matrix, by_features: Matrix
) -> tuple[HintVote, HeldOut]:
    assert vote.blend
    completed = replace(
        plain,
        probabilities=_completed(vote.blend, plain.probabilities, by_hints, by_features),
        experts=plain.experts | {WITHOUT_HINTS: plain.predicted},
    )
    evidence = {BY_HINTS: by_hints, TAUGHT_BY_HINTS: by_features}
    blend, held_out = vote.blend.weighed(completed, evidence)
    lacking = _blended(blend, plain.probabilities, 0 * by_hints + vote.damping, by_features)
    accuracies = np.array([held_out.accuracy, np.mean(lacking.argmax(axis=1) == plain.labels)])
    return replace(vote, blend=blend, accuracies=accuracies), held_out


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
