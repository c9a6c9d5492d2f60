"""Judge and grade predictions of several labels a row. Their error is 1 less their micro-F1."""

from typing import Any

import numpy as np

from jointgraph.arrays import UNLABELED, Matrix, Tags, Vector, is_labeled
from jointgraph.methods.tags.scores import TagScores, f1_scores, f1_terms, f1_told_count

SWAPS = 4999


def judged(scores: TagScores, validation: Tags) -> tuple[float | None, float | None, Tags]:
    """Return the validation error, the Brier score, and the predictions."""
    predictions, known = scores.chosen.astype(np.int8), validation != UNLABELED
    if not known.any():
        return None, None, predictions
    brier = np.sum((scores.probabilities - validation)[known] ** 2) / is_labeled(validation).sum()
    error = 1 - f1_scores(scores.chosen, validation)["micro_f1"]
    return error, round(float(brier), 5), predictions


def grades(predictions: Tags, probabilities: Matrix, test: Tags) -> dict[str, Any]:
    found, told = f1_scores(predictions == 1, test), f1_told_count(probabilities, test)
    return {"test_error": 1 - found["micro_f1"], **found, "micro_f1_told_count": told}


def paired_test(ours: Tags, theirs: Tags, test: Tags) -> dict[str, Any]:
    """Swap the two models' predictions in random rows, and see how often the gap is as wide."""
    terms = np.array(
        [[t.sum(axis=1) for t in f1_terms(each == 1, test)] for each in (ours, theirs)]
    )
    totals, steps = terms.sum(axis=2)[..., None], (terms[1] - terms[0]).astype(np.float32)
    steps, rng = steps[:, steps.any(axis=0)], np.random.default_rng(0)

    def gaps(moved: Matrix) -> Vector:
        first, second = (
            2 * hits / np.maximum(n, 1) for hits, n in (totals[0] + moved, totals[1] - moved)
        )
        return first - second

    gain = float(gaps(np.zeros((2, 1)))[0])
    swapped = np.array([steps @ rng.integers(2, size=steps.shape[1]) for _ in range(SWAPS)]).T
    as_wide = np.count_nonzero(abs(gaps(swapped)) >= abs(gain) - 1e-12)
    errors = terms[:, 1] - 2 * terms[:, 0]
    return {
        "wins": int(np.sum(errors[0] < errors[1])),
        "losses": int(np.sum(errors[0] > errors[1])),
        "p_value": (as_wide + 1) / (SWAPS + 1),
        "f1_gain": gain,
    }
