"""--find, --accept, --balanced and the totals, on data whose classes are known: a study's loop."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from sklearn.metrics import recall_score

from jointgraph.arrays import Labels, Matrix
from jointgraph.labeling.round.labeling_round import balancing_weights
from jointgraph.study.simulations.project import SimulatedProject, as_table, unfair_starts

RARE_SHARE = 0.05
"""A class with a smaller share of the rows is searched for."""


def answers(
    X: Matrix,
    truth: Labels,
    seed: int,
    rows: int,
    labels: list[int],
    accept: float,
    to_accept: list[int],
) -> Iterator[dict[str, Any]]:
    """Label a sample of `rows` rows up to each count of `labels`, in each of several ways.

    Under --accept, the counts after the first are `to_accept`.
    """
    shuffled, shares = (
        np.random.default_rng(seed).permutation(len(truth)),
        np.bincount(truth) / len(truth),
    )
    pool, rarest = shuffled[:rows], shares.argmin()
    started = partial(SimulatedProject, as_table(X[pool]), truth[pool], seed=seed)

    def graded(strategy: str, number: int, project: SimulatedProject) -> dict[str, Any]:
        record = {"strategy": strategy, "round": number} | project.graded()
        record |= {"share": shares[rarest], "skew": shares.max() / shares[rarest]}
        record["found"] = np.sum(project.truth[~project.is_open] == rarest)
        return record | (_answered(project, accept) if project.model.labeler else {})

    for number, count in enumerate(labels[1:], 2):
        yield graded("random", number, started(np.arange(count)))
    first = started(np.arange(0)).follow_queue(labels[0])
    asked: dict[str, Any] = {"priority": {}, "accept": {"accept": accept}}
    asked |= {"find": {"find": str(rarest)}} if shares[rarest] < RARE_SHARE else {}
    for strategy, options in asked.items():
        project = first.fork(**options)
        for number, count in enumerate(to_accept if "accept" in options else labels[1:], 2):
            yield graded(strategy, number, project.follow_queue(count))
    for strategy, project in unfair_starts(X[pool], truth[pool], labels[1], seed):
        yield graded(strategy, 2, project)
        yield graded(strategy, 3, project.follow_queue(2 * labels[1]))


def _answered(project: SimulatedProject, accept: float) -> dict[str, Any]:
    rows, figures = project.is_open, project.figures
    truth, probabilities = project.truth[rows], figures.done.probabilities
    plain, weighed = project.predicted[rows], probabilities[rows] * balancing_weights(probabilities)
    right, balanced = plain == truth, project.classes[weighed.argmax(axis=1)]
    cut = figures.cuts.cut(accept) if figures.cuts else np.inf
    accepted = replace(project.rows, least_confidence=cut).accepted[rows]
    counts, order = np.arange(1, len(right) + 1), np.argsort(-project.rows.confidence[rows])
    most = counts[right[order].cumsum() >= accept * counts].max(initial=0)

    def balanced_accuracy(predicted: Labels) -> float:
        return recall_score(truth, predicted, labels=np.unique(truth), average="macro")

    return {
        "plain_recall": balanced_accuracy(plain),
        "balanced_recall": balanced_accuracy(balanced),
        "balanced_error": np.mean(balanced != truth),
        "useless": int(figures.is_useless),
        "accepts": int(accepted.any()),
        "false_promise": int(accepted.any() and right[accepted].mean() < accept),
        "true_cut": most / len(right),
        "share_of_true_cut": min(1, accepted.sum() / most) if most else None,
    }
