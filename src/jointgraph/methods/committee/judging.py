"""Judge experts on labels that they have not seen, and let them vote with those weights."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from jointgraph.arrays import UNLABELED, Indices, Labels, Mask, Matrix, Vector
from jointgraph.graphs.threads import in_parallel
from jointgraph.methods.candidate import Candidate, Expert
from jointgraph.methods.committee.folds import deal, near_copies
from jointgraph.methods.committee.panel import Panel
from jointgraph.methods.committee.weighing import Weighing, decisiveness, weigh

FOLDS = 5
MIN_LABELS = 10
"""In classes that have two or more. Fewer can shift the weights, but not grade the result."""


@dataclass(frozen=True)
class Judgement:
    """`groups`, `folds` and `probabilities` have an entry for each labeled point."""

    candidates: list[Candidate]
    weighing: Weighing
    logits: Matrix
    """Points × classes, from all the labels."""
    groups: Indices
    """Near-copies share one."""
    folds: Indices
    probabilities: Matrix | None
    """Each fold's, under weights fitted to the other folds. None with too few labels."""
    votes: Matrix
    """Experts × labeled points × classes."""

    @property
    def has_graph(self) -> Mask:
        return np.array([candidate.graph is not None for candidate in self.candidates])


def judge(
    panel: Panel,
    experts: Sequence[Expert],
    y: Labels,
    validation: Labels,
    prior: Vector,
    announce: Callable[[str], None],
) -> Judgement:
    """No expert sees `validation`. Its labels count for the weights, like held-out ones."""
    labeled = np.flatnonzero(y != UNLABELED)
    groups = near_copies(panel.points, labeled)
    classes = y[labeled[np.unique(groups, return_index=True)[1]]]
    folds = deal(classes, FOLDS, np.random.RandomState(panel.seed))[groups]
    # Holding out a class's only label makes an error that says nothing about the experts.
    counts = np.bincount(classes, minlength=panel.n_classes)
    checkable = counts[counts > 1].sum()
    # A source domain's labels cannot judge a model of the target.
    n_folds = FOLDS if checkable >= FOLDS and panel.domains is None else 0
    fair = (counts[y[labeled]] > 1) & (n_folds > 0)

    votes = np.zeros((len(experts), len(labeled), panel.n_classes), np.float32)
    candidates: list[Candidate] = []
    evidence = np.empty((len(experts), len(y), panel.n_classes), np.float32)

    def ask(fold: int | None) -> None:
        if fold is None:
            announce(f"asking {len(experts)} experts")
            for place, (candidate, answer) in enumerate(panel.ask(experts, y)):
                candidates.append(candidate)
                evidence[place] = answer
            return
        announce(f"holding out fold {fold + 1} of {FOLDS}")
        rows, visible = labeled[folds == fold], y.copy()
        visible[rows] = UNLABELED
        if len(np.unique(visible[visible != UNLABELED])) > 1:
            # Backwards, so that two threads start on different parts of the work that they share.
            answers = [answer[rows] for _, answer in panel.ask(experts[::-1], visible)]
            votes[::-1, folds == fold] = answers

    in_parallel(ask, [None, *range(n_folds)], "Cross-validating")
    trust = decisiveness(evidence) * [expert.trust for expert in experts]
    checked = np.flatnonzero((validation != UNLABELED) & (y == UNLABELED))

    def weighed(rows: Mask) -> Weighing:
        seen = np.concatenate([votes[:, rows], evidence[:, checked]], axis=1)
        return weigh(seen, np.r_[y[labeled[rows]], validation[checked]], prior, trust)

    weighing = weighed(fair)
    n_labels = len(classes) + len(checked)
    probabilities = None
    if n_folds and checkable >= MIN_LABELS:
        probabilities = np.empty(votes.shape[1:])
        for fold in range(n_folds):
            held = folds == fold
            logits = weighed(fair & ~held).logits(votes[:, held], n_labels)
            probabilities[held] = softmax(logits, axis=1)
    logits = weighing.logits(evidence, n_labels)
    return Judgement(candidates, weighing, logits, groups, folds, probabilities, votes)
