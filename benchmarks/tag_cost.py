"""Time a fit with 50 tags beside one with 50 classes.

OMP_NUM_THREADS=1 python benchmarks/tag_cost.py
"""

from functools import partial

import numpy as np
from measure import Table, best_times
from scipy import sparse

from jointgraph import JointGraphClassifier

TAGS = 50
SIZES = [(1_000, 384, 200), (5_000, 30, 2_500), (10_000, 384, 500), (100_000, 64, 5_000)]
EDGES = 5

if __name__ == "__main__":
    figures, rng = Table("tag_cost"), np.random.default_rng(0)
    for rows, columns, labels in SIZES:
        classes, is_labeled = np.arange(rows) % TAGS, np.arange(rows) < labels
        one = np.eye(TAGS, dtype=int)[classes]
        several = one | (rng.random(one.shape) < 1 / TAGS)
        centres, noise = rng.normal(0, 0.4, (TAGS, columns)), rng.normal(size=(rows, columns))
        starts = np.repeat(np.arange(rows), EDGES)
        ends = (starts + TAGS * rng.integers(rows, size=len(starts))) % rows
        links = sparse.coo_array((np.ones(len(starts)), (starts, ends)), (rows, rows))
        for graph in None, links:
            fit = partial(JointGraphClassifier(random_state=0).fit, graph=graph)
            y, Y = np.where(is_labeled, classes, -1), np.where(is_labeled[:, None], several, -1)
            fits = {
                "classes": partial(fit, noise + one @ centres, y),
                "tags": partial(fit, noise + several @ centres, Y),
            }
            times = best_times(fits, repeats=1 if rows > 10_000 else 2)
            size = {"rows": rows, "features": columns, "labels": labels, "graph": graph is not None}
            figures.add(**size, seconds=times["classes"], ratio=times["tags"] / times["classes"])
    figures.save(tags=TAGS)
