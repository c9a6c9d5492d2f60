"""Linear systems in the dual's Hessian: a signless Laplacian plus a positive diagonal."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import sparse

from jointgraph.arrays import Graph, Vector
from jointgraph.graphs.pairs import Pairs

_MAX_STEPS = 3000


def solve_hessian(
    pairs: Pairs, weights: Vector, curvature: Vector, target: Vector, accuracy: float
) -> Vector:
    """Solve (W + diag(W 1 + curvature)) x = target, to a relative accuracy, by conjugate gradients.

    Every iterate is a direction of descent, so running out of steps is no failure.
    """
    upper = pairs.upper(weights)
    lower, ones = upper.T, np.ones_like(target)
    diagonal = curvature + upper @ ones + lower @ ones
    precondition: Callable[[Vector], Vector] = partial(np.multiply, 1 / diagonal)
    give = curvature / diagonal
    mostly_stiff = np.median(give) < 0.005 and np.median(diagonal / weights.max(initial=1)) < 3
    # Beside a tight cluster of most points, β is so small that the rest are far stiffer.
    if mostly_stiff or np.mean(give < 1e-7) > 0.02:
        precondition = _forest_solver(upper, diagonal)
    solution, residual = np.zeros_like(target), target.copy()
    direction = precondition(residual)
    size = residual @ direction
    goal = accuracy**2 * size
    for _ in range(_MAX_STEPS):
        if size <= goal:
            break
        image = diagonal * direction
        image += upper @ direction
        image += lower @ direction
        length = size / (direction @ image)
        solution += length * direction
        residual -= length * image
        scaled = precondition(residual)
        size, previous = residual @ scaled, size
        direction *= size / previous
        direction += scaled
    return solution


def _forest_solver(upper: Graph, diagonal: Vector) -> Callable[[Vector], Vector]:
    """Return the inverse of the matrix that keeps the diagonal and the heaviest spanning forest.

    At small β the Hessian is ill-conditioned, but its edges are nearly a forest, and a forest is
    factored without fill.
    """
    from scipy.sparse.csgraph import minimum_spanning_tree
    from scipy.sparse.linalg import splu

    lengths = -upper
    lengths.eliminate_zeros()
    forest = -minimum_spanning_tree(lengths, overwrite=True)
    matrix = forest + forest.T + sparse.diags_array(diagonal * (1 + 1e-14))
    return splu(
        matrix.T, "MMD_AT_PLUS_A", 0, relax=1, panel_size=1, options={"SymmetricMode": True}
    ).solve
