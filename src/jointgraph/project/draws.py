"""The queue of the rows that a round asks for, and why each answered row was chosen."""

from collections.abc import Collection, Sequence
from math import sqrt
from typing import NamedTuple

import numpy as np

from jointgraph.arrays import Vector

AUDIT, DOUBT, FIND = "audit", "doubt", "find"
PICKED = "picked"
"""A person chose the row, out of turn."""
LEAST_FILLED = 1 / 3
"""The share of a queue's top that has labels, if someone went through it."""
LEAST_ALONE = 3


class Draw(NamedTuple):
    reason: str
    round: int
    """Whose queue the row was in. Rows that came later had no chance."""
    chance: float = 0
    """With which an audit row was drawn from its pool."""
    pool: int = 0
    """The rows that were left to draw."""
    sureness: float = 0.5
    """For a picked row, the share of the queue of which the model was less sure."""


class Queue(NamedTuple):
    round: int
    reason: str
    """Of the rows that are no audit rows."""
    keys: list[str]
    chances: Vector
    """For each place: 0, or the chance with which its audit row was drawn."""
    pool: int
    """The rows from the first place to the last that could be drawn."""
    sureness: Vector
    """For each place, as in a draw."""

    def draw(self, place: int) -> Draw:
        if chance := float(self.chances[place]):
            return Draw(AUDIT, self.round, chance, self.pool - place)
        return Draw(self.reason, self.round)


def picked(queues: Sequence[Queue], place: int | None) -> Draw:
    """For a row that was labeled out of turn, and had this place in the last queue, or none."""
    if place is None or not len(queues[-1].sureness):
        return Draw(PICKED, 0)
    return Draw(PICKED, queues[-1].round, sureness=float(queues[-1].sureness[place]))


def in_turn(
    queues: Sequence[Queue], answered: Collection[str], closed: Collection[str]
) -> dict[str, Draw]:
    """Return the draws of the rows that were answered from the top of a queue, in its order.

    An audit row that was passed over there is drawn too. `closed` rows were answered before.
    """
    left, draws = {*answered}, dict[str, Draw]()
    untried = [*queues]
    while left and untried:
        tops = [_top(queue, left, {*closed, *draws} if draws else closed) for queue in untried]
        best = max(range(len(tops)), key=lambda at: (tops[at][0], at))
        if not (places := tops[best][1]):
            break
        queue = untried.pop(best)
        for place in places:
            if (key := queue.keys[place]) in left or queue.chances[place]:
                draws[key] = queue.draw(place)
        left -= draws.keys()
        if len(left) < len(places) / 2:  # a few strays may top another queue by chance
            break
    return draws


def _top(queue: Queue, answered: set[str], closed: Collection[str]) -> tuple[float, list[int]]:
    """Return how clearly the answers crowd at the queue's top, and the places that they reach."""
    places = [place for place, key in enumerate(queue.keys) if key not in closed]
    least = max(LEAST_FILLED, sqrt(len(answered) / max(queue.pool, len(answered))))
    audited = [place for place in places if queue.chances[place]]
    tops = []
    for each in places, audited:
        excess = np.cumsum([0, *((queue.keys[place] in answered) - least for place in each)])
        tops.append((float(excess.max()), each[: excess.argmax()]))
    # Someone who only wants the figures may label the audit rows alone.
    is_alone = tops[1][0] > tops[0][0] and len(tops[1][1]) >= max(LEAST_ALONE, len(answered) / 2)
    return tops[is_alone]
