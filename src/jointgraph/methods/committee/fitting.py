"""One whole fit: prepare the rows, judge the experts on a bounded sample, and extend to all."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.special import softmax

from jointgraph.arrays import UNLABELED, Graph, Indices, Labels, Mask, Matrix, Vector
from jointgraph.classifiers.adjacency import normalised
from jointgraph.classifiers.shifted_cg import solve_shifted
from jointgraph.errors import InputError
from jointgraph.features.preparation import Preparation, preparations
from jointgraph.graphs.duplicates import Merged
from jointgraph.graphs.threads import serial_blas
from jointgraph.joint.projection import Projection
from jointgraph.joint.spreading_graph import spreading_graph
from jointgraph.methods.candidate import Expert
from jointgraph.methods.committee.judging import Judgement, judge
from jointgraph.methods.committee.panel import Panel
from jointgraph.methods.committee.prediction import LinearModel, Predictor
from jointgraph.methods.committee.sampling import working_sample
from jointgraph.methods.committee.weighing import HeldOut
from jointgraph.methods.views import LINEAR, NEIGHBORHOOD

logger = logging.getLogger(__name__)

EXTENSION_REACH = 0.8
LABEL_PULL = 4.0
"""How far, in logits, a label outside the sample corrects the linear trend at its own point."""


@dataclass(frozen=True)
class Fit:
    """What a fit leaves. The arrays have an entry for each row of X."""

    predictor: Predictor
    graph: Graph
    embedding: Matrix
    probabilities: Matrix
    unreached: Mask
    held_out: HeldOut | None
    settings: dict[str, Any]


@serial_blas()  # so that the result is the same on any number of threads
def fit_committee(
    X: Any,
    y: Labels,
    experts: Sequence[Expert],
    class_weights: Vector,
    rng: np.random.RandomState,
    *,
    degree: float = 10,
    classifier: str = "auto",
    layers: int = 1,
    domains: Indices | None = None,
    validation: Labels | None = None,
    announce: Callable[[str], None] = logger.debug,
) -> Fit:
    """Fit to the rows of X, dense or sparse, in which any `layers` lie side by side."""
    validation = np.full(len(y), UNLABELED) if validation is None else validation
    sample, seed = working_sample(y, validation, rng), rng.randint(2**31)
    counts = np.bincount(y[y != UNLABELED], minlength=len(class_weights))
    prior = (counts + 1) / (counts + 1).sum()

    def judged(preparation: Preparation, asked: Sequence[Expert]) -> tuple[Merged, Judgement]:
        merged = Merged.of(preparation(X if len(sample) == len(y) else X[sample]))
        _require_variety(merged.points)
        in_domain = None if domains is None else domains[sample[merged.first_row]]
        if in_domain is not None and not np.ptp(in_domain):
            raise InputError(
                "The rows of one domain all repeat rows of the other, or are too few to be "
                "sampled, so there is nothing to adapt. Use a method without `domains`."
            )
        panel = Panel(merged.points, len(prior), degree, classifier, seed, layers, in_domain)
        known = merged.labels(y[sample]), merged.labels(validation[sample])
        return merged, judge(panel, asked, *known, prior, announce)

    announce("preparing the features")
    preparation, *other = ways = preparations(X, rng, layers > 1)
    if other:
        preparation = min(
            ways, key=lambda way: judged(way, [NEIGHBORHOOD, LINEAR])[1].weighing.loss
        )
    merged, judgement = judged(preparation, experts)
    held_out = _held_out(judgement, experts, merged, y, sample, class_weights)

    place = _leader(judgement)
    leader, width = judgement.candidates[place], merged.points.shape[1]
    projection = leader.projection or Projection.linear(np.eye(width))
    linear = LinearModel.imitating(merged.points, judgement.logits)
    if len(sample) == len(y):
        embedding, logits = projection(merged.points), judgement.logits
        graph = spreading_graph(embedding, degree) if leader.graph is None else leader.graph
        graph = sparse.csr_array(graph)
    else:
        missed = judgement.logits - linear.logits(merged.points)
        sampled, merged = sample[merged.first_row], Merged.of(preparation(X))
        announce(f"learning the graph of all {len(merged.points):,} points")
        embedding = projection(merged.points)
        graph = spreading_graph(embedding, degree)
        trend = linear.logits(merged.points)
        logits = _extended(graph, trend, merged.point[sampled], missed, merged.labels(y))

    _, component = connected_components(graph, directed=False)
    unreached = ~np.isin(component, component[merged.point[y != UNLABELED]])
    logits = _tempered(logits, unreached, merged, y) + np.log(class_weights)
    logits -= linear.logits(merged.points)
    spread, zeros = softmax(logits, axis=1), np.zeros(len(prior))
    predictor = Predictor(
        preparation, projection, embedding, spread, linear, np.ones(2), zeros + 1e-300, zeros
    )
    return Fit(
        predictor,
        merged.graph_of_rows(graph),
        merged.per_row(embedding),
        merged.per_row(predictor.blend(spread, merged.points)),
        merged.per_row(unreached),
        held_out,
        {"standardised": preparation.standardises, "layers": layers}
        | _settings(experts, judgement, place, classifier),
    )


def _leader(judgement: Judgement) -> int:
    """Return the heaviest expert with a graph, if any has one. Its Θ and W stand for the fit."""
    weights = judgement.weighing.weights
    return max(range(len(weights)), key=lambda i: (judgement.has_graph[i], weights[i]))


def _extended(graph: Graph, trend: Matrix, sampled: Indices, missed: Matrix, y: Labels) -> Matrix:
    """Return logits for all points: the trend plus what it misses nearby, smoothed."""
    sources = np.zeros((len(trend), trend.shape[1] + 1), np.float32)
    labeled = np.flatnonzero(y != UNLABELED)
    sources[labeled, :-1] = -LABEL_PULL * softmax(trend[labeled], axis=1)
    sources[labeled, y[labeled]] += LABEL_PULL
    sources[sampled, :-1] = missed
    sources[labeled, -1] = sources[sampled, -1] = 1
    S = normalised(graph).astype(np.float32)
    trend += _local_mean(S, sources)
    sources[:, :-1], sources[:, -1] = trend, 1
    return _local_mean(S, sources).astype(float)


def _local_mean(S: Graph, sources: Matrix) -> Matrix:
    """Spread all columns, and divide by the last, which marks the points that have values."""
    (spread,), _ = solve_shifted(S, sources, [EXTENSION_REACH], 1e-3)
    return spread[:, :-1] / np.maximum(spread[:, -1:], 1e-3)


def _tempered(logits: Matrix, unreached: Mask, merged: Merged, y: Labels) -> Matrix:
    """Allow for two kinds of point of which held-out labels say nothing, in place."""
    even = 1 / logits.shape[1]
    logits[unreached] = np.log(softmax(logits[unreached], axis=1) + even)
    # The labels of a row's copies say more about it than the experts do.
    twins = np.unique(labeled := merged.point[y != UNLABELED])
    if len(labeled) <= 2 * len(twins):  # if most are copies, the rows to predict will be too
        twins = np.intersect1d(twins, merged.point[y == UNLABELED])
    if len(twins):
        counts = merged.label_counts(y, logits.shape[1])[twins]
        logits[twins] = np.log(softmax(logits[twins], axis=1) + 2 * counts + 1e-300)
    return logits


def _held_out(
    judgement: Judgement,
    experts: Sequence[Expert],
    merged: Merged,
    y: Labels,
    sample: Indices,
    class_weights: Vector,
) -> HeldOut | None:
    """Give each labeled row of the sample its point's held-out results."""
    if judgement.probabilities is None:
        return None
    labeled = y[sample] != UNLABELED
    rows, (_, point) = sample[labeled], np.unique(merged.point[labeled], return_inverse=True)
    weighted = judgement.probabilities[point] * class_weights
    guesses = judgement.votes.argmax(axis=2)[:, point]
    return HeldOut(
        rows,
        judgement.folds[point],
        y[rows],
        weighted / weighted.sum(axis=1, keepdims=True),
        {expert.name: own for expert, own in zip(experts, guesses, strict=True)},
        len(rows) - len(np.unique(judgement.groups)),
    )


def _settings(
    experts: Sequence[Expert], judgement: Judgement, place: int, classifier: str
) -> dict[str, Any]:
    weights, leader = judgement.weighing.weights, experts[place]
    shares = weights / (weights.sum() or 1)
    settings = {key: note for expert in experts for key, note in expert.notes.items()} | {
        "weights": {experts[i].name: float(shares[i]) for i in np.argsort(-shares, kind="stable")},
        "representation": leader.name,
        "rounds": leader.settings.get("rounds", 0),
        "classifier": "ls",
        "trade_off": leader.trade_off,
        "graph_power": float(weights[judgement.has_graph].sum()),
        "linear_power": float(weights[~judgement.has_graph].sum()),
        **leader.notes,
    }
    if classifier != "auto":
        settings["classifier"] = classifier
        settings.pop("classifier_rounds", None)
    if settings["classifier"] != "ls":
        del settings["trade_off"]
    return settings


def _require_variety(rows: Matrix) -> None:
    if len(rows) < 2:
        raise InputError(
            f"The rows of X are identical in all {rows.shape[1]} columns, so nothing tells the "
            "classes apart. Add features that vary."
        )
