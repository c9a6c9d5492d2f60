"""Our reconstruction of the paper's synthetic data, whose generator was never published."""

import numpy as np

from jointgraph.data.dataset import Dataset


def two_cluster_pairs(seed: int = 0, gap: float = 0.75, thickness: float = 0.1) -> Dataset:
    """Return 100 points in 3-D: two classes of two flat clusters each.

    A class's clusters lie far apart, and each lies `gap` away from one of the other class. The
    default gap makes the knn and kalo graphs err about as they do on the authors' poster.
    """
    rng = np.random.default_rng(seed)
    labels = np.repeat([0, 1], 50)
    side = np.tile(np.repeat([-1, 1], 25), 2)
    centres = np.column_stack([4.0 * side, np.zeros(100), gap * (labels - 0.5)])
    return Dataset(labels, ["A", "B"], centres + rng.normal(size=(100, 3)) * [1, 1, thickness])
