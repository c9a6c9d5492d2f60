"""The history of the rounds, and whether it shows that more labels have stopped helping."""

from itertools import pairwise
from typing import Any

import numpy as np

from jointgraph.arrays import UNLABELED
from jointgraph.classifiers.labels import RARE, is_rare
from jointgraph.labeling.reading.remembered import learn_alike
from jointgraph.labeling.reading.request import RoundRequest
from jointgraph.labeling.round.labeler import LabelingRound
from jointgraph.tables.labels import class_key

MORE_LABELS, LEAST_GAIN = 1.2, 0.005
"""Labels have stopped helping if this many times as many gain less than this."""
RARE_LABELS = 30
"""They have not while a rare class has fewer."""
DRY_LABELS = 50
"""A search has run dry if this many labels in a row found nothing."""

History = list[dict[str, Any]]


def history(request: RoundRequest, done: LabelingRound) -> History:
    earlier, estimate = request.earlier, done.estimate
    labels, before = int(np.count_nonzero(done.y != UNLABELED)), request.history
    gain = _gain(request, done)
    is_same = bool(earlier and learn_alike(request.options, earlier))
    if before and before[-1]["labels"] >= labels:  # this run takes the place of that round
        last = before[-1]["gain"] if before[-1]["labels"] == labels else None
        gain = None if gain is None or last is None else gain + last
        is_same &= before[-1]["same_options"]
    now: dict[str, Any] = {
        "labels": labels,
        "accuracy": estimate and estimate.accuracy,
        "interval": estimate and [estimate.low, estimate.high],
        "gain": gain,
        "same_options": is_same,
        "unfair": bool(done.unfair),
    }
    if request.find is not None:
        now["found"] = {
            request.data.classes[request.find]: int(np.count_nonzero(done.y == request.find))
        }
    return [*(each for each in before if each["labels"] < labels), now]


def stalled_since(rounds: History, done: LabelingRound) -> int | None:
    """Return the count of labels since which more of them have not helped, if there is one."""
    if found := rounds[-1].get("found"):
        last = rounds[-1]["labels"] - DRY_LABELS
        dry = (each["labels"] for each in rounds if each.get("found") == found)
        return next((labels for labels in dry if labels <= last), None)
    return no_gain_since(rounds, _least_gain(done))


def no_gain_since(rounds: History, least: float = LEAST_GAIN) -> int | None:
    gained = 0.0
    for later, earlier in pairwise(reversed(rounds)):
        if later["gain"] is None:
            break
        gained += later["gain"]
        if rounds[-1]["labels"] >= MORE_LABELS * earlier["labels"]:
            return earlier["labels"] if gained < least else None
    return None


def _gain(request: RoundRequest, done: LabelingRound) -> float | None:
    """Return how much more often the unlabeled rows should be right than in the earlier run.

    Two rounds' estimates differ by more than a round gains, so this judges both rounds'
    predictions by the probabilities of this one. Rows count by their classes' weights.
    """
    queue = request.record.queue(request.data.label)
    guesses = [queue.get(key, "") for key in request.keys]
    rows = np.flatnonzero((done.y == UNLABELED) & [*map(bool, guesses)])  # not those added since
    if not (done.estimate and done.labeler and len(rows)):
        return None
    places = {class_key(name): place for place, name in enumerate(request.data.classes)}
    places = {guess: places.get(class_key(guess), -1) for guess in set(guesses)}
    before = np.array([places[guesses[row]] for row in rows])
    worth = done.labeler.weighted(done.probabilities[rows])
    was_right = np.where(before < 0, 0, worth[np.arange(len(rows)), before])
    return float(np.sum(worth.max(axis=1) - was_right) / worth.sum())


def _least_gain(done: LabelingRound) -> float:
    """Accuracy hardly shows a rare class, so ask for less, and first for enough of its labels."""
    if not done.estimate:
        return LEAST_GAIN
    sizes = done.probabilities.sum(axis=0)
    counts = np.bincount(done.y[done.y != UNLABELED], minlength=len(sizes))
    if np.any(is_rare(sizes) & (counts < RARE_LABELS)):
        return -np.inf
    return float(LEAST_GAIN * min(1, RARE * sizes.min() / sizes.max()))
