"""Time a whole `JointGraphClassifier.fit` against scikit-learn's LabelSpreading.

    python benchmarks/whole_fit.py

The error is measured on the unlabeled rows.
"""

from functools import partial

import numpy as np
import workloads
from measure import Table, timed
from sklearn.base import BaseEstimator
from sklearn.semi_supervised import LabelSpreading

from jointgraph import JointGraphClassifier
from jointgraph.arrays import Graph, Labels, Matrix


class RememberingSpreading(LabelSpreading):
    """LabelSpreading that keeps its graph, so that other values of α need no new search."""

    def _build_graph(self) -> Graph:
        if not hasattr(self, "remembered_"):
            self.remembered_ = super()._build_graph()
        return self.remembered_


def fit(model: BaseEstimator, X: Matrix, y: Labels, known: Labels) -> dict[str, float]:
    seconds, _ = timed(partial(model.fit, X, known))
    return {"seconds": seconds, "error": np.mean((model.transduction_ != y)[known == -1])}


def against_rival() -> None:
    table = Table("fit_against_label_spreading")
    for name, (X, y), share in [
        ("clusters", workloads.clusters(100_000, 300), 0.01),
        ("lines", [part[:50_000] for part in workloads.lines()], 0.1),
        ("posts", workloads.posts(), 0.1),
    ]:
        known = workloads.with_few_labels(y, share)
        about = {"data": name, "n": len(X), "labeled": share}
        ours = JointGraphClassifier(random_state=0)
        table.add(**about, model="JointGraphClassifier", **fit(ours, X, y, known))
        rival = RememberingSpreading(kernel="knn")
        table.add(**about, model="LabelSpreading", **fit(rival, X, y, known))
        errors = [
            fit(rival.set_params(alpha=alpha, max_iter=300), X, y, known)["error"]
            for alpha in (0.2, 0.5, 0.8, 0.95, 0.99)
        ]
        table.add(**about, model="LabelSpreading, α chosen on test error", error=min(errors))
    table.save()


if __name__ == "__main__":
    against_rival()
