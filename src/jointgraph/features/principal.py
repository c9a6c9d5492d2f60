"""Principal directions."""

from typing import Any

import numpy as np

from jointgraph.arrays import Matrix, Vector


def principal_axes(scatter: Matrix, k: int) -> tuple[Vector, Matrix]:
    """Return a covariance's k largest variances and their directions, d × k, the widest first."""
    variances, directions = np.linalg.eigh(scatter)
    return variances[::-1][:k], directions[:, ::-1][:, :k]


def randomized_svd(matrix: Any, k: int, **settings: Any) -> tuple[Matrix, Vector, Matrix]:
    """scikit-learn's, imported late: predicting does without that library, to start sooner."""
    from sklearn.utils import extmath

    return extmath.randomized_svd(matrix, k, **settings)


def principal_components(points: Matrix, k: int) -> Matrix:
    """Return the points' coordinates on k principal directions, or on all that there are."""
    centred = points - points.mean(axis=0)
    return centred @ principal_axes(centred.T @ centred, k)[1]
