"""Joint learning on a transformer's layers: their mix alone, or the linear map after it."""

import logging
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from jointgraph.arrays import Labels, Matrix
from jointgraph.joint.alternation import JointProblem
from jointgraph.joint.layer_mix import LayerMix, learn_weights
from jointgraph.methods.candidate import Candidate
from jointgraph.methods.joint import as_candidate, choose_triplets, graph_term, joint
from jointgraph.methods.memo import Memo

logger = logging.getLogger(__name__)


def mix(
    layers: Matrix,
    y: Labels,
    seed: int,
    memo: Memo,
    *,
    degree: float,
    alpha: float,
    margin: float,
    steps: int,
    rounds: int,
    local_scaling: bool = False,
) -> Iterator[Candidate]:
    """Alternate between the layers' weights and the graph, from equal weights."""
    layer_mix = memo.once("mix", lambda: LayerMix(layers))
    start = layer_mix.equal_weights()
    triplets = choose_triplets(layer_mix.embed(start, layer_mix.features), y, seed, "nearest")
    if len(triplets) == 0:
        logger.warning("No class has two labels, so the layers keep equal weights.")
        rounds = 1
    term = graph_term(None, degree, None, local_scaling)
    problem = JointProblem(layer_mix, triplets, term, alpha, margin, steps)
    for current in problem.alternate(problem.first_round(start), rounds):
        candidate = as_candidate(current, alpha, layer_mix.projection(current.theta))
        yield _with_weights(candidate, current.theta)


def mix_linear(
    layers: Matrix,
    y: Labels,
    seed: int,
    memo: Memo,
    *,
    mix_margin: float,
    mix_steps: int,
    k: int,
    degree: float,
    alpha: float,
    margin: float,
    steps: int,
    rounds: int,
    whitening: float = 0,
    local_scaling: bool = False,
) -> Iterator[Candidate]:
    """Learn the layers' weights from the labels, then run `joint` on the mixed features."""
    layer_mix = memo.once("mix", lambda: LayerMix(layers))

    def mixed() -> tuple[Matrix, Matrix, Memo]:
        weights = learn_weights(layer_mix, y, mix_margin, mix_steps)
        return weights, layer_mix.embed(weights, layer_mix.features), Memo()

    weights, X, inner = memo.latest("mixed", (mix_margin, mix_steps), mixed)
    for candidate in joint(
        *(X, y, seed, inner),
        k=k,
        degree=degree,
        alpha=alpha,
        margin=margin,
        steps=steps,
        rounds=rounds,
        whitening=whitening,
        local_scaling=local_scaling,
    ):
        assert candidate.projection is not None
        projection = candidate.projection.after(layer_mix.projection(weights))
        yield _with_weights(replace(candidate, projection=projection), weights)


def _with_weights(candidate: Candidate, theta: Matrix) -> Candidate:
    """Add the weights to the trace. Their scale has no effect, so their magnitudes sum to 1."""
    shares = theta[0] / np.abs(theta).sum()
    weights = {f"layer_{layer}": float(share) for layer, share in enumerate(shares)}
    return replace(candidate, trace=candidate.trace | weights)
