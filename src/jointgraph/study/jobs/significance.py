"""Do two selected models err equally often on the same test points? McNemar's test tells."""

import hashlib
from collections.abc import Iterator
from itertools import permutations
from typing import Any

import numpy as np
from scipy.stats import binomtest

from jointgraph.arrays import Labels, is_labeled
from jointgraph.study.tags import paired_test

Row = dict[str, Any]


def mcnemar(wins: int, losses: int) -> float:
    """Return the exact two-sided p-value, from the points that only one of the two gets right."""
    return float(binomtest(wins, wins + losses).pvalue) if wins + losses else 1.0


def comparisons(models: list[Row], test: Labels) -> Iterator[Row]:
    """Test each model of a run against each other one."""
    points = np.flatnonzero(is_labeled(test)).astype("<i8")
    guesses, test = [np.array(model["predictions"])[points] for model in models], test[points]
    tested = {"test_points": len(points), "test_set": hashlib.sha256(points.data).hexdigest()[:8]}
    best = {name: _best_baseline(models, name) for name in {m["classifier"] for m in models}}
    for (model, ours), (rival, theirs) in permutations(zip(models, guesses, strict=True), 2):
        yield {
            "method": model["method"],
            "classifier": model["classifier"],
            "rival_method": rival["method"],
            "rival_classifier": rival["classifier"],
            "best_baseline": rival is best[model["classifier"]],
            **(_by_mcnemar if test.ndim == 1 else paired_test)(ours, theirs, test),
            **tested,
        }


def _by_mcnemar(ours: Labels, theirs: Labels, test: Labels) -> Row:
    lead = (ours == test).astype(int) - (theirs == test)
    wins, losses = int(np.sum(lead > 0)), int(np.sum(lead < 0))
    return {"wins": wins, "losses": losses, "p_value": mcnemar(wins, losses)}


def _best_baseline(models: list[Row], classifier: str) -> Row | None:
    """Pick on validation, and pick none where there are no validation labels."""
    classifier = "ls" if classifier == "own" else classifier
    baselines = [m for m in models if m["baseline"] and m["classifier"] == classifier]
    judged = [model for model in baselines if model["val_error"] is not None]
    return min(judged, key=lambda model: (model["val_error"], model["val_loss"]), default=None)
