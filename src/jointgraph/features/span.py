"""Wide data in fewer columns, with nothing lost."""

import numpy as np

from jointgraph.arrays import Matrix


def span(X: Matrix) -> Matrix:
    """Rotate X into at most as many columns as it has rows. Distances and angles stay the same.

    The result is the symmetric root of X Xᵀ, which is unique. The axes of a QR factor alone would
    follow the rounding wherever a row depends on others. Equal rows stay exactly equal.
    """
    if X.shape[1] <= len(X):
        return X
    _, lengths, axes = np.linalg.svd(np.linalg.qr(np.asarray(X, np.float64).T, "r"))
    first: dict[bytes, int] = {}
    originals = [first.setdefault(row.tobytes(), i) for i, row in enumerate(X)]
    return (axes.T * lengths @ axes)[originals]
