"""Time `learn_graph` against other solvers of the same problem, at β = 0.1.

    python benchmarks/graph_solvers.py [PYTHON]

PYTHON is the interpreter of an environment with `graph-structure-learning`, which pins an old
NumPy. With it, that solver is timed; without it, L-BFGS-B is.
"""

import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import workloads
from measure import Table, best_times
from scipy import optimize, sparse
from scipy.spatial.distance import pdist, squareform

from jointgraph import learn_graph
from jointgraph.arrays import Graph, Matrix, Vector
from jointgraph.graphs.distances import unit_points
from jointgraph.graphs.solver import dual, guesses
from jointgraph.graphs.solver.pairs import Pairs
from jointgraph.graphs.solver.widening import FINE, Solver

BETA = 0.1
GOAL = 1e-6
"""L-BFGS-B stops when the optimality conditions hold to this, or when it makes no more progress."""


def quality(weights: Graph, Z: Matrix) -> dict[str, float]:
    """Return the objective, and the largest relative violation of optimality over all pairs."""
    W = weights.toarray()
    degrees = W.sum(axis=1)
    pull = 1 / degrees[:, None] + 1 / degrees
    gradient = (2 * Z + 4 * BETA * W - pull) / pull
    np.fill_diagonal(gradient, 0)
    return {
        "objective": float(np.sum(W * (Z + BETA * W)) - np.log(degrees).sum()),
        "violation": float(np.abs(np.minimum(4 * BETA * W / pull, gradient)).max()),
    }


def lbfgs(evaluate: Callable, start: Vector, lower: float) -> Vector:
    """Minimise with `evaluate`, which returns the value, the gradient and the violation."""
    violation = np.inf

    def value_and_gradient(x: Vector) -> tuple[float, Vector]:
        nonlocal violation
        value, gradient, violation = evaluate(x)
        return value, gradient

    def stop_at_goal(_: Vector) -> None:
        if violation <= GOAL:
            raise StopIteration

    return optimize.minimize(
        value_and_gradient,
        start,
        jac=True,
        method="L-BFGS-B",
        bounds=optimize.Bounds(lower, np.inf),
        callback=stop_at_goal,
        options={"ftol": 0, "gtol": 0},
    ).x


def lbfgs_on_weights(pairs: Pairs, start: Vector) -> Vector:
    def evaluate(w: Vector) -> tuple[float, Vector, float]:
        degrees = pairs.degrees(w) + 1e-12
        pull = pairs.sums(1 / degrees)
        gradient = 2 * pairs.distance + 4 * BETA * w - pull
        value = 2 * w @ (pairs.distance + BETA * w) - np.log(degrees).sum()
        return value, gradient, np.abs(np.minimum(4 * BETA * w, gradient) / pull).max()

    return lbfgs(evaluate, np.maximum(pairs.slack(start), 1e-3) / (4 * BETA), 0)


def lbfgs_on_multipliers(pairs: Pairs, start: Vector) -> Vector:
    def evaluate(multipliers: Vector) -> tuple[float, Vector, float]:
        w = np.maximum(pairs.slack(multipliers), 0) / (4 * BETA)
        gradient = pairs.degrees(w) - 1 / multipliers
        value = 2 * BETA * w @ w - np.log(multipliers).sum()
        return value, gradient, np.abs(multipliers * gradient).max()

    return np.maximum(pairs.slack(lbfgs(evaluate, start, 1e-9)), 0) / (4 * BETA)


def newton(pairs: Pairs, start: Vector) -> Vector:
    return dual.newton(pairs, BETA, start, GOAL)[1]


def against_lbfgs(table: Table, name: str, X: Matrix, Z: Matrix) -> None:
    """The rivals are handed the certified candidates and our first guess, which is not timed."""
    solver = Solver(unit_points(X), BETA, None, False, True, FINE)
    solver.run()
    pairs, start = solver.candidates.pairs, guesses.one_node_multipliers(solver.distances, BETA)
    rivals = {
        "learn_graph": partial(learn_graph, X, beta=BETA),
        "its Newton solve alone": partial(newton, pairs, start),
        "L-BFGS-B on the weights": partial(lbfgs_on_weights, pairs, start),
        "L-BFGS-B on the dual": partial(lbfgs_on_multipliers, pairs, start),
    }
    times = best_times(rivals, 3)
    for rival, work in rivals.items():
        weights = work()
        if not sparse.issparse(weights):
            weights = pairs.upper(weights) + pairs.upper(weights).T
        ratio = times[rival] / times["learn_graph"]
        table.add(data=name, solver=rival, seconds=times[rival], ratio=ratio, **quality(weights, Z))


def against_primal_dual(table: Table, name: str, X: Matrix, Z: Matrix) -> None:
    """The rival is handed the distances, which is not timed."""
    ours = partial(learn_graph, X, beta=BETA)
    our_time = best_times({"": ours}, 5)[""]
    table.add(data=name, solver="learn_graph", seconds=our_time, ratio=1, **quality(ours(), Z))
    with tempfile.TemporaryDirectory() as folder:
        problem, answer = Path(folder, "z.npy"), Path(folder, "result.npz")
        np.save(problem, squareform(Z))
        script = Path(__file__).with_name("primal_dual_rival.py")
        subprocess.run([sys.argv[1], script, problem, str(BETA), answer], check=True)
        with np.load(answer) as result:
            weights, seconds = sparse.csr_array(result["weights"]), result["seconds"]
    figures = {"seconds": float(seconds), "ratio": float(seconds) / our_time, **quality(weights, Z)}
    table.add(data=name, solver="graph-structure-learning", **figures)


if __name__ == "__main__":
    compare = against_primal_dual if sys.argv[1:] else against_lbfgs
    table = Table(f"graph_{compare.__name__}")
    for name, (X, _) in {"digits": workloads.digits(), "sports": workloads.sports()}.items():
        z = pdist(X, "sqeuclidean")
        compare(table, name, X, squareform(z / z.mean()))
    table.save()
