"""The model behind the command line: the joint graph, logistic regression or their average."""

from dataclasses import dataclass

import numpy as np

from jointgraph.arrays import Matrix
from jointgraph.estimator.classifier import JointGraphClassifier
from jointgraph.estimator.linear import LinearModel
from jointgraph.features.table_features import TableFeaturizer
from jointgraph.labeling.calibration import Confidence, sharpened


@dataclass(frozen=True)
class Blend:
    """The mean of its members' sharpened scores. A member is "graph" or "logistic"."""

    powers: dict[str, float]

    def __call__(self, scores: dict[str, Matrix]) -> Matrix:
        members = [sharpened(scores[name], power) for name, power in self.powers.items()]
        return np.mean(members, axis=0)


@dataclass(frozen=True)
class Model:
    classes: list[str]
    featurizer: TableFeaturizer
    graph: JointGraphClassifier | None
    logistic: LinearModel | None
    """Each of the two is None unless the blend uses it."""
    blend: Blend
    confidence: Confidence

    def probabilities(self, X: Matrix, graph_scores: Matrix | None = None) -> Matrix:
        """Return class probabilities. For the rows of the fit, pass the graph's own scores."""
        scores = {}
        if self.graph is not None:
            scores["graph"] = self.graph.predict_proba(X) if graph_scores is None else graph_scores
        if self.logistic is not None:
            scores["logistic"] = self.logistic(X)
        return self.blend(scores)
