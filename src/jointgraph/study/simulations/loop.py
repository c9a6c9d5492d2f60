"""The labeling loop on data whose classes are known, which play the person who labels."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from jointgraph.arrays import UNLABELED, Indices, Labels, Matrix
from jointgraph.errors import InputError
from jointgraph.labeling.round.labeler import LabelingRound, label_rows

ROWS_PER_CLASS = 40
"""The sample is no smaller, if the data has as many."""
SET_ASIDE = 0.2
FIRST_LABELS = 2
"""For each class, in round 0."""
FIRST_DRAWS = 3
"""So few random rows vary much, so round 0 draws them several times."""


def simulate(
    X: Matrix, truth: Labels, seed: int, *, rows: int, batch: int, rounds: int
) -> Iterator[dict[str, Any]]:
    """Yield a record for each strategy and round, on a sample of `rows` rows.

    Round 0 stands alone. Each later round adds `batch` labels, or as many as round 0 has if that
    is more. The strategy "uncertainty" has no model at first, and starts from the random rows.
    """
    rng = np.random.default_rng(seed)
    known = np.flatnonzero(truth != UNLABELED)
    n_classes = len(np.unique(truth[known]))
    sample = rng.permutation(known)[: max(rows, ROWS_PER_CLASS * n_classes)]
    new, pool = np.split(sample, [round(SET_ASIDE * len(sample))])
    first = FIRST_LABELS * n_classes
    batch = max(batch, first)
    if rounds * batch >= len(pool):
        raise InputError(
            f"{rounds} rounds of {batch} labels would use up all {len(pool)} rows. "
            "Lower `batch` or `rounds` under `loop`."
        )

    def run(chosen: Indices) -> tuple[LabelingRound, dict[str, Any]]:
        y = np.full(len(pool), UNLABELED)
        classes, y[chosen] = np.unique(truth[pool[chosen]], return_inverse=True)
        done = label_rows(X[pool], y, seed)
        guesses = new_guesses = classes  # while there is one class, it is every row's
        if done.labeler:
            guesses = classes[done.probabilities.argmax(axis=1)]
            new_guesses = classes[done.labeler(X[new], np.zeros(len(new), bool))[0].argmax(axis=1)]
        reported, low, high = done.estimate or (None, None, None)
        return done, {
            "labels": len(chosen),
            "error": np.mean((guesses != truth[pool])[y == UNLABELED]),
            "new_error": np.mean(new_guesses != truth[new]),
            "reported": reported,
            "low": low,
            "high": high,
            "held_out": done.held_out and done.held_out.accuracy,
        }

    ranked = label_rows(X[pool], np.full(len(pool), UNLABELED), seed).order
    yield {"strategy": "priority", "round": 0, **run(ranked[:first])[1]}
    for _ in range(FIRST_DRAWS):
        yield {"strategy": "random", "round": 0, **run(rng.permutation(len(pool))[:first])[1]}

    at_random = run(np.arange(batch))  # the pool is shuffled
    starts = {"priority": run(ranked[:batch]), "random": at_random, "uncertainty": at_random}
    for strategy, (done, record) in starts.items():
        for number in range(1, rounds + 1):
            if number > 1:
                labeled = np.flatnonzero(done.y != UNLABELED)
                done, record = run(np.r_[labeled, _order(strategy, done)[:batch]])
            yield {"strategy": strategy, "round": number, **record}


def _order(strategy: str, done: LabelingRound) -> Indices:
    unlabeled = np.flatnonzero(done.y == UNLABELED)
    if strategy == "uncertainty":
        return unlabeled[np.argsort(done.probabilities[unlabeled].max(axis=1), kind="stable")]
    return done.order if strategy == "priority" else unlabeled
