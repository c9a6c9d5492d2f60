"""How many rows each row of the sample stands for.

A draw speaks for its pool: the rows that were unlabeled then. What holds of the rows that are
unlabeled now is what holds of the pool, less what is known of the rows labeled since. Later draws
have less to take away, so they count more, as in Farquhar, Gal and Rainforth (2021).
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from jointgraph.arrays import Indices, Mask, Vector
from jointgraph.project.draws import AUDIT, Draw

LEAST_DRAWS = 10
"""Until rows have been open to so many draws, nothing is known of them."""
MOST_UNKNOWN = 0.1
"""The share of such rows up to which a figure is stated, with an interval that allows for them."""


class Weights(NamedTuple):
    drawn: Indices
    stands_for: Vector
    """For each of the drawn rows, that many rows of the pool."""
    in_pool: Vector
    """For each row of the table, the share of the draws that it was open to."""
    typical: float
    """What an unlabeled row would stand for, had it been drawn."""
    draws_needed: int


def weights_of(
    counted: Mask, is_open: Mask, draws: Mapping[int, Draw], arrivals: Indices, ranks: Indices
) -> Weights:
    """`draws` are in their order, and `arrivals` are the rounds after which the rows came.

    A `counted` row that is no audit row is taken as drawn from the rows that came with it.
    """
    if not is_open.any():
        return Weights(
            np.flatnonzero(counted), np.ones(counted.sum()), np.zeros(len(counted)), 1, 0
        )
    came = np.flatnonzero(~is_open & ~np.isin(np.arange(len(is_open)), [*draws]))
    taken = np.r_[came[np.argsort(ranks[came])], [*draws]].astype(int)
    time = np.full(len(is_open), len(taken))
    time[taken] = np.arange(len(taken))
    drawn = taken[counted[taken]]
    rounds, batch = np.unique(arrivals, return_inverse=True)
    members = [np.flatnonzero(batch == each) for each in range(len(rounds))]

    covers, lift = batch[drawn, None] == np.arange(len(rounds)), np.ones(len(drawn))
    for at, draw in enumerate(map(draws.get, drawn.tolist())):
        if draw and draw.reason == AUDIT:
            covers[at] |= rounds < draw.round
            lift[at] = draw.chance * draw.pool
    left = [len(rows) - np.searchsorted(np.sort(time[rows]), time[drawn]) for rows in members]
    pools, unlabeled = np.sum(covers.T * left, axis=0), np.bincount(batch, is_open)
    shares = covers.T * (covers @ unlabeled / (pools * np.maximum(pools - 1, 1)))
    # A draw from a part of the table covers that part as well as several from all of it would.
    counts = len(is_open) / (covers @ np.bincount(batch)) * ~is_open[drawn] @ covers
    totals = np.where(counts > LEAST_DRAWS - 1e-6, shares.sum(axis=1), 0)
    shares /= np.where(totals > 0, totals, np.inf)[:, None]

    in_pool = np.zeros(len(is_open))
    for rows, own in zip(members, shares, strict=True):
        in_pool[rows] = np.r_[0, own.cumsum()][np.searchsorted(time[drawn], time[rows], "right")]
    stands_for = shares[batch[drawn], np.arange(len(drawn))] * pools / lift
    typical = np.square(shares) @ pools @ unlabeled / max(unlabeled @ (totals > 0), 1)
    worst = np.sort(counts[batch[is_open]])[int(MOST_UNKNOWN * is_open.sum()) :][:1]
    needed = int(np.ceil(LEAST_DRAWS - 1e-6 - worst.min(initial=LEAST_DRAWS)))
    return Weights(drawn[stands_for > 0], stands_for[stands_for > 0], in_pool, typical, needed)
