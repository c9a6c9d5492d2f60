"""Ask experts for their evidence, on any share of the labels."""

import inspect
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from jointgraph.arrays import UNLABELED, Indices, Labels, Matrix
from jointgraph.classifiers.adjacency import normalised
from jointgraph.classifiers.inputs import one_hot
from jointgraph.classifiers.poisson import poisson_scores
from jointgraph.classifiers.shifted_cg import solve_shifted
from jointgraph.errors import InputError
from jointgraph.joint.projection import Projection
from jointgraph.methods.candidate import Candidate, Expert
from jointgraph.methods.checking import NO_ROUNDS, checked_candidate
from jointgraph.methods.committee.weighing import evidence
from jointgraph.methods.memo import Memo
from jointgraph.methods.views import as_probabilities

TOLERANCE = 1e-3


@dataclass(frozen=True)
class Panel:
    """Distinct, prepared points, and all else that the experts may ask for but the labels."""

    points: Matrix
    n_classes: int
    degree: float
    classifier: str
    """"ls" or "poisson" for every expert that has a graph, or "auto" for each one's own."""
    seed: int
    layers: int = 1
    domains: Indices | None = None
    label_free: Memo = field(default_factory=Memo)

    def ask(self, experts: Sequence[Expert], y: Labels) -> Iterator[tuple[Candidate, Matrix]]:
        """Yield each expert's last round, and its n × classes evidence."""
        present = np.unique(y[y != UNLABELED])
        codes = np.where(y == UNLABELED, y, np.searchsorted(present, y))
        memo = Memo(self.label_free)
        for expert in experts:
            candidate = self._last_round(expert, codes, memo)
            votes = np.zeros((len(y), self.n_classes), np.float32)
            votes[:, present] = evidence(self._probabilities(expert, candidate, codes))
            yield candidate, votes

    def _last_round(self, expert: Expert, y: Labels, memo: Memo) -> Candidate:
        n = len(self.points)
        offered: dict[str, Any] = {
            "X": self.points,
            "layers": self.points.reshape(n, self.layers, -1),
            "y": y,
            "seed": self.seed,
            "memo": memo,
            "domains": self.domains,
            "degree": min(expert.degree_factor * self.degree, max(1, (n - 1) / 2)),
        }
        signature = inspect.signature(expert.method)
        arguments = {name: offered[name] for name in signature.parameters if name in offered}
        for name, value in arguments.items():
            if expert.foreign and isinstance(value, np.ndarray):
                arguments[name] = value.copy()
        arguments |= expert.settings
        try:
            signature.bind(**arguments)
        except TypeError as error:
            raise InputError(
                f"The method {expert.name!r} cannot be called: {error}. It is offered "
                f"{', '.join(offered)}, and its other arguments need defaults."
            ) from error
        result = expert.method(**arguments)
        if isinstance(result, Iterator):
            if not (last := deque(result, maxlen=1)):
                raise InputError(NO_ROUNDS)
            (result,) = last
        trusted = isinstance(result, Candidate) and not expert.foreign
        return result if trusted else self._checked(result, y)

    def _checked(self, result: Any, y: Labels) -> Candidate:
        n, width = self.points.shape
        candidate = checked_candidate(result, n, int(y.max()) + 1)
        projection, scores = candidate.projection, candidate.scores
        if projection is not None and not (
            isinstance(projection, Projection)
            and np.shape(projection.theta) == (len(projection.offset), width)
            and np.isfinite(np.c_[projection.theta, projection.offset]).all()
        ):
            raise InputError(
                f"A method's projection must be a Projection whose Θ is k × {width}, and finite."
            )
        if scores is None or (scores.min() >= 0 and np.allclose(scores.sum(axis=1), 1, atol=0.01)):
            return candidate
        return replace(candidate, scores=as_probabilities(scores))

    def _probabilities(self, expert: Expert, candidate: Candidate, y: Labels) -> Matrix:
        if candidate.scores is not None and (self.classifier == "auto" or candidate.graph is None):
            return candidate.scores
        if self.classifier == "poisson":
            return poisson_scores(candidate.graph, one_hot(y)).probabilities
        # A rough solve will do, since `evidence` ignores what is faint.
        S, Y = normalised(candidate.graph).astype(np.float32), one_hot(y).astype(np.float32)
        (F,), _ = solve_shifted(S, Y, [expert.trade_off], TOLERANCE)
        F = np.maximum(F, 0) + TOLERANCE * Y.mean()
        return F / F.sum(axis=1, keepdims=True)
