"""McNemar's test: do two selected models err equally often on the same test points?"""

import hashlib
from collections.abc import Iterator
from itertools import permutations
from typing import Any

import numpy as np
from scipy.stats import binomtest

from jointgraph.arrays import UNLABELED, Labels

Row = dict[str, Any]


def mcnemar(wins: int, losses: int) -> float:
    """Return the exact two-sided p-value, from the points that only one of the two gets right."""
    return float(binomtest(wins, wins + losses).pvalue) if wins + losses else 1.0


def comparisons(models: list[Row], test: Labels) -> Iterator[Row]:
    """Test each model of a run against each other one."""
    right = [(np.array(model["predictions"]) == test)[test != UNLABELED] for model in models]
    points = np.flatnonzero(test != UNLABELED).astype("<i8")
    tested = {"test_points": len(points), "test_set": hashlib.sha256(points.data).hexdigest()[:8]}
    best = {name: _best_baseline(models, name) for name in {m["classifier"] for m in models}}
    for (model, ours), (rival, theirs) in permutations(zip(models, right, strict=True), 2):
        wins, losses = int(np.sum(ours & ~theirs)), int(np.sum(theirs & ~ours))
        yield {
            "method": model["method"],
            "classifier": model["classifier"],
            "rival_method": rival["method"],
            "rival_classifier": rival["classifier"],
            "best_baseline": rival is best[model["classifier"]],
            "wins": wins,
            "losses": losses,
            "p_value": mcnemar(wins, losses),
            **tested,
        }


def _best_baseline(models: list[Row], classifier: str) -> Row | None:
    """Pick on validation, and pick none where there are no validation labels."""
    classifier = "ls" if classifier == "own" else classifier
    baselines = [m for m in models if m["baseline"] and m["classifier"] == classifier]
    judged = [model for model in baselines if model["val_error"] is not None]
    return min(judged, key=lambda model: (model["val_error"], model["val_loss"]), default=None)
