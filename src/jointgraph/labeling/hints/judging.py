"""Each source's coverage and accuracy, and the rows where it is most likely wrong."""

from collections.abc import Collection
from typing import Any

import numpy as np

from jointgraph.arrays import UNLABELED, Labels
from jointgraph.labeling.estimates.audit import Estimate
from jointgraph.labeling.estimates.figures import Figures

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
        said = hints[:, [source]].toarray().ravel() - 1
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
            for row in rows[np.lexsort((request.ranks[rows], chances))[:MOST_DOUBTED]].tolist()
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
    """The queue seeks out wrong hints, so the unlabeled rows are judged by the sample alone."""
    covered, audit = said != UNLABELED, figures.audit
    if not audit or np.sum((covered & ~audit.is_open)[audit.weights.drawn]) < LEAST_SAMPLED:
        return None
    known = np.sum(covered & (said == audit.y))
    return Estimate(*(float((known + each) / covered.sum()) for each in audit.total(said, covered)))
