"""Mix rows that are drawn at random, each with a known chance, into the queue."""

import numpy as np
from scipy.stats import rankdata

from jointgraph.arrays import Indices, Vector
from jointgraph.labeling.reading.request import RoundRequest
from jointgraph.labeling.round.labeling_round import LabelingRound
from jointgraph.project.draws import DOUBT, FIND, Draw, Queue

FOCUS, LEAST_FOCUS = 4, 0.25
"""Under --accept, how much likelier the rows above the cut are, and their least share."""


def queue_of(request: RoundRequest, done: LabelingRound) -> tuple[Indices, Queue]:
    """Audit rows that were passed over come first again, and skipped rows last."""
    order, skipped, seed = done.order, request.skipped, request.options.seed or 0
    owed, last = order[(request.audited & ~skipped)[order]], order[skipped[order]]
    pool, weights = order[~(request.audited | skipped)[order]], audit_weights(request, done)
    pool, chances = with_audit_rows(
        pool, weights, request.audit_share, len(done.y) - len(pool), seed
    )
    order = np.r_[owed, pool, last]
    before = [request.draws.get(row, Draw(DOUBT, 0)).chance for row in np.r_[owed, last].tolist()]
    chances = np.r_[before[: len(owed)], chances, before[len(owed) :]]
    confidence = np.nan_to_num(done.confidence[order]).astype(np.float32)
    sureness = (rankdata(confidence) - 0.5) / max(len(order), 1)
    reason, keys = DOUBT if request.find is None else FIND, [request.keys[row] for row in order]
    return order, Queue(
        request.record.last_round + 1, reason, keys, chances, len(owed) + len(pool), sureness
    )


def with_audit_rows(
    order: Indices, weights: Vector, share: float, answered: int, seed: int
) -> tuple[Indices, Vector]:
    """Return the queue, and the chance with which each place's row was drawn, or 0.

    Each audit row is drawn from all rows further down, in proportion to its weight. The pattern
    of places goes on from the rows `answered` so far, so short rounds keep the share.
    """
    is_audit = np.diff(np.floor(share * (answered + np.arange(len(order) + 1)) + 1e-9)) > 0
    race = np.random.default_rng([seed, answered]).exponential(size=len(order)) / weights[order]
    queue: dict[int, None] = {}
    by_priority, at_random = (
        (row for row in rows.tolist() if row not in queue)
        for rows in (order, order[np.argsort(race)])
    )
    for is_drawn in is_audit.tolist():
        queue[next(at_random if is_drawn else by_priority)] = None
    rows = np.array([*queue], int)
    return rows, is_audit * weights[rows] / weights[rows][::-1].cumsum()[::-1]


def audit_weights(request: RoundRequest, done: LabelingRound) -> Vector:
    """Return how likely each row is to be drawn, compared with the others."""
    weights, accept = np.ones(len(done.y)), request.options.accept
    if done.labeler is None or not len(done.order):
        return weights
    if request.find is not None:  # about in proportion to each row's standard deviation
        chance = done.probabilities[:, request.find]
        weights = np.sqrt(chance + chance[done.order].mean() + 1e-9).round(4)
    if accept:  # the cut is expected where half of the allowed errors are used up
        confidence = done.confidence.astype(np.float32)
        ranked, counts = -np.sort(-confidence[done.order]), np.arange(1, len(done.order) + 1)
        is_above = ranked.cumsum(dtype=float) >= counts * (1 + accept) / 2
        weights[confidence >= ranked[max(is_above.sum() - 1, int(LEAST_FOCUS * len(ranked)))]] *= (
            FOCUS
        )
    return weights
