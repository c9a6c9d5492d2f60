"""Validation error of round 1 for each margin and step budget, on development seeds.

Usage: python benchmarks/margin_and_steps.py results/paper/features/*/word2vec.npz
"""

import logging
import sys
from collections import defaultdict
from itertools import product
from pathlib import Path

import numpy as np

from jointgraph.classifiers.spreading import label_spreading
from jointgraph.data.splits import by_ratio, only
from jointgraph.files import read_arrays
from jointgraph.methods.joint import joint
from jointgraph.methods.memo import Memo

MARGINS, STEPS = (0.03, 0.1, 0.3, 1.0), (10, 20, 30, 50)
SPLITS = ((0.9, 100), (0.75, 101), (0.6, 102), (0.4, 103))


def main(features: list[Path]) -> None:
    errors = defaultdict(list)
    for path, (ratio, seed) in product(features, SPLITS):
        X = read_arrays(path)["X"].astype(float)
        stored = read_arrays(path.parents[2] / "data" / path.parent.name / "labels.npz")
        labels = stored["labels"]
        split, memo = by_ratio(labels, stored["classes"].tolist(), seed, ratio), Memo()
        y, rows = only(labels, split.train), split.validation
        for margin, steps in product(MARGINS, STEPS):
            settings = {"margin": margin, "steps": steps, "k": 64, "beta": 0.1}
            (first,) = joint(X, y, seed, memo, alpha=0, rounds=1, **settings)
            spreads = label_spreading(first.graph, y, [0.1, 0.5, 0.8, 0.9])
            best = min(np.mean(scores[rows].argmax(axis=1) != labels[rows]) for scores in spreads)
            errors[margin, steps].append(best)
    print("margin", *(f"{steps:>3} steps" for steps in STEPS), sep="  ")
    for margin in MARGINS:
        print(f"{margin:6}", *(f"{np.mean(errors[margin, s]):9.4f}" for s in STEPS), sep="  ")


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    main([Path(argument) for argument in sys.argv[1:]])
