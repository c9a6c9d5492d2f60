"""The Θ step: a fixed budget of gradient steps."""

from collections.abc import Callable

import numpy as np

from jointgraph.arrays import Matrix

STEP_SIZE = 0.03
"""As a share of Θ's typical entry, because the objective ignores Θ's scale."""
MOMENTUM = 0.9
SECOND_MOMENT = 0.999


def descend(
    objective: Callable[[Matrix], tuple[float, Matrix]], theta: Matrix, steps: int
) -> Matrix:
    """Take `steps` steps of Adam from `theta`.

    The budget is the regulariser: run to convergence, Θ overfits the few labels. All entries
    share one second moment, so the result does not depend on the features' basis.
    """
    step_size = STEP_SIZE * float(np.sqrt(np.mean(theta**2)))
    mean, square = np.zeros_like(theta), 0.0
    for step in range(1, steps + 1):
        _, gradient = objective(theta)
        mean = MOMENTUM * mean + (1 - MOMENTUM) * gradient
        square = SECOND_MOMENT * square + (1 - SECOND_MOMENT) * float(np.mean(gradient**2))
        if square == 0:  # no triplet is violated and there is no graph
            break
        typical = (square / (1 - SECOND_MOMENT**step)) ** 0.5
        theta = theta - step_size / (typical * (1 - MOMENTUM**step)) * mean
    return theta
