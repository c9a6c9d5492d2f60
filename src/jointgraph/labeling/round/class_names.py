"""Label texts by how near they lie to the classes' names."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import softmax

from jointgraph.arrays import UNLABELED, Indices, Labels, Mask, Matrix, Vector
from jointgraph.joint.pseudo_labels import balanced
from jointgraph.labeling.round.landmarks import Landmarks, NearestLandmarks
from jointgraph.stored_keys import stored_as

SHARPNESS = 4.5
"""The deviation that the cosines are scaled to. For MiniLM that multiplies them by about 30."""
EVENNESS = 100
"""The classes are held as even as if each had this many labels."""
LABEL_WEIGHT = 60
"""A labeled row spreads as much as this many others, or as half of a smaller class."""
NAME_WORTH = 5
"""With this many labels a class, the labels' model and the names' have the same weight."""
_FLOOR = 1e-9


@stored_as("directions", "offsets", "trade_off", "spread", "final_offsets")
@dataclass(frozen=True)
class NameModel:
    """Cosines to the names, balanced over the classes, spread over the graph, balanced again."""

    directions: Matrix
    """Classes × the text's features, which are the first columns of X."""
    offsets: Vector
    trade_off: float
    spread: Matrix
    """Landmarks × classes."""
    final_offsets: Vector

    @classmethod
    def fit(cls, names: Matrix, landmarks: Landmarks, y: Labels) -> Self:
        """`names` are the names' features, and `y` is the landmarks' labels."""
        cosines = landmarks.points[:, : names.shape[1]] @ names.T
        scale = SHARPNESS / (cosines.std() or 1.0)
        offsets = _balancing(scale * cosines)
        signals = softmax(scale * cosines + offsets, axis=1)
        per_class = len(y) / len(names)
        weight = np.clip(per_class / 2, 1, LABEL_WEIGHT)
        signals[y != UNLABELED] = weight * np.eye(len(names))[y[y != UNLABELED]]
        # Spreading far would wash out classes of a few rows.
        trade_off = min(0.95, per_class / (per_class + 6))
        spread = landmarks.spread(signals, trade_off).astype(np.float32)
        return cls(scale * names, offsets, trade_off, spread, _balancing(_logits(spread)))

    def __call__(self, X: Matrix, around: NearestLandmarks) -> Matrix:
        own = softmax(X[:, : self.directions.shape[1]] @ self.directions.T + self.offsets, axis=1)
        spread = (1 - self.trade_off) * own + self.trade_off * around.mean(self.spread)
        return softmax(_logits(spread) + self.final_offsets, axis=1)


def _logits(spread: Matrix) -> Matrix:
    return 2 * np.log(spread + _FLOOR)  # spreading flattens the probabilities


def _balancing(logits: Matrix) -> Vector:
    """Return what to add to each class's logits, so that the classes' shares are nearly even."""
    even = balanced(logits.astype(float), np.full(logits.shape[1], EVENNESS))
    return np.mean(np.log(even) - logits, axis=0)


def can_be_rows(counts: Indices) -> bool:
    """Tell whether there are labels enough to let each name count as just one more.

    With two labels a class or fewer, that made up to half as many errors again as the blend.
    """
    return bool(counts.all() and counts.mean() >= NAME_WORTH)


def with_name_rows(X: Matrix, y: Labels, names: Matrix) -> tuple[Matrix, Labels]:
    """Append a labeled row for each name with a known word."""
    known = np.flatnonzero(names.any(axis=1))
    return np.vstack([X, as_rows(X, names[known])]), np.r_[y, known]


def as_rows(X: Matrix, names: Matrix) -> Matrix:
    """Put the other columns at their mean."""
    return np.hstack([names, np.tile(X[:, names.shape[1] :].mean(axis=0), (len(names), 1))])


def labels_weight(labels: int, classes: int) -> float:
    return labels / (labels + NAME_WORTH * classes)


def combined(by_names: Matrix, by_labels: Matrix, taught: Mask, weight: float) -> Matrix:
    """Return a weighted geometric mean. A class that no label has `taught` keeps its share."""
    mean = taught * (by_labels + _FLOOR) ** weight * (by_names + _FLOOR) ** (1 - weight)
    share = np.sum(taught * by_names, axis=1, keepdims=True)
    return np.where(taught, share * mean / (mean.sum(axis=1, keepdims=True) + 1e-300), by_names)
