"""joint-plus: smooth directions, triplets, and then self-training on a fixed graph."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from jointgraph.arrays import Labels, Matrix
from jointgraph.classifiers.inputs import one_hot
from jointgraph.joint.plus import JointPlus, PlusFit
from jointgraph.joint.projection import Projection
from jointgraph.methods.candidate import Candidate, Expert
from jointgraph.methods.joint import effective_rank
from jointgraph.methods.memo import Memo
from jointgraph.methods.views import LINEAR


def joint_plus(
    X: Matrix,
    y: Labels,
    *,
    k: int,
    degree: float,
    rounds: int,
    smoothness: float | None = None,
    pooled: bool = False,
    memo: Memo | None = None,
) -> Iterator[Candidate]:
    """Yield each round. The rounds share one graph and embedding, and differ in their scores."""
    fit = first_round(
        X, y, memo or Memo(), k=k, degree=degree, smoothness=smoothness, pooled=pooled
    )
    projection = Projection.about(fit.plus.mean, fit.theta, fit.plus.unit_length)
    trace = {"effective_rank": effective_rank(fit.embedding)}
    for probabilities in islice(fit.rounds, rounds):
        yield Candidate(fit.graph, fit.embedding, probabilities, trace, projection=projection)


def first_round(X: Matrix, y: Labels, memo: Memo, **settings: Any) -> PlusFit:
    """Return Θ and W from the labels alone. Labels then spread in the precision of X."""
    plus = memo.label_free.latest("plus", settings, lambda: JointPlus(X, **settings))
    Y = one_hot(y).astype(np.result_type(X, np.float32))
    return memo.latest("plus fit", settings, lambda: plus.fit(Y))


_SETTINGS = {"k": 64, "smoothness": 3, "rounds": 5, "pooled": True}
_NOTES = {"classifier": "self-training", "classifier_rounds": _SETTINGS["rounds"], "rounds": 1}
SELF_TRAINING = Expert("joint graph with self-training", joint_plus, _SETTINGS, notes=_NOTES)
EXPERTS = [SELF_TRAINING, LINEAR]
