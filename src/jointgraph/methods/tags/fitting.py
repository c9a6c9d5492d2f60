"""One whole fit to tags: find the views, ask, weigh, and sum the experts into one model."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit

from jointgraph.arrays import UNLABELED, Graph, Indices, Matrix, Tags, is_labeled, rarest_tags
from jointgraph.graphs.duplicates import Merged
from jointgraph.graphs.ordering import content_order, node_order, row_hashes
from jointgraph.methods.committee.fitting import Fit
from jointgraph.methods.committee.folds import kin_of
from jointgraph.methods.committee.held_out import MIN_LABELS
from jointgraph.methods.committee.preparing import MAX_LABELED, MIN_ROWS
from jointgraph.methods.committee.trend import LinearModel
from jointgraph.methods.inputs import Inputs
from jointgraph.methods.tags.asking import ClassFit, TagVotes
from jointgraph.methods.tags.regressions import RATE_POWER, Regressions, first_weights, level
from jointgraph.methods.tags.views import OWN, Views
from jointgraph.methods.tags.vote import (
    Choice,
    HeldOutTags,
    TagVote,
    class_evidence,
    following_copies,
)
from jointgraph.methods.tags.weighing import Weights, calibrated
from jointgraph.threads import serial_blas

CLASS_TRUST = 0.3
"""The starting weight of the fit that gave each row one class. Tuned."""


class TagFit(NamedTuple):
    vote: TagVote
    probabilities: Matrix
    """Rows × tags. A labeled row's have seen its label."""
    held_out: HeldOutTags | None
    shares: dict[str, float]
    """Each expert's, of the weights."""


def with_tags(
    fit: Fit[Any], inputs: Inputs, Y: Tags, rng: np.random.RandomState
) -> tuple[Fit[Any], TagVote]:
    """Go on from a fit to the `rarest_tags`. It keeps its graph and its representation."""
    classes, seed = ClassFit(fit.probabilities, fit.held_out), rng.randint(2**31)
    vote, found, held_out, shares = fit_tags(
        inputs.X, Y, classes, seed, inputs.graph, inputs.groups
    )
    settings = fit.settings | {"tag_weights": shares, "cut": vote.choice.cut}
    return replace(fit, probabilities=found, held_out=held_out, settings=settings), vote


@serial_blas()
def fit_tags(
    X: Any,
    Y: Tags,
    classes: ClassFit,
    seed: int,
    links: Graph | None = None,
    groups: Indices | None = None,
    names: Matrix | None = None,
) -> TagFit:
    """`names` are the tags' names as rows of X. The order of the rows changes nothing."""
    ties = [row_hashes(Y)] if groups is None else [row_hashes(Y), groups]
    order = content_order(X, *ties) if links is None else node_order(X, links, *ties)
    back, (by_class, held_out) = np.argsort(order), classes
    fit = _fit(
        X[order],
        Y[order],
        ClassFit(by_class[order], held_out and replace(held_out, rows=back[held_out.rows])),
        seed,
        None if links is None else links[order][:, order].sorted_indices(),
        None if groups is None else groups[order],
        names,
    )
    views = fit.vote.views if links is None else fit.vote.views.reordered(back)
    held_out = fit.held_out and fit.held_out.of_rows(order)
    return TagFit(replace(fit.vote, views=views), fit.probabilities[back], held_out, fit.shares)


def _fit(
    X: Any,
    Y: Tags,
    classes: ClassFit,
    seed: int,
    links: Graph | None,
    groups: Indices | None,
    names: Matrix | None,
) -> TagFit:
    shuffled, labeled = np.random.RandomState(seed).permutation(len(Y)), is_labeled(Y)
    held = shuffled[labeled[shuffled]][:MAX_LABELED]
    if classes.held_out:  # of its other rows, it has only probabilities that saw their labels
        held = np.r_[classes.held_out.rows, held[rarest_tags(Y)[held] == UNLABELED]]
    sample = np.union1d(held, shuffled[:MIN_ROWS])
    views = Views.fit(X, links, sample, seed)
    seen = views(X, links)
    kin = kin_of(seen[OWN] if links is None else np.hstack([*seen.values()]), labeled, groups)
    regressions = Regressions(seen, sample, None if names is None else views.own(names))
    votes = TagVotes.of(regressions, Y, classes, np.sort(held), kin)

    answers, evidence, known = votes.answers, votes.evidence, Y[votes.rows]
    trust = CLASS_TRUST * bool(evidence[-2].any())
    by_class = class_evidence(classes.probabilities[sample], votes.shares) - answers.log_odds
    start = np.r_[(1 - trust) * first_weights([*answers.evidence]), trust, RATE_POWER]
    logits = np.tensordot(start[:-1], [*answers.evidence.values(), by_class], 1)
    rate = float(expit(answers.log_odds).mean())
    first = Weights(start, level(logits + RATE_POWER * answers.log_odds, rate))
    weights = first.fitted(evidence, known)
    unseen = np.empty(known.shape)
    for is_in in (votes.folds == fold for fold in np.unique(votes.folds)):
        unseen[is_in] = first.fitted(evidence[:, ~is_in], known[~is_in])(evidence[:, is_in])

    vote = _summed(views, seen, votes, weights)
    probabilities = vote.of_views(seen, classes.probabilities)
    if links is None:
        probabilities = following_copies(probabilities, Y, Merged.of(seen[OWN]).point)
    needs_one = labeled.any() and not (Y == 0).all(axis=1).any() and np.all(Y[labeled] != UNLABELED)
    judged = np.r_[probabilities[sample[~np.isin(sample, votes.rows)]], unseen]
    choice, held_out = Choice.best(judged, bool(needs_one)), None
    spreads = weights.weights[:-1] * np.r_[np.ones(len(answers.evidence)), by_class.std()]
    ranked = [at for at in np.argsort(-spreads, kind="stable") if start[at]]
    shares = {votes.experts[at]: float(spreads[at] / (spreads.sum() or 1)) for at in ranked}
    if votes.n_distinct >= MIN_LABELS:
        choice = calibrated(choice, unseen, known)
        experts = {votes.experts[at]: first.alone(at, evidence, known, choice) for at in ranked}
        copies, n_groups = len(known) - votes.n_distinct, None
        if groups is not None:
            copies, n_groups = 0, votes.n_distinct
        parts = votes.rows, votes.folds, known, unseen, experts, copies, shares, n_groups
        shortfall = classes.held_out.shortfall if classes.held_out else None
        held_out = HeldOutTags(*parts, shortfall=shortfall, choice=choice)
    return TagFit(replace(vote, choice=choice), probabilities, held_out, shares)


def _summed(views: Views, seen: dict[str, Matrix], votes: TagVotes, found: Weights) -> TagVote:
    (*weights, power, rate_power), answers = found.weights.tolist(), votes.answers
    sums = {name: np.zeros((view.shape[1], len(answers.log_odds))) for name, view in seen.items()}
    intercepts = found.offset + (rate_power - power) * answers.log_odds
    for weight, regression in zip(weights, answers.regressions.values(), strict=True):
        sums[regression.view] += weight * regression.weights
        intercepts += weight * regression.intercepts
    linear = LinearModel(np.vstack([*sums.values()]).T, intercepts)
    return TagVote(views, linear, votes.shares, power, Choice(0.5, needs_one=False))
