"""The history of the rounds, and whether it shows that more labels have stopped helping."""

from itertools import pairwise
from typing import Any

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, softmax

from jointgraph.arrays import UNLABELED, Indices
from jointgraph.classifiers.labels import RARE, is_rare
from jointgraph.labeling.estimates.audit import Audit, Estimate
from jointgraph.labeling.estimates.figures import Figures
from jointgraph.labeling.estimates.tag_figures import TagFigures
from jointgraph.labeling.reading.remembered import learn_alike
from jointgraph.labeling.reading.request import RoundRequest
from jointgraph.tables.label_cells import class_key

MORE_LABELS, LEAST_GAIN = 1.2, 0.005
"""Labels have stopped helping if this many times as many gain less than this."""
RARE_LABELS = 30
"""They have not while a rare class has fewer."""
DRY_LABELS = 50
"""A search has run dry if this many labels in a row found nothing."""

History = list[dict[str, Any]]


def history(request: RoundRequest, figures: Figures) -> History:
    earlier, estimate, done = request.earlier, figures.accuracy, figures.done
    labels, before = int(np.count_nonzero(done.y != UNLABELED)), request.history
    gain = None if request.data.syntax else _gain(request, figures)
    is_same = bool(earlier and learn_alike(request.options, earlier))
    if before and before[-1]["labels"] >= labels:  # this run takes the place of that round
        # Whatever has changed since, such as more rows, is no gain of more labels.
        gain = before[-1]["gain"] if before[-1]["labels"] == labels and is_same else None
        is_same &= before[-1]["same_options"]
    now: dict[str, Any] = {
        "labels": labels,
        "accuracy": estimate and estimate.value,
        "interval": estimate and [estimate.low, estimate.high],
        "gain": gain,
        "same_options": is_same,
        "unfair": bool(figures.fairness.cause),
        "cause": figures.fairness.of_table,
    }
    if request.find is not None:
        now["found"] = {request.data.classes[request.find]: int(request.data.counts[request.find])}
    if isinstance(figures, TagFigures):
        f1 = figures.micro_f1
        now |= {"micro_f1": f1 and f1.value, "micro_f1_interval": f1 and [f1.low, f1.high]}
    return [*(each for each in before if each["labels"] < labels), now]


def stalled_since(rounds: History, figures: Figures) -> int | None:
    """Return the count of labels since which more of them have not helped, if there is one."""
    if figures.totals is None or figures.is_useless:
        return None
    if found := rounds[-1].get("found"):
        last = rounds[-1]["labels"] - DRY_LABELS
        dry = (each["labels"] for each in rounds if each.get("found") == found)
        return next((labels for labels in dry if labels <= last), None)
    return no_gain_since(rounds, _least_gain(figures.request.data.counts, figures.totals))


def no_gain_since(rounds: History, least: float = LEAST_GAIN) -> int | None:
    gained = 0.0
    for later, earlier in pairwise(reversed(rounds)):
        if later["gain"] is None:
            break
        gained += later["gain"]
        if rounds[-1]["labels"] >= MORE_LABELS * earlier["labels"]:
            # The accuracy also rises as hard rows get labels, which helps as much.
            rise = (rounds[-1]["accuracy"] or 0) - (earlier["accuracy"] or 0)
            return earlier["labels"] if max(gained, rise) < least else None
    return None


def _gain(request: RoundRequest, figures: Figures) -> float | None:
    """Return how much more often the unlabeled rows should be right than in the earlier run.

    Two rounds' estimates differ by more than a round gains, so this judges both rounds'
    predictions by this one's probabilities, as sharp as the sample shows them to be. Rows count by
    their classes' weights.
    """
    done, earlier = figures.done, request.record.guesses(request.data.label)
    guesses = [earlier.get(key, "") for key in request.keys]
    rows = np.flatnonzero(figures.is_open & [*map(bool, guesses)])  # not those added since
    if not (figures.audit and done.labeler and len(rows)):
        return None
    places = {class_key(name): place for place, name in enumerate(request.data.classes)}
    now = {guess: request.class_list.now(guess, request.data.classes) for guess in set(guesses)}
    places = {guess: places.get(class_key(name), -1) for guess, name in now.items()}
    before = np.array([places[guesses[row]] for row in rows])
    logits = _sharpness(figures.audit) * np.log(done.probabilities[rows] + 1e-12)
    worth = done.labeler.weighted(softmax(logits, axis=1))
    was_right = np.where(before < 0, 0, worth[np.arange(len(rows)), before])
    return float(
        np.sum(worth[np.arange(len(rows)), done.predicted[rows]] - was_right) / worth.sum()
    )


def _sharpness(audit: Audit) -> float:
    """Return the power of the probabilities that fits the sample's labels best, from 0 to 2."""
    drawn, stands_for = audit.weights.drawn, audit.weights.stands_for
    logs, y = np.log(audit.probabilities[drawn] + 1e-12), audit.y[drawn]

    def loss(power: float) -> float:
        return -log_softmax(power * logs, axis=1)[np.arange(len(y)), y] @ (stands_for * (y >= 0))

    return round(float(minimize_scalar(loss, bounds=(0, 2)).x), 3)


def _least_gain(counts: Indices, unlabeled: list[Estimate]) -> float:
    """Accuracy hardly shows a rare class, so ask for less, and first for enough of its labels."""
    sizes = counts + [each.value for each in unlabeled]
    if np.any(is_rare(sizes) & (counts < RARE_LABELS)):
        return -np.inf
    return float(LEAST_GAIN * min(1, RARE * sizes.min() / sizes.max()))
