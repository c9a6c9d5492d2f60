"""Compare the accuracy and the confidence that `jointgraph label` reports with the truth."""

import numpy as np
from label_tasks import Task, arguments, tasks

from jointgraph.arrays import UNLABELED, Mask, Vector
from jointgraph.labeling.new_rows import predict_table

BINS = [0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99]


def calibration_error(confidence: Vector, right: Mask) -> float:
    """Return the mean gap between confidence and accuracy, over bins of confidence."""
    gaps = np.bincount(np.digitize(confidence, BINS), weights=confidence - right)
    return float(np.abs(gaps).sum() / len(right))


def measure(task: Task, labels: int, seed: int) -> tuple[dict[str, float], Vector, Mask]:
    rows = np.random.default_rng(seed).choice(len(task.truth), labels, replace=False)
    result, classes = task.label(rows, task.truth[rows], seed)
    assert result.comparison
    unlabeled = result.data.y == UNLABELED
    right = (classes[result.predictions.labels] == task.truth)[unlabeled]
    confidence = result.predictions.confidence[unlabeled]
    reported, (low, high) = result.comparison.accuracy.plain, result.comparison.accuracy.interval
    new = predict_table(result.model, task.new_table)
    new_right = classes[new.labels] == task.new_truth
    figures = {
        "true": right.mean(),
        "reported": reported,
        "abs. gap": abs(reported - right.mean()),
        "covered": low <= right.mean() <= high,
        "confidence": confidence.mean(),
        "cal. error": calibration_error(confidence, right),
        "new: true": new_right.mean(),
        "new: conf.": new.confidence.mean(),
    }
    return figures, confidence, right


def print_means(name: str, runs: list[dict[str, float]]) -> None:
    means = (f"{key} {100 * np.mean([run[key] for run in runs]):.1f}" for key in runs[0])
    print(f"{name:7}", *means, sep=" | ", flush=True)


def main() -> None:
    args = arguments(__doc__)
    runs = []
    for task in tasks(args.data_dir):
        runs += [measure(task, args.labels, seed) for seed in args.seeds]
        print_means(task.name, [figures for figures, _, _ in runs[-len(args.seeds) :]])
    figures, confidences, rights = zip(*runs, strict=True)
    print_means("mean", list(figures))
    confidence, right = np.concatenate(confidences), np.concatenate(rights)
    bins = np.digitize(confidence, BINS)
    for rows in (bins == each for each in np.unique(bins)):
        stated, borne_out = confidence[rows].mean(), right[rows].mean()
        print(f"confidence {stated:6.1%}: {borne_out:6.1%} of {rows.sum():,} rows are right")


if __name__ == "__main__":
    main()
