"""--find, --accept, --balanced and the totals, on data whose classes are known: a study's loop."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.metrics import recall_score

from jointgraph.arrays import UNLABELED, Indices, Labels, Matrix
from jointgraph.labeling.estimates.acceptance import ConfidenceCuts
from jointgraph.labeling.round.labeler import LabelingRound, balancing_weights, label_rows

RARE_SHARE = 0.05
"""A class with a smaller share of the rows is searched for."""


def answers(
    X: Matrix, truth: Labels, seed: int, rows: int, labels: list[int], half_of: int, accept: float
) -> Iterator[dict[str, Any]]:
    """Label a sample of `rows` rows up to each count of `labels`, in each of three orders.

    If the data has `half_of` rows, a last run labels half of that many, at random.
    """
    shuffled = np.random.default_rng(seed).permutation(len(truth))
    shares = np.bincount(truth) / len(truth)
    rarest = shares.argmin()

    def run(size: int, chosen: Indices, finds: bool) -> tuple[LabelingRound, dict[str, Any]]:
        pool, y = shuffled[:size], np.full(min(size, len(truth)), UNLABELED)
        classes, y[chosen] = np.unique(truth[pool[chosen]], return_inverse=True)
        find = classes.tolist().index(rarest) if finds and rarest in classes else None
        done = label_rows(X[pool], y, seed, find=find)
        record = {"labels": len(chosen), "share": shares[rarest]}
        record["error"] = np.mean((classes[done.predicted.clip(0)] != truth[pool])[y == UNLABELED])
        record["skew"] = shares.max() / shares[rarest]
        record["found"] = np.sum(truth[pool[chosen]] == rarest)
        if done.held_out:
            record |= _graded(done, classes, truth[pool][y == UNLABELED], accept)
        return done, record

    start = label_rows(X[shuffled[:rows]], np.full(min(rows, len(truth)), UNLABELED), seed)
    for strategy in ["random", "priority"] + ["find"] * bool(shares[rarest] < RARE_SHARE):
        done = start
        for number, count in enumerate(labels, 1):
            order = np.r_[np.flatnonzero(done.y != UNLABELED), done.order]
            chosen = np.arange(count) if strategy == "random" else order[:count]
            done, record = run(rows, chosen, strategy == "find")
            yield {"strategy": strategy, "round": number, **record}
    if len(truth) >= half_of:
        yield {"strategy": "half", "round": 1, **run(half_of, np.arange(half_of // 2), False)[1]}


def _graded(done: LabelingRound, classes: Labels, truth: Labels, accept: float) -> dict[str, Any]:
    """`classes` are those that have a label, and `truth` is of the unlabeled rows."""
    assert done.held_out
    assert done.totals
    rows = done.y == UNLABELED
    probabilities, weights = done.probabilities[rows], balancing_weights(done.probabilities)
    plain, balanced = (classes[(probabilities * w).argmax(axis=1)] for w in (1, weights))
    right, confidence = plain == truth, probabilities.max(axis=1)

    is_flagged = (done.unfamiliar | done.unreached)[rows]
    accepted = (
        confidence >= ConfidenceCuts.of(done.held_out, confidence).cut(accept)
    ) & ~is_flagged
    counts = np.arange(1, len(right) + 1)
    most = counts[right[np.argsort(-confidence)].cumsum() >= accept * counts].max(initial=0)

    sizes, counted = (np.sum(each[:, None] == classes, axis=0) for each in (truth, plain))
    whole = sizes + np.bincount(done.y[~rows])

    def balanced_accuracy(predicted: Labels) -> float:
        return recall_score(truth, predicted, labels=np.unique(truth), average="macro")

    return {
        "plain_recall": balanced_accuracy(plain),
        "balanced_recall": balanced_accuracy(balanced),
        "balanced_error": np.mean(balanced != truth),
        "accepts": int(accepted.any()),
        "promise_holds": int(right[accepted].mean() >= accept) if accepted.any() else None,
        "share_of_true_cut": min(1, accepted.sum() / most) if most else None,
        "totals_hold": np.mean((done.totals.low <= sizes) & (sizes <= done.totals.high)),
        "totals_width": np.mean((done.totals.high - done.totals.low) / whole),
        "totals_gap": np.mean(abs(done.totals.rows - sizes) / whole),
        "counting_gap": np.mean(abs(counted - sizes) / whole),
    }
