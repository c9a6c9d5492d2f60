"""Ask the experts on tags, with all the labels and again without each fold of them.

Beside the regressions votes the usual fit, to each row's rarest tag as its class. It brings the
learned graph and the trees, and leads where most rows have one tag.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from jointgraph.arrays import (
    UNLABELED,
    Indices,
    Labels,
    Mask,
    Matrix,
    Tags,
    is_labeled,
    rarest_tags,
)
from jointgraph.classifiers.labels import deal
from jointgraph.methods.committee.held_out import HeldOut
from jointgraph.methods.tags.regressions import Answers, Regressions
from jointgraph.methods.tags.vote import class_evidence
from jointgraph.threads import in_parallel

BY_CLASS = "one class a row"
FOLDS, FEWER_FOLDS, MANY_LABELS, LEAST_LABELS = 10, 5, 1000, 5


class ClassFit(NamedTuple):
    """The usual fit. Its classes are those of the `rarest_tags` that occur."""

    probabilities: Matrix
    held_out: HeldOut | None


@dataclass(frozen=True)
class TagVotes:
    answers: Answers
    """From all the labels."""
    shares: Matrix
    """Classes × tags: how many of a class's rows have each."""
    rows: Indices
    """The held-out ones. There are none if the labels are too few."""
    folds: Indices
    n_distinct: int
    experts: list[str]
    evidence: Matrix
    """Experts × held-out rows × tags, and last the tags' log odds."""

    @classmethod
    def of(
        cls, regressions: Regressions, Y: Tags, classes: ClassFit, held: Indices, kin: Indices
    ) -> Self:
        """The rows `held` are among the regressions' sample. Rows of one `kin` share a fold."""
        y, (numbers, first) = rarest_tags(Y), np.unique(kin[held], return_index=True)
        folds, is_hidden = np.full(len(y), -1), is_labeled(Y) & np.isin(kin, numbers)
        count = min(len(first), FOLDS if len(first) < MANY_LABELS else FEWER_FOLDS)
        if count < LEAST_LABELS:
            count, held = 0, held[:0]
        else:
            dealt = deal(y[held[first]], count)
            folds[is_hidden] = dealt[np.searchsorted(numbers, kin[is_hidden])]

        def without(fold: int) -> Matrix:
            answers = regressions(np.where((folds == fold)[:, None], UNLABELED, Y))
            places = np.searchsorted(regressions.sample, held[folds[held] == fold])
            own = [each[places] for each in answers.evidence.values()]
            return np.array([*own, *[np.broadcast_to(answers.log_odds, own[0].shape)] * 2])

        answers = regressions(Y)
        experts = [*answers.evidence, BY_CLASS]
        evidence = np.empty((len(experts) + 1, len(held), Y.shape[1]), np.float32)
        for fold, found in enumerate(in_parallel(without, range(count), "Weighing the tags")):
            evidence[:, folds[held] == fold] = found
        evidence[-2] = _unseen(Y, y, classes)[held] - evidence[-1] if classes.held_out else 0
        shares = _shares(Y, y)[: classes.probabilities.shape[1]]
        return cls(answers, shares, held, folds[held], len(first), experts, evidence)


def _shares(Y: Tags, y: Labels, used: Mask | bool = True) -> Matrix:
    rows = (y != UNLABELED) & used
    members = (np.unique(y[y != UNLABELED])[:, None] == y[rows]).astype(np.float32)
    return members @ (Y[rows] == 1) / np.maximum(members @ (Y[rows] != UNLABELED), 1)


def _unseen(Y: Tags, y: Labels, classes: ClassFit) -> Matrix:
    """Return the classes' evidence. A held-out row's tags reach neither of its two factors."""
    evidence, held_out = class_evidence(classes.probabilities, _shares(Y, y)), classes.held_out
    assert held_out
    for fold in np.unique(held_out.folds):
        rows = held_out.rows[is_in := held_out.folds == fold]
        shares = _shares(Y, y, ~np.isin(np.arange(len(y)), rows))
        evidence[rows] = class_evidence(held_out.probabilities[is_in], shares)
    return evidence
