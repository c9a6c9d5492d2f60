"""The layer mix, and then the paper's linear map of the mixed features."""

from collections.abc import Iterator
from dataclasses import replace

from jointgraph.arrays import Labels, Matrix
from jointgraph.joint.layer_mix import LayerMix, learn_weights
from jointgraph.methods.candidate import Candidate
from jointgraph.methods.joint import joint
from jointgraph.methods.memo import Memo
from jointgraph.methods.mix import with_weights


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
    memo = memo.of(layers, y)
    layer_mix = memo.label_free.once("mix", lambda: LayerMix(layers))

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
        yield with_weights(replace(candidate, projection=projection), weights)
