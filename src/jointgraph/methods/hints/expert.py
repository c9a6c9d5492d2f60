"""Learn the sources' mistakes and a model of the features from each other.

An opinion is a source with a class that it names. The labels show which classes an opinion really
stands for. So does a ridge regression of all the hints, which judges each row without its own.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.special import softmax

from jointgraph.arrays import UNLABELED, Indices, Labels, Matrix, Vector, blocks
from jointgraph.joint.pseudo_labels import ridge_inverse
from jointgraph.methods.hints.matrix import Hints, tally
from jointgraph.stored_keys import stored_as

# These were tuned on seeds from 100: on simulated hints, and on WRENCH without its test rows.
ROUNDS, LANDMARKS = 2, 200
ACCURACY, DOUBT = 0.8, 0.02
"""The share of an opinion that is taken to be right at first, and the least that is not."""
WORTH = 10
"""The regression counts for this many labels on an opinion, since it shares the sources' errors.
Beside the regression, the first guess counts for as many rows."""
SHARPNESS = 2
"""Of the regression's scores, as logits."""
SILENT_WEIGHT = 0.02
"""Of a row without hints, in the regression."""
TELLING = 0.2
"""If the regression correlates less with the hints, it is mostly noise, and fades."""
LEAST_ANCHOR = 0.65
"""As a share of the highest. Without it, a class that is hard to predict would be magnified."""


@stored_as("points", "width", "unit")
@dataclass(frozen=True)
class Kernel:
    """Each row's nearness to some others, so that the regression can follow curved classes."""

    points: Matrix
    width: float
    unit: float

    @classmethod
    def fit(cls, rows: Matrix, rng: np.random.RandomState) -> Self:
        points = rows[rng.permutation(len(rows))[:LANDMARKS]]
        distances = np.sort(_distances(points, points))
        width = float(np.median(distances[:, min(10, len(points) - 1)]) or distances.mean()) or 1
        nearness = cls(points, width, 1)(points)[:, rows.shape[1] :]
        wanted, found = (float(each.var(axis=0).mean()) for each in (points, nearness))
        return cls(points, width, (wanted / (found or 1)) ** 0.5)

    def __call__(self, rows: Matrix) -> Matrix:
        nearness = np.exp(_distances(rows, self.points) / -float(self.width))
        return np.hstack([rows, float(self.unit) * nearness])


def _distances(rows: Matrix, points: Matrix) -> Matrix:
    from sklearn.metrics import euclidean_distances  # a model without hints starts without it

    return euclidean_distances(rows, points, squared=True)


@stored_as("opinions", "corrections", "weights", "intercepts")
@dataclass(frozen=True)
class HintExpert:
    opinions: Indices
    """Those of the fitted rows, each as source × classes + class."""
    corrections: Matrix
    """Opinions × classes: what the fit added to the first guess of their log odds."""
    weights: Matrix
    intercepts: Vector
    """Those two are the regression's."""

    def of_hints(self, hints: Hints) -> Matrix:
        n_classes = len(self.intercepts)
        votes = _by_opinion(hints, n_classes)[:, self.opinions]
        return _evidence(votes, tally(hints, n_classes), self.corrections)

    def of_features(self, features: Matrix) -> Matrix:
        return _centred(features @ self.weights + self.intercepts)


