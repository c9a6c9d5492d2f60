"""Ask: run every expert with all the labels, and again without each fold of them."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np

from jointgraph.arrays import UNLABELED, Graph, Indices, Labels, Matrix, Vector
from jointgraph.calling import is_user_defined, takes
from jointgraph.classifiers.adjacency import normalised
from jointgraph.classifiers.inputs import one_hot, standardised
from jointgraph.classifiers.poisson import poisson_scores
from jointgraph.classifiers.shifted_cg import solve_shifted
from jointgraph.features.preparation import Preparation
from jointgraph.methods.candidate import Candidate, Expert
from jointgraph.methods.checking import as_expert
from jointgraph.methods.committee.folds import Folds
from jointgraph.methods.committee.preparing import Sample
from jointgraph.methods.inputs import Inputs, run_method
from jointgraph.threads import in_parallel

logger = logging.getLogger(__name__)

SMOOTHING = 0.01
"""The share of an even guess added to probabilities, so that no expert rules a class out. Tuned."""
TOLERANCE = 1e-3
"""Of Label Spreading. It is a tenth of `SMOOTHING`, which drowns fainter scores anyway."""


class Answer(NamedTuple):
    expert: Expert
    candidate: Candidate
    """Its last round."""
    ran: dict[str, Any]
    """Its rounds and its classifier, as `settings_` gives them."""


@dataclass(frozen=True)
class Votes:
    sample: Sample
    folds: Folds
    answers: list[Answer]
    evidence: Matrix
    """Experts × points × classes, from all the labels."""
    held_out: Matrix
    """Experts × labeled points × classes: each fold's evidence, from the other folds' labels."""

    @property
    def validated(self) -> Indices:
        """The points with a validation label, which counts like a held-out one."""
        inputs = self.sample.inputs
        return np.flatnonzero((inputs.validation != UNLABELED) & (inputs.y == UNLABELED))

    @property
    def n_labels(self) -> int:
        return self.folds.n_distinct + len(self.validated)

    def joined(self, answers: list[Answer], evidence: Matrix, held_out: Matrix) -> Self:
        return replace(
            self,
            answers=self.answers + answers,
            evidence=np.concatenate([self.evidence, evidence]),
            held_out=np.concatenate([self.held_out, held_out]),
        )

    def leader(self, weights: Vector) -> Answer:
        """Return the expert whose Θ and W are the fit's: the heaviest one, if it has a graph.

        If not, the small weights of those that have one say little, so it is the one among them
        whose evidence is most like the blend.
        """
        heaviest = self.answers[np.argmax(weights)]
        if heaviest.candidate.graph is not None:
            return heaviest
        some = self.evidence[:, :: 1 + self.evidence.shape[1] // 2000].reshape(len(weights), -1)
        pairs = zip(self.answers, some @ (weights @ some), strict=True)
        return max(pairs, key=lambda pair: (pair[0].candidate.graph is not None, pair[1]))[0]

    def shares(self, weights: Vector) -> dict[str, float]:
        """Return each expert's share of the weights, the largest first."""
        shares, order = weights / (weights.sum() or 1), np.argsort(-weights, kind="stable")
        return {self.answers[place].expert.name: float(shares[place]) for place in order}

    def settings(self, weights: Vector) -> dict[str, Any]:
        leader = self.leader(weights)
        return {
            "weights": self.shares(weights),
            "representation": leader.expert.name,
            **leader.ran,
            **leader.expert.notes,
        }


