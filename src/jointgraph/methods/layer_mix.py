"""Joint learning on a transformer's layers: their mix alone, or the linear map after it."""

import logging
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from jointgraph.arrays import Labels, Matrix
from jointgraph.joint.alternation import JointProblem
from jointgraph.joint.graph_terms import LogDegree
from jointgraph.joint.layer_mix import LayerMix, learn_weights
from jointgraph.methods.candidate import Candidate
from jointgraph.methods.joint import as_candidate, choose_triplets, joint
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
) -> Iterator[Candidate]:
    """Alternate between the layers' weights and the graph, from equal weights."""
    layer_mix = memo.once("mix", lambda: LayerMix(layers))
    start = layer_mix.equal_weights()
    triplets = choose_triplets(layer_mix.embed(start, layer_mix.features), y, seed, "nearest")
    if len(triplets) == 0:
        logger.warning("No class has two labels, so the layers keep equal weights.")
        rounds = 1
    problem = JointProblem(layer_mix, triplets, LogDegree(degree=degree), alpha, margin, steps)
    for current in problem.alternate(problem.first_round(start), rounds):
        yield _with_weights(as_candidate(current, alpha), current.theta)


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
) -> Iterator[Candidate]:
    """Learn the layers' weights from the labels, then run `joint` on the mixed features."""

    def mixed() -> tuple[Matrix, Matrix, Memo]:
        layer_mix = memo.once("mix", lambda: LayerMix(layers))
        weights = learn_weights(layer_mix, y, mix_margin, mix_steps)
        return weights, layer_mix.embed(weights, layer_mix.features), Memo()

    weights, X, inner = memo.latest("mixed", (mix_margin, mix_steps), mixed)
    for candidate in joint(
        X,
        y,
        seed,
        inner,
        k=k,
        degree=degree,
        alpha=alpha,
        margin=margin,
        steps=steps,
        rounds=rounds,
    ):
        yield _with_weights(candidate, weights)


def _with_weights(candidate: Candidate, theta: Matrix) -> Candidate:
    """Add the weights to the trace. Their scale has no effect, so their magnitudes sum to 1."""
    shares = theta[0] / np.abs(theta).sum()
    weights = {f"layer_{layer}": float(share) for layer, share in enumerate(shares)}
    return replace(candidate, trace=candidate.trace | weights)
