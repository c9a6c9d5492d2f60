"""Each source's coverage and accuracy, and the rows where it is most likely wrong."""

from collections.abc import Collection
from typing import Any

import numpy as np

from jointgraph.arrays import UNLABELED, Labels
from jointgraph.labeling.estimates.audit import Estimate, jeffreys
from jointgraph.labeling.estimates.figures import Figures
from jointgraph.methods.hints.matrix import of_source

LEAST_SAMPLED, MOST_DOUBTED = 5, 5


def judged_sources(figures: Figures, hidden: Collection[int]) -> list[dict[str, Any]]:
    """The widest source comes first. No row of the `hidden` ones is named."""
    request, done, classes = figures.request, figures.done, figures.request.data.classes
    if request.sources is None or request.hints is None:
        return []
    hints, predicted, shown = request.hints.tocsc(), done.predicted, figures.is_open.copy()
    shown[[*hidden]] = False
    judged = []
    for source, name in enumerate(request.sources.names):
        said = of_source(hints, source)
        rows = np.flatnonzero(
            (said != UNLABELED) & (said != predicted) & shown & bool(done.labeler)
        )
        chances = done.probabilities[rows, said[rows]].round(4)
        doubted = [
            {
                "row": row,
                "hint": classes[said[row]],
                "predicted": classes[predicted[row]],
                "chance": float(done.probabilities[row, said[row]]),
            }
            for row in rows[
                np.lexsort((request.data.table.ranks[rows], chances))[:MOST_DOUBTED]
            ].tolist()
        ]
        right = _accuracy(figures, said)
        judged.append(
            {
                "name": name,
                "coverage": float(np.mean(said != UNLABELED)),
                "accuracy": right and right.value,
                "interval": right and [right.low, right.high],
                "doubted": doubted,
            }
        )
    return sorted(judged, key=lambda each: -each["coverage"])


def _accuracy(figures: Figures, said: Labels) -> Estimate | None:
    """Only the sample counts, since the queue seeks out wrong hints.

    A skipped audit row is wrong at the interval's low end, and right at its high end.
    """
    if not (audit := figures.audit):
        return None
    is_covered = said[audit.weights.drawn] != UNLABELED
    rows, weights = audit.weights.drawn[is_covered], audit.weights.stands_for[is_covered]
    is_right, is_skipped = said[rows] == audit.y[rows], audit.is_open[rows]
    if np.sum(~is_skipped) < LEAST_SAMPLED:
        return None
    value = np.average(is_right[~is_skipped], weights=weights[~is_skipped])
    size = weights.sum() ** 2 / np.sum(weights**2 / audit.worth[rows])  # Kish's
    low = jeffreys(np.average(is_right, weights=weights), size)[0]
    high = jeffreys(np.average(is_right | is_skipped, weights=weights), size)[1]
    return Estimate(*map(float, (value, min(low, value), max(high, value))))
