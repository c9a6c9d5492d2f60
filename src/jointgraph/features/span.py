"""Wide data in fewer columns, with nothing lost."""

import numpy as np

from jointgraph.arrays import Matrix


def span(X: Matrix) -> Matrix:
    """Rotate X into at most as many columns as it has rows. Distances and angles stay the same."""
    return X if X.shape[1] <= len(X) else np.ascontiguousarray(np.transpose(np.linalg.qr(X.T, "r")))
