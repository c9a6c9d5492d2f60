"""joint-plus: smooth directions, triplets, and then self-training on a fixed graph."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from jointgraph.arrays import Labels, Matrix
from jointgraph.classifiers.inputs import one_hot
from jointgraph.joint.plus import JointPlus, PlusFit
from jointgraph.methods.candidate import Candidate
from jointgraph.methods.joint import effective_rank
from jointgraph.methods.memo import Memo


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
    trace = {"effective_rank": effective_rank(fit.embedding)}
    for number, probabilities in enumerate(islice(fit.rounds, rounds), 1):
        notes = {"rounds": 1, "classifier": "self-training", "classifier_rounds": number}
        yield Candidate(fit.graph, fit.embedding, probabilities, trace, (), fit.projection, notes)


def first_round(X: Matrix, y: Labels, memo: Memo, **settings: Any) -> PlusFit:
    """Return Θ and W from the labels alone. Labels then spread in the precision of X."""
    memo = memo.of(X, y)
    plus = memo.label_free.latest("plus", settings, lambda: JointPlus(X, **settings))
    Y = one_hot(y).astype(np.result_type(X, np.float32))
    return memo.latest("plus fit", settings, lambda: plus.fit(Y))
