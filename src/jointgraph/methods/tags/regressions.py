"""The experts on tags: ridge regressions of all columns at once, one on each view."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.linalg import solve
from scipy.special import expit, logit

from jointgraph.arrays import UNLABELED, Indices, Matrix, Tags, Vector, is_labeled
from jointgraph.joint.feedback import LeftOut
from jointgraph.methods.tags.views import LINKED, OWN, POSITION, SIMILAR

BY_NAMES, SELF_TRAINING = "class names", "linear model with self-training"
# These were tuned on MULAN's sets, and on other draws of those in studies/multi-label.yaml.
PENALTIES = {OWN: 0.3, BY_NAMES: 0.3, SIMILAR: 0.3, POSITION: 10, LINKED: 10}
"""In units of a row's squared length."""
TRUST = {OWN: 1, BY_NAMES: 2, SELF_TRAINING: 1, SIMILAR: 0.6, POSITION: 1, LINKED: 0.6}
SHARPNESS, RATE_POWER = 1.5, 0.7
"""Before any label is held out: the sum of the experts' weights, and that of a tag's own rate."""
RARE_LIFT = 0.35
"""A regression's scores shrink with a tag's variance, and are divided by this power of it."""


class Regression(NamedTuple):
    view: str
    weights: Matrix
    """The view's columns × tags."""
    intercepts: Vector


class Answers(NamedTuple):
    regressions: dict[str, Regression]
    evidence: dict[str, Matrix]
    """Sampled rows × tags, with a deviation of about 1."""
    log_odds: Vector
    """Of each tag among the labels."""


@dataclass(frozen=True)
class Regressions:
    views: dict[str, Matrix]
    sample: Indices
    names: Matrix | None
    """Tags × the columns of the rows' own view. A name counts as one more row with its tag."""

    def __call__(self, Y: Tags) -> Answers:
        rows = is_labeled(Y)
        problems = {view: (view, points[rows], Y[rows]) for view, points in self.views.items()}
        if self.names is not None:
            named = np.r_[Y[rows], np.eye(Y.shape[1], dtype=int)]
            problems[BY_NAMES] = OWN, np.r_[self.views[OWN][rows], self.names], named
        answers = Answers({}, {}, logit(_rates(Y[rows])))
        for name, (view, points, tags) in problems.items():
            weights = _ridge(points.astype(float), tags, PENALTIES[name])
            self._add(answers, name, view, weights, self._centred[view] @ weights)
        if OWN in self.views:
            seen = Y[self.sample]
            targets = np.where(seen == UNLABELED, expit(first_logits(answers)), seen)
            targets = (targets - targets.mean(axis=0)).astype(np.float32)
            self._add(answers, SELF_TRAINING, OWN, *self._left_out(targets))
        return answers

    def _add(self, answers: Answers, name: str, view: str, weights: Matrix, scores: Matrix) -> None:
        lift = (expit(answers.log_odds) * expit(-answers.log_odds)) ** -RARE_LIFT
        scale = (lift / ((lift * scores).std() + 1e-6)).astype(np.float32)
        weights = scale * weights
        answers.regressions[name] = Regression(view, weights, -self._means[view] @ weights)
        answers.evidence[name] = scale * scores

    @cached_property
    def _means(self) -> dict[str, Vector]:
        return {view: points[self.sample].mean(axis=0) for view, points in self.views.items()}

    @cached_property
    def _centred(self) -> dict[str, Matrix]:
        return {view: each[self.sample] - self._means[view] for view, each in self.views.items()}

    @cached_property
    def _left_out(self) -> LeftOut:
        return LeftOut(self._centred[OWN])


def first_weights(experts: list[str]) -> Vector:
    trust = np.array([TRUST[name] for name in experts])
    return SHARPNESS * trust / trust.sum()


def first_logits(answers: Answers) -> Matrix:
    """Return the experts' vote by their trust alone."""
    votes = np.tensordot(first_weights([*answers.evidence]), [*answers.evidence.values()], 1)
    logits = votes + RATE_POWER * answers.log_odds
    return logits + level(logits, float(expit(answers.log_odds).mean()))


def level(logits: Matrix, rate: float) -> float:
    """Return what to add to the logits, so that this share of the cells is expected to be tags."""
    shift, some = 0.0, logits[:: 1 + logits.size // 20_000]
    for _ in range(10):
        shift += logit(rate) - logit(np.clip(expit(some + shift).mean(), 1e-9, 1 - 1e-9))
    return float(shift)


def _rates(Y: Tags) -> Vector:
    """Each tag starts with one label, at the rate of all tags. That starts at one tag a row."""
    found, known = np.sum(Y == 1, axis=0), np.sum(Y != UNLABELED, axis=0)
    overall = (found.sum() + 1) / (known.sum() + max(len(known), 2))
    return (found + overall * (worth := 1 / min(overall, 1 - overall))) / (known + worth)


def _ridge(points: Matrix, Y: Tags, penalty: float) -> Matrix:
    """Tags that are known in the same rows share one solve."""
    weights, alike = np.zeros((points.shape[1], Y.shape[1]), np.float32), dict[bytes, list[int]]()
    for tag, known in enumerate((Y != UNLABELED).T):
        alike.setdefault(known.tobytes(), []).append(tag)
    for tags in alike.values():
        if (known := Y[:, tags[0]] != UNLABELED).any():
            Z, targets = (each - each.mean(axis=0) for each in (points[known], Y[known][:, tags]))
            if len(Z) < Z.shape[1]:
                weights[:, tags] = Z.T @ _solved(Z @ Z.T, targets, penalty)
            else:
                weights[:, tags] = _solved(Z.T @ Z, Z.T @ targets, penalty)
    return weights


def _solved(gram: Matrix, targets: Matrix, penalty: float) -> Matrix:
    return solve(gram + penalty * np.eye(len(gram)), targets, assume_a="pos", check_finite=False)