class HintProblem:
    """The work that no label bears on, which the folds share. It centres `features` in place."""

    def __init__(self, features: Matrix, hints: Hints, n_classes: int) -> None:
        self.opinions = np.unique((votes := _by_opinion(hints, n_classes)).indices)
        self.votes, self.tally = votes[:, self.opinions], tally(hints, n_classes)
        self.shares = np.where(self.tally.any(axis=1), 1, SILENT_WEIGHT).astype(np.float32)
        self.mean = self.shares @ features / self.shares.sum()
        self.features = features = np.subtract(features, self.mean, out=features)
        self.inverse = np.zeros((len(self.mean),) * 2, np.float32)
        if features.any():
            self.inverse[:] = ridge_inverse(features * np.sqrt(self.shares)[:, None])
        parts = (features[part] for part in blocks(*features.shape))
        own = np.concatenate([np.einsum("nd,nd->n", part @ self.inverse, part) for part in parts])
        self.leverage = (self.shares * own)[:, None]

    def solve(self, y: Labels) -> tuple[HintExpert, Matrix]:
        """Return the expert, and each row's evidence from a regression without that row."""
        n_classes, labeled = self.tally.shape[1], y != UNLABELED
        Y = np.eye(n_classes, dtype=np.float32)[y[labeled]]
        first = _first_guess(n_classes)[self.opinions % n_classes]
        seen, rows = self.votes[labeled].T @ Y, self.votes.sum(axis=0)[:, None]
        seen *= np.count_nonzero(Y.any(axis=0)) > 1  # labels of one class were chosen for it
        corrections = np.log((seen + WORTH * first) / first)
        by_features = np.zeros_like(self.tally)
        for number in range(ROUNDS):
            by_hints = _evidence(self.votes, self.tally, corrections)
            targets = softmax(by_hints + by_features, axis=1)
            targets[labeled] = Y
            level = self.shares @ targets / self.shares.sum()
            targets -= level
            weights = self.inverse @ (self.features.T @ (targets * self.shares[:, None]))
            unseen = (self.features @ weights - self.leverage * targets) / (1 - self.leverage)
            if number == 0:  # later targets hold the regression's own guesses
                fading = np.clip(_cosine(unseen, targets, self.shares) / TELLING, 0, 1) ** 2
            units, level = self._anchored(unseen, targets, level)
            scale = fading / ((unseen / units).std() or 1) / units
            by_features = _centred(scale * (unseen + level))
            guesses = softmax(SHARPNESS * by_features, axis=1)
            guesses[labeled] = Y
            found = (self.votes.T @ guesses + WORTH * first) / (rows + WORTH)
            corrections = np.log((seen + WORTH * (found + DOUBT / n_classes)) / first)
        regression = scale * weights, scale * (level - self.mean @ weights)
        return HintExpert(self.opinions, corrections, *regression), by_features

    def _anchored(self, scores: Matrix, targets: Matrix, level: Vector) -> tuple[Vector, Vector]:
        """Return each class's unit of score, and its level. Scores and targets are centred.

        The unit is the score of the class's own rows, which is low if the sources often miss it.
        If they never name some class, their levels say nothing of the classes' sizes.
        """
        if not self.tally.any(axis=0).all():
            return np.ones_like(level), np.zeros_like(level)
        units = level + self.shares @ (scores * targets) / (level * self.shares.sum() + 1e-9)
        return np.maximum(units, LEAST_ANCHOR * units.max()), level


def _by_opinion(hints: Hints, n_classes: int) -> Any:
    columns = hints.indices * n_classes + hints.data - 1
    entries = np.ones(hints.nnz, np.float32), columns, hints.indptr
    return sparse.csr_array(entries, (hints.shape[0], hints.shape[1] * n_classes))


def _first_guess(n_classes: int) -> Matrix:
    return ACCURACY * np.eye(n_classes, dtype=np.float32) + (1 - ACCURACY) / n_classes


def _evidence(votes: Any, counts: Matrix, corrections: Matrix) -> Matrix:
    """Sum the opinions' log odds. Sources err together, so k of them count as √k."""
    odds = np.log(_first_guess(counts.shape[1])[0])
    logs = counts * (odds[0] - odds[1]) + votes @ corrections
    return _centred(logs / np.sqrt(np.maximum(counts.sum(axis=1, keepdims=True), 1)))


def _centred(logits: Matrix) -> Matrix:
    return logits - logits.mean(axis=1, keepdims=True)


def _cosine(a: Matrix, b: Matrix, weights: Vector) -> float:
    ab, aa, bb = (float(weights @ each.sum(axis=1)) for each in (a * b, a * a, b * b))
    return ab / ((aa * bb) ** 0.5 or 1)
