"""What a fit to tags keeps, and how its held-out labels were predicted."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from scipy.special import expit, logit

from jointgraph.arrays import UNLABELED, Graph, Indices, Mask, Matrix, Tags, Vector, is_labeled
from jointgraph.methods.committee.extending import with_other_copies
from jointgraph.methods.committee.held_out import HeldOut
from jointgraph.methods.committee.trend import LinearModel
from jointgraph.methods.tags.scores import f1_scores
from jointgraph.methods.tags.views import Views
from jointgraph.stored_keys import pack_fields, stored_as, unpack_fields

FLOOR = 0.002
"""Of a tag's probability by the classes, which would otherwise rule a new combination out."""
LARGEST_LOGIT = 30


@stored_as("cut", "needs_one", "slope", "offset")
@dataclass(frozen=True)
class Choice:
    """How tags are chosen by their probabilities, and how often all of a row's are then right."""

    cut: float
    needs_one: bool
    """Whether every labeled row has a tag, so that the likeliest is given in any case."""
    slope: float = 1
    offset: float = 0

    @classmethod
    def best(cls, probabilities: Matrix, needs_one: bool) -> Self:
        """The expected micro-F1 is highest where the cut is half of it (Lipton et al., 2014)."""
        cut = 0.0
        for _ in range(20):
            taken = probabilities[probabilities >= cut]
            cut = float(taken.sum() / (len(taken) + probabilities.sum()))
        return cls(cut, needs_one)

    def __call__(self, probabilities: Matrix) -> Mask:
        best = probabilities.max(axis=1, keepdims=True) if self.needs_one else 1
        return probabilities >= np.minimum(self.cut, best)

    def confidence(self, probabilities: Matrix, tags: Mask) -> Vector:
        return expit(self.slope * log_odds_of_all(probabilities, tags) + self.offset)


def log_odds_of_all(probabilities: Matrix, tags: Mask) -> Vector:
    """Return those that a row has just these tags, if tags were independent."""
    product = np.where(tags, probabilities, 1 - probabilities).prod(axis=1)
    return logit(np.clip(product, 1e-9, 1 - 1e-9))


@dataclass(frozen=True)
class TagVote:
    """All the regressions as one, beside the vote of the fit that gave each row one class."""

    views: Views
    linear: LinearModel
    shares: Matrix
    """That fit's classes × tags: how many of a class's rows have each."""
    power: float
    choice: Choice

    def __call__(self, X: Any, links: Graph | None, by_class: Matrix) -> Matrix:
        return self.of_views(self.views(X, links), by_class)

    def of_views(self, views: dict[str, Matrix], by_class: Matrix) -> Matrix:
        logits = self.linear.logits(np.hstack([*views.values()]))
        return probabilities_of(logits + self.power * class_evidence(by_class, self.shares))

    def to_arrays(self) -> dict[str, Any]:
        arrays = pack_fields("views", self.views.to_arrays()) | pack_fields("linear", self.linear)
        own = {"shares": self.shares, "power": self.power}
        return arrays | pack_fields("choice", self.choice) | own

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any]) -> Self:
        return cls(
            Views.from_arrays(unpack_fields("views", arrays)),
            unpack_fields("linear", arrays, LinearModel),
            arrays["shares"],
            float(arrays["power"]),
            unpack_fields("choice", arrays, Choice),
        )


def class_evidence(by_class: Matrix, shares: Matrix) -> Matrix:
    return logit(FLOOR + (1 - 2 * FLOOR) * np.clip(by_class @ shares, 0, 1))


def following_copies(probabilities: Matrix, Y: Tags, point: Indices) -> Matrix:
    """Let each row follow the tags of the other rows at its `point`, which outweigh the experts."""
    followed, rows = probabilities.copy(), np.isin(point, point[is_labeled(Y)])
    own = Y[rows, :, None] == np.arange(2)
    both = np.stack([1 - followed[rows], followed[rows]], axis=2)
    followed[rows] = with_other_copies(both, own, point[rows])[..., 1]
    return followed


def probabilities_of(logits: Matrix) -> Matrix:
    return expit(np.clip(logits, -LARGEST_LOGIT, LARGEST_LOGIT), dtype=float)


@dataclass(frozen=True, repr=False, kw_only=True)
class HeldOutTags(HeldOut):
    """Its `labels`, `predicted` and `experts` are rows × tags."""

    choice: Choice

    @property
    def predicted(self) -> Any:
        return self.choice(self.probabilities)

    @property
    def commonest(self) -> Any:
        """The best guess that is the same for every row."""
        rates = np.mean(self.labels == 1, axis=0, keepdims=True)
        return np.broadcast_to(Choice.best(rates, self.choice.needs_one)(rates), self.labels.shape)

    @property
    def micro_f1(self) -> float:
        return self.scores(self.predicted)["micro_f1"]

    @property
    def macro_f1(self) -> float:
        return self.scores(self.predicted)["macro_f1"]

    def of_rows(self, rows: Indices) -> Self:
        """Return it for a table in which its rows have these places."""
        order, fields = np.argsort(rows[self.rows]), ("folds", "labels", "probabilities")
        arrays = {name: getattr(self, name)[order] for name in fields}
        experts = {name: each[order] for name, each in self.experts.items()}
        return replace(self, rows=rows[self.rows][order], experts=experts, **arrays)

    def scores(self, predicted: Any) -> dict[str, float]:
        """The accuracy is the share of the rows whose tags are all right."""
        is_right = ((predicted == self.labels) | (self.labels == UNLABELED)).all(axis=1)
        return {"accuracy": float(is_right.mean()), **f1_scores(predicted, self.labels)}

    def __repr__(self) -> str:
        return (
            f"HeldOut({len(self.rows)} rows, micro_f1={self.micro_f1:.3f}, "
            f"macro_f1={self.macro_f1:.3f})"
        )
