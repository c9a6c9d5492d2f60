"""Methods on inputs that are changed by hand, as controls for the methods that learn the change."""

from collections.abc import Iterator
from typing import Any

from jointgraph.arrays import Indices, Labels, Matrix
from jointgraph.classifiers.inputs import target_rows
from jointgraph.methods.bridge import bridge
from jointgraph.methods.candidate import Candidate
from jointgraph.methods.joint import joint
from jointgraph.methods.memo import Memo


def joint_on_layers(
    layers: Matrix, y: Labels, seed: int, chosen: list[int], **settings: Any
) -> Iterator[Candidate]:
    """Run `joint` on the mean of the `chosen` layers."""
    return joint(layers[:, chosen].mean(axis=1).astype(float), y, seed, Memo(), **settings)


def bridge_centred(X: Matrix, y: Labels, domains: Indices, **settings: Any) -> Iterator[Candidate]:
    """Run `bridge` after subtracting each domain's mean."""
    target = target_rows(domains)[:, None]
    source_mean, target_mean = (X.mean(axis=0, where=rows) for rows in (~target, target))
    return bridge(X - ~target * source_mean - target * target_mean, y, domains, **settings)
