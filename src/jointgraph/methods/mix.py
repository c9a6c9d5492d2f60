"""Joint learning of the weights with which a transformer's layers are summed."""

import logging
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from jointgraph.arrays import Labels, Matrix
from jointgraph.joint.alternation import JointProblem
from jointgraph.joint.layer_mix import LayerMix
from jointgraph.methods.candidate import Candidate
from jointgraph.methods.joint import as_candidate, choose_triplets, graph_term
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
    layer_mix = memo.of(layers).once("mix", lambda: LayerMix(layers))
    start = layer_mix.equal_weights()
    triplets = choose_triplets(layer_mix.embed(start, layer_mix.features), y, seed, "nearest")
    if len(triplets) == 0:
        logger.info("No class has two labels, so the layers keep equal weights.")
        rounds = 1
    term = graph_term(None, degree, None, local_scaling)
    problem = JointProblem(layer_mix, triplets, term, alpha, margin, steps)
    for current in problem.alternate(problem.first_round(start), rounds):
        candidate = as_candidate(current, alpha, layer_mix.projection(current.theta))
        notes = {} if len(triplets) else {"rounds": 0}
        yield with_weights(replace(candidate, notes=notes), current.theta)


def with_weights(candidate: Candidate, theta: Matrix) -> Candidate:
    """Add the weights to the trace. Their scale has no effect, so their magnitudes sum to 1."""
    shares = theta[0] / np.abs(theta).sum()
    weights = {f"layer_{layer}": float(share) for layer, share in enumerate(shares)}
    return replace(candidate, trace=candidate.trace | weights)
