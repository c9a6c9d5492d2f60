import numpy as np
import pytest
from scipy import sparse

from jointgraph.graphs.solver.hessian import solve_hessian
from jointgraph.graphs.solver.pairs import Pairs


# From 32,768 values on, NumPy may compute in the memory of an array that it takes for a temporary.
@pytest.mark.parametrize("n", [300, 40_000])
@pytest.mark.parametrize(("k", "curvature"), [(1, 1e-5), (1, 1.0), (5, 0.1)])
def test_the_system_is_solved_to_the_accuracy_asked_for(n, k, curvature):
    rng = np.random.default_rng(100)
    offsets = 1 + rng.integers(n // k - 1, size=(n, 1)) + np.arange(k) * (n // k - 1)
    neighbors = ((np.arange(n)[:, None] + offsets) % n).astype(np.int32)
    pairs = Pairs.of_neighbors(neighbors, np.ones((n, k)))
    weights, target = np.ones(len(pairs)), rng.normal(size=n)

    solution = solve_hessian(pairs, weights, np.full(n, curvature), target, 1e-8)

    W = pairs.upper(weights) + pairs.upper(weights).T
    hessian = W + sparse.diags_array(W.sum(axis=1) + curvature)
    assert np.linalg.norm(hessian @ solution - target) < 1e-6 * np.linalg.norm(target)
