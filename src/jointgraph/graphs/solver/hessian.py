"""Linear systems in the dual's Hessian: a signless Laplacian plus a positive diagonal."""

import numpy as np

from jointgraph.arrays import Indices, Vector
from jointgraph.compiled import compiled
from jointgraph.graphs.solver.pairs import Pairs

_MAX_STEPS = 3000


def solve_hessian(
    pairs: Pairs, weights: Vector, curvature: Vector, target: Vector, accuracy: float
) -> Vector:
    """Solve (W + diag(W 1 + curvature)) x = target, to a relative accuracy, by conjugate gradients.

    Every iterate is a direction of descent, so running out of steps is no failure. At small β the
    Hessian is ill-conditioned, but its edges are nearly a forest, and a forest is factored without
    fill. So the heaviest spanning forest then joins the diagonal in the preconditioner.
    """
    diagonal = curvature + pairs.degrees(weights)
    i, j, weights = _edges(*pairs.rows, weights)
    give = curvature / diagonal
    mostly_stiff = 2 * np.count_nonzero(give < 0.005) > len(give) and (
        2 * np.count_nonzero(diagonal < 3 * weights.max(initial=1)) > len(give)
    )
    # Beside a tight cluster of most points, β is so small that the rest are far stiffer.
    stiff = mostly_stiff or np.count_nonzero(give < 1e-7) > 0.02 * len(give)
    heaviest_first = np.argsort(-weights) if stiff else np.empty(0, np.intp)
    forest = _factored_forest(i, j, weights, heaviest_first, diagonal)
    return _conjugate_gradients(i, j, weights, diagonal, forest, target, float(accuracy))


Forest = tuple[Indices, Indices, Vector, Vector]
"""LDLᵀ: the leaves in the order of their removal, their parents, L at those edges, and 1/D."""


@compiled
def _edges(starts: Indices, others: Indices, weights: Vector) -> tuple[Indices, Indices, Vector]:
    """Return the two ends and the weight of each pair whose weight is not 0."""
    count = 1
    for weight in weights:
        count += weight != 0
    i, j, kept = np.empty(count, np.uint32), np.empty(count, np.uint32), np.empty(count)
    count = 0
    for point in range(len(starts) - 1):
        for pair in range(starts[point], starts[point + 1]):
            i[count], j[count], kept[count] = point, others[pair], weights[pair]
            count += weights[pair] != 0
    return i[:count], j[:count], kept[:count]


@compiled
def _factored_forest(
    i: Indices, j: Indices, weights: Vector, order: Indices, diagonal: Vector
) -> Forest:
    """Grow the forest from the edges in this order (Kruskal), then take it apart leaf by leaf."""
    n = len(diagonal)
    root, pivots = np.empty(n, np.int64), np.empty(n)
    for point in range(n):
        root[point], pivots[point] = point, diagonal[point] * (1 + 1e-14)
    # The XOR of a point's edges is its last one, once it is a leaf.
    counts, edge_at = np.zeros(n, np.int64), np.zeros(n, np.int64)
    for edge in order:
        a, b = _root(root, int(i[edge])), _root(root, int(j[edge]))
        if a != b:
            root[a] = b
            for end in i[edge], j[edge]:
                counts[end] += 1
                edge_at[end] ^= edge
    leaves, parents, factors = np.empty(n, np.uint32), np.empty(n, np.uint32), np.empty(n)
    size = 0
    for point in range(n):
        leaf = point
        while counts[leaf] == 1:
            edge = edge_at[leaf]
            parent = j[edge] if i[edge] == leaf else i[edge]
            leaves[size], parents[size], factors[size] = leaf, parent, weights[edge] / pivots[leaf]
            pivots[parent] -= factors[size] * weights[edge]
            counts[leaf], counts[parent] = 0, counts[parent] - 1
            edge_at[parent] ^= edge
            leaf, size = parent, size + 1
    for point in range(n):
        pivots[point] = 1 / pivots[point]
    return leaves[:size], parents[:size], factors[:size], pivots


@compiled
def _root(root: Indices, point: int) -> int:
    while root[point] != point:
        root[point] = root[root[point]]
        point = root[point]
    return point


@compiled
def _conjugate_gradients(
    i: Indices,
    j: Indices,
    weights: Vector,
    diagonal: Vector,
    forest: Forest,
    target: Vector,
    accuracy: float,
) -> Vector:
    n, (leaves, parents, factors, inverse_pivots) = len(target), forest
    solution, direction, image = np.zeros(n), np.zeros(n), np.empty(n)
    residual, scaled = target.copy(), target.copy()
    goal = size = np.inf
    for count in range(_MAX_STEPS):
        for k in range(len(leaves)):
            scaled[parents[k]] -= factors[k] * scaled[leaves[k]]
        for point in range(n):
            scaled[point] *= inverse_pivots[point]
        for k in range(len(leaves) - 1, -1, -1):
            scaled[leaves[k]] -= factors[k] * scaled[parents[k]]
        previous, size = size, _dot(residual, scaled)
        if count == 0:
            goal = accuracy**2 * size
        if size <= goal:
            break
        for point in range(n):
            direction[point] = scaled[point] + size / previous * direction[point]
            image[point] = diagonal[point] * direction[point]
        for edge in range(len(weights)):
            image[i[edge]] += weights[edge] * direction[j[edge]]
            image[j[edge]] += weights[edge] * direction[i[edge]]
        length = size / _dot(direction, image)
        for point in range(n):
            solution[point] += length * direction[point]
            scaled[point] = residual[point] = residual[point] - length * image[point]
    return solution


@compiled
def _dot(left: Vector, right: Vector) -> float:
    total = 0.0
    for k in range(len(left)):
        total += left[k] * right[k]
    return total
