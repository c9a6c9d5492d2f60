"""Compare the models on held-out labels, and choose one."""

from dataclasses import dataclass

import numpy as np

from jointgraph.arrays import Mask, Matrix
from jointgraph.estimator.linear import LinearModel
from jointgraph.labeling.accuracy import Accuracy
from jointgraph.labeling.baselines import Folds, knn_spreading, tuned_logistic
from jointgraph.labeling.calibration import fit_power
from jointgraph.labeling.model import Blend

JOINT = "joint graph"
CANDIDATES = {
    JOINT: ["graph"],
    "average of joint graph and logistic regression": ["graph", "logistic"],
    "logistic regression": ["logistic"],
}
"""A tie goes to the first."""

LOPSIDED = 0.85
"""Past this share for one class, accuracy says little: always guessing that class does well."""


@dataclass(frozen=True)
class Comparison:
    folds: Folds
    balanced: bool
    """Whether the choice went by balanced accuracy."""
    accuracies: dict[str, Accuracy]
    chosen: str
    blend: Blend
    logistic: LinearModel
    probabilities: Matrix
    """For the held-out rows: each fold's, from the model that the other folds choose."""

    @property
    def accuracy(self) -> Accuracy:
        """What to expect. The chosen model's own figure, as the best of three, would flatter it."""
        predicted = self.probabilities.argmax(axis=1)
        return Accuracy.of(self.folds.truth, predicted, self.probabilities.shape[1])

    @property
    def reason(self) -> str:
        measure = "balanced accuracy (one class dominates)" if self.balanced else "accuracy"
        if self.chosen == JOINT:
            return f"neither logistic regression nor their average beat it on {measure}"
        return f"in cross-validation it beat the joint graph on {measure}"


def compare(X: Matrix, folds: Folds, graph_scores: Matrix) -> Comparison:
    """`graph_scores` are the joint graph's held-out probabilities, for `folds.rows`."""
    balanced = bool(np.bincount(folds.truth).max() > LOPSIDED * len(folds.truth))
    logistic, logistic_scores = tuned_logistic(X, folds, balanced)
    scores = {"graph": graph_scores, "logistic": logistic_scores}
    powers = {member: fit_power(scores[member], folds.truth)[0] for member in scores}
    blends = {
        name: Blend({member: powers[member] for member in members})
        for name, members in CANDIDATES.items()
    }
    predictions = {name: blend(scores).argmax(axis=1) for name, blend in blends.items()} | {
        "label spreading on a knn graph": knn_spreading(X, folds).argmax(axis=1),
        "always the most common class": np.full_like(
            folds.truth, np.bincount(folds.truth).argmax()
        ),
    }

    def accuracy(name: str, rows: Mask) -> Accuracy:
        return Accuracy.of(folds.truth[rows], predictions[name][rows], graph_scores.shape[1])

    def best(rows: Mask) -> str:
        found = {name: accuracy(name, rows) for name in CANDIDATES}
        return max(found, key=lambda name: found[name].balanced if balanced else found[name].plain)

    probabilities = np.empty(graph_scores.shape)
    for held, _ in folds:
        probabilities[held] = blends[best(~held)](scores)[held]
    every = np.ones(len(folds.rows), dtype=bool)
    accuracies, chosen = {name: accuracy(name, every) for name in predictions}, best(every)
    return Comparison(folds, balanced, accuracies, chosen, blends[chosen], logistic, probabilities)
