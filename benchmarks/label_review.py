"""Measure the `suspect label` flag on planted errors, and `review_priority` against chance."""

import numpy as np
from label_calibration import print_means
from label_tasks import Task, arguments, tasks

from jointgraph.arrays import Indices
from jointgraph.labeling.predictions import SUSPECT

WRONG_SHARE = 0.05


def planted_errors(task: Task, labels: int, seed: int) -> tuple[int, int, int]:
    """Return how many labels were made wrong, how many were flagged, and how many both."""
    rng = np.random.default_rng(seed)
    rows = rng.choice(len(task.truth), labels, replace=False)
    given, wrong, classes = task.truth[rows], round(WRONG_SHARE * labels), task.truth.max() + 1
    given[:wrong] = (given[:wrong] + rng.integers(1, classes, wrong)) % classes
    flagged = task.label(rows, given, seed)[0].predictions.flags[SUSPECT]
    return wrong, flagged.sum(), flagged[rows[:wrong]].sum()


def doubled_labels(task: Task, labels: int, seed: int) -> dict[str, float]:
    """Start from half of the labels, add the other half in either way, and score on all rows."""

    def accuracy(rows: Indices) -> tuple[float, Indices]:
        result, classes = task.label(rows, task.truth[rows], seed)
        right = classes[result.predictions.labels] == task.truth
        return right.mean(), result.predictions.review_order

    random = np.random.default_rng(seed).choice(len(task.truth), labels, replace=False)
    first = random[: labels // 2]
    before, order = accuracy(first)
    return {
        "before": before,
        "at random": accuracy(random)[0],
        "by priority": accuracy(np.r_[first, order[: labels - len(first)]])[0],
    }


def main() -> None:
    args = arguments(__doc__)
    runs, counts = [], []
    for task in tasks(args.data_dir):
        runs += [doubled_labels(task, args.labels, seed) for seed in args.seeds]
        counts += [planted_errors(task, args.labels, seed) for seed in args.seeds]
        print_means(task.name, runs[-len(args.seeds) :])
    print_means("mean", runs)
    wrong, flagged, found = np.sum(counts, axis=0)
    print(f"{found} of {wrong} planted errors were flagged, among {flagged} flags")


if __name__ == "__main__":
    main()
