"""The paper's method: alternate between the linear representation and the graph."""

import logging
from collections.abc import Iterator
from typing import Literal

import numpy as np

from jointgraph.arrays import Labels, Matrix
from jointgraph.checks import check_choice
from jointgraph.errors import InputError
from jointgraph.graphs.distances import Scaling
from jointgraph.joint.alternation import JointProblem, Round
from jointgraph.joint.graph_terms import Entropy, GraphTerm, LocalLogDegree, LogDegree
from jointgraph.joint.projection import Projection
from jointgraph.joint.representations import Linear
from jointgraph.joint.smooth import partial_whitening
from jointgraph.joint.triplets import Triplets, nearest_triplets, random_triplets
from jointgraph.methods.candidate import Candidate
from jointgraph.methods.memo import Memo

logger = logging.getLogger(__name__)

TripletRule = Literal["nearest", "random"]


def joint(
    X: Matrix,
    y: Labels,
    seed: int,
    memo: Memo,
    *,
    k: int,
    alpha: float,
    margin: float,
    steps: int,
    rounds: int,
    beta: float | None = None,
    degree: float | None = None,
    gamma: float | None = None,
    triplets: TripletRule = "nearest",
    scaling: Scaling = "mean",
    whitening: float = 0,
    local_scaling: bool = False,
) -> Iterator[Candidate]:
    """Yield each round. `beta` or `degree` selects the log-degree term, `gamma` the entropy.

    Two settings depart from the paper. `whitening` weighs each direction of the start by its
    variance to the minus that power, and `local_scaling` learns the graph of `spreading_graph`.
    """
    memo = memo.of(X, y)
    linear = memo.label_free.once("linear", lambda: Linear(X))
    chosen = memo.once((triplets, seed), lambda: choose_triplets(X, y, seed, triplets))
    term = graph_term(beta, degree, gamma, local_scaling)
    if len(chosen) == 0:
        logger.info("No class has two labels, so the input representation is kept.")
        graph, identity = term.minimise(X, scaling)[0], Projection.linear(np.eye(X.shape[1]))
        yield Candidate(graph, X, ignores=("k", "alpha"), projection=identity, notes={"rounds": 0})
        return
    problem = JointProblem(linear, chosen, term, alpha, margin, steps, scaling)

    # Round 1 has W = 0: its Θ is the same for any α and β, and its graph for any α.
    key = (k, margin, steps, triplets, seed, scaling, whitening)
    start = memo.label_free.once(
        ("start", k, whitening), lambda: partial_whitening(linear, k, whitening)
    )
    theta = memo.once(("theta", key), lambda: problem.theta_step(start))
    first = memo.latest("round 1", (key, term), lambda: problem.graph_step(theta, number=1))
    for current in problem.alternate(first, rounds):
        yield as_candidate(current, alpha, Projection.about(linear.mean, current.theta))


def choose_triplets(X: Matrix, y: Labels, seed: int, rule: TripletRule) -> Triplets:
    check_choice("triplets", rule, TripletRule)
    rows = nearest_triplets(X, y) if rule == "nearest" else random_triplets(y, seed)
    return Triplets.from_rows(rows)


def graph_term(
    beta: float | None, degree: float | None, gamma: float | None, local_scaling: bool
) -> GraphTerm:
    if sum(value is not None for value in (beta, degree, gamma)) != 1:
        raise InputError("Give exactly one of beta, degree and gamma; set the others to null.")
    if local_scaling:
        if degree is None:
            raise InputError("local_scaling needs a degree, in place of beta or gamma.")
        return LocalLogDegree(degree)
    return LogDegree(beta, degree) if gamma is None else Entropy(gamma)


def as_candidate(current: Round, alpha: float, projection: Projection) -> Candidate:
    trace = {
        "f1": current.f1,
        "f2": current.f2,
        "f3": current.f3,
        "objective": current.f1 + alpha * (current.f2 + current.f3),
        "effective_rank": effective_rank(current.embedding),
    }
    ignores = ("alpha",) if current.number == 1 else ()
    return Candidate(current.graph, current.embedding, None, trace, ignores, projection)


def effective_rank(embedding: Matrix) -> float:
    """Return the exponential of the entropy of the principal variances' shares."""
    variances = np.linalg.eigvalsh(np.atleast_2d(np.cov(embedding, rowvar=False)))
    shares = variances[variances > 0] / variances.sum()
    return float(np.exp(-shares @ np.log(shares)))