def ask(
    experts: Sequence[Expert],
    sample: Sample,
    classifier: str,
    folds: Folds | None = None,
    scalings: Sequence[Preparation] = (),
) -> Votes:
    """`classifier` is "ls" or "poisson" for every expert with a graph, or "auto" for its own.

    `scalings` are those that each fold's labels choose, where labels chose the sample's.
    """
    y, n_classes = sample.inputs.y, len(sample.prior)
    folds, answers = folds or Folds.of(sample.inputs), []
    evidence = np.empty((len(experts), len(y), n_classes), np.float32)
    held_out = np.zeros((len(experts), len(folds.points), n_classes), np.float32)

    def ask_without(fold: int | None) -> None:
        if fold is None:
            logger.debug("asking %d experts", len(experts))
            for place, (answer, votes) in enumerate(_answers(experts, sample, y, classifier)):
                answers.append(answer)
                evidence[place] = votes
            return
        logger.debug("holding out fold %d of %d", fold + 1, folds.count)
        points, visible = folds.points[folds.fold == fold], y.copy()
        visible[points] = UNLABELED
        if len(np.unique(visible[visible != UNLABELED])) > 1:
            # Backwards, so that two threads start on different parts of the work that they share.
            seen = sample.seen_by(visible, scalings[fold] if scalings else sample.preparation)
            found = _answers(experts[::-1], seen, visible, classifier)
            held_out[::-1, folds.fold == fold] = [votes[points] for _, votes in found]

    in_parallel(ask_without, [None, *range(folds.count)], "Cross-validating")
    return Votes(sample, folds, answers, evidence, held_out)


def _answers(
    experts: Sequence[Expert], sample: Sample, y: Labels, classifier: str
) -> Iterator[tuple[Answer, Matrix]]:
    """Yield each expert's answer and its n × classes evidence. It sees only the classes in y."""
    present, y = present_classes(y)
    inputs = sample.inputs.with_labels(y)
    for expert in experts:
        rounds, candidate = _last_round(expert, inputs)
        ran = {"rounds": candidate.notes.get("rounds", rounds)}
        ran |= {"classifier_rounds": 0} if classifier == "auto" else {}
        if candidate.scores is not None and (classifier == "auto" or candidate.graph is None):
            ran |= {"classifier": "own", **candidate.notes}
            probabilities = candidate.scores
        elif classifier == "poisson":
            ran |= {"classifier": "poisson"}
            probabilities = poisson_scores(candidate.graph, one_hot(inputs.y)).probabilities
        else:
            ran |= {"classifier": "ls", "trade_off": expert.trade_off}
            probabilities = _spread_roughly(candidate.graph, inputs.y, expert.trade_off)
        votes = np.zeros((len(y), len(sample.prior)), np.float32)
        votes[:, present] = as_evidence(probabilities)
        yield Answer(expert, candidate, ran), votes


def present_classes(y: Labels) -> tuple[Indices, Labels]:
    """Return the classes that have a label, and the labels as positions among those."""
    present = np.unique(y[y != UNLABELED])
    return present, np.where(y == UNLABELED, y, np.searchsorted(present, y))


def _last_round(expert: Expert, inputs: Inputs) -> tuple[int, Candidate]:
    degree = min(expert.degree_factor * inputs.degree, max(1, (len(inputs.X) - 1) / 2))

    def run() -> tuple[int, Candidate]:
        method, width = expert.method, inputs.X.shape[1]
        number, last = next(
            run_method(method, inputs, expert.settings, last_only=True, degree=degree)
        )
        return number, as_expert(last, width) if is_user_defined(method) else last

    # A method that names no labels makes the same candidate in every fold.
    return run() if takes(expert.method, "y") else inputs.memo.label_free.once(id(expert), run)


def _spread_roughly(graph: Graph, y: Labels, trade_off: float) -> Matrix:
    S, Y = normalised(graph).astype(np.float32), one_hot(y).astype(np.float32)
    (F,), _ = solve_shifted(S, Y, [trade_off], TOLERANCE)
    F = np.maximum(F, 0) + TOLERANCE * Y.mean()
    return F / F.sum(axis=1, keepdims=True)


def as_evidence(probabilities: Matrix) -> Matrix:
    """Return log probabilities on one scale for all experts, with no leaning to any class."""
    return standardised(centred_logs(probabilities))


def centred_logs(probabilities: Matrix) -> Matrix:
    logs = np.log(probabilities.astype(np.float32) + SMOOTHING / probabilities.shape[1])
    return logs - logs.mean(axis=1, keepdims=True)
