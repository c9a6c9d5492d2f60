"""Time a fit with 100 sources of hints beside one without.

OMP_NUM_THREADS=1 python benchmarks/hint_cost.py
"""

from functools import partial

import numpy as np
from measure import Table, best_times

from jointgraph import JointGraphClassifier

SOURCES = 100
SIZES = [(2_000, 128, 2), (10_000, 384, 20), (15_000, 384, 150), (100_000, 30, 5)]

if __name__ == "__main__":
    figures, rng = Table("hint_cost"), np.random.default_rng(0)
    for rows, columns, classes in SIZES:
        truth = np.arange(rows) % classes
        X = rng.normal(size=(rows, columns)) + rng.normal(0, 0.3, (classes, columns))[truth]
        fit = partial(
            JointGraphClassifier(random_state=0).fit,
            X,
            np.where(np.arange(rows) < 10 * classes, truth, -1),
        )
        shape = rows, SOURCES
        H = np.where(rng.random(shape) < 0.6, truth[:, None], rng.integers(classes, size=shape))
        rules = np.where(rng.random(shape) < 0.05, H, -1)
        fits = {
            "without": fit,
            "rules": partial(fit, hints=rules),
            "columns": partial(fit, hints=H),
        }
        times = best_times(fits, repeats=2)
        ratios = {name: times[name] / times["without"] for name in ("rules", "columns")}
        figures.add(
            rows=rows, features=columns, classes=classes, seconds=times["without"], **ratios
        )
    figures.save(sources=SOURCES)
