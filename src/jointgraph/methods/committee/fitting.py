"""One whole fit, as its stages: prepare, ask, weigh, extend, distil."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np

from jointgraph.arrays import Graph, Indices, Mask, Matrix, Vector
from jointgraph.calling import is_user_defined
from jointgraph.graphs.ordering import content_order
from jointgraph.methods.candidate import Expert
from jointgraph.methods.committee.asking import ask
from jointgraph.methods.committee.extending import extend
from jointgraph.methods.committee.folds import FOLDS
from jointgraph.methods.committee.held_out import HeldOut, graded
from jointgraph.methods.committee.prediction import Predictor, distil
from jointgraph.methods.committee.preparing import Sample, prepare
from jointgraph.methods.committee.trend import trend_of
from jointgraph.methods.committee.weighing import weigh_votes
from jointgraph.methods.experts import INPUT_GRAPH, LINEAR
from jointgraph.methods.inputs import Inputs
from jointgraph.threads import in_parallel, serial_blas

P = TypeVar("P")


@dataclass(frozen=True)
class Fit(Generic[P]):
    """What a fit leaves. The arrays have an entry for each row of X."""

    predictor: P
    graph: Graph
    embedding: Matrix
    probabilities: Matrix
    unreached: Mask
    held_out: HeldOut | None
    settings: dict[str, Any]
    edge_scores: Graph | None = None


@serial_blas()  # so that the result is the same on any number of threads
def fit_committee(
    inputs: Inputs,
    experts: Sequence[Expert],
    class_weights: Vector,
    rng: np.random.RandomState,
    classifier: str = "auto",
    share: float = 1,
) -> Fit[Predictor]:
    """X is dense or sparse, with any layers side by side. No expert sees the validation labels.

    `share` is that of `working_sample`.
    """

    def quick_losses(sample: Sample) -> list[float]:
        votes = ask([INPUT_GRAPH, LINEAR], sample, classifier)
        losses = [weigh_votes(votes, fold).loss for fold in (None, *range(votes.folds.count))]
        return losses + losses[:1] * (FOLDS - votes.folds.count)

    order = _row_order(inputs, experts)
    inputs = inputs.rows(order)
    chosen = samples = prepare(inputs, rng, share)
    if len(samples) > 1:
        losses = in_parallel(quick_losses, samples, "Choosing the columns' scales")
        chosen = [samples[best] for best in np.argmin(losses, axis=0)]
    sample, scalings = chosen[0], [each.preparation for each in chosen[1:]]
    suited = [expert for expert in experts if not expert.suits or expert.suits(sample.inputs.X)]
    votes = ask(suited, sample, classifier, scalings=scalings)
    weighing = weigh_votes(votes)
    logits = weighing.logits(votes.evidence, votes.n_labels)
    leader, trend = votes.leader(weighing.weights).candidate, trend_of(votes, weighing, logits)
    fitted = extend(inputs, sample, leader, logits, trend)
    predictor = distil(fitted, sample.preparation, class_weights)

    merged = fitted.merged.reordered(np.argsort(order))
    return Fit(
        predictor,
        merged.graph_of_rows(fitted.graph),
        fitted.embedding[merged.point],
        predictor.blend(predictor.spread, fitted.trend_logits)[merged.point],
        fitted.unreached[merged.point],
        graded(votes, weighing, class_weights, order[sample.rows]),
        {"standardised": sample.preparation.standardises, "layers": inputs.n_layers}
        | votes.settings(weighing.weights),
    )


def _row_order(inputs: Inputs, experts: Sequence[Expert]) -> Indices:
    """Sort by content, so that folds, samples and sums follow from what the rows hold.

    A user's method gets the rows as given, since it may keep data of its own for each of them.
    """
    if any(is_user_defined(expert.method) for expert in experts):
        return np.arange(len(inputs.y))
    domains, groups = ([] if each is None else [each] for each in (inputs.domains, inputs.groups))
    return content_order(inputs.X, *domains, inputs.y, inputs.validation, *groups)
