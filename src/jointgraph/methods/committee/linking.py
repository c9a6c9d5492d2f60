"""A fit with a given graph.

Sampling rows would cut edges, and merging equal rows would fuse nodes. So the experts that ignore
the graph make a whole fit of their own, which then votes as one beside those that see every node.
"""

import logging
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.random import RandomState
from scipy import sparse
from scipy.special import bdtrc, softmax

from jointgraph.arrays import UNLABELED, Graph, Matrix, Vector
from jointgraph.calling import is_user_defined, takes
from jointgraph.classifiers.inputs import one_hot
from jointgraph.features.preparation import Preparation
from jointgraph.graphs.duplicates import Merged
from jointgraph.graphs.ordering import node_order
from jointgraph.graphs.product import product
from jointgraph.joint.refinement import edge_scores
from jointgraph.methods.candidate import Candidate, Expert
from jointgraph.methods.committee.asking import Answer, Votes, as_evidence, ask
from jointgraph.methods.committee.extending import doubt_unreached
from jointgraph.methods.committee.fitting import Fit, fit_committee
from jointgraph.methods.committee.folds import Folds
from jointgraph.methods.committee.held_out import MIN_LABELS, HeldOut, graded
from jointgraph.methods.committee.placing import NodePredictor
from jointgraph.methods.committee.prediction import Predictor
from jointgraph.methods.committee.preparing import MAX_LABELED, MIN_ROWS, Sample, labeled_sample
from jointgraph.methods.committee.weighing import weigh_votes
from jointgraph.methods.experts import (
    CONTEXT_TREES,
    EXPERTS,
    FEATURES_ALONE,
    LINEAR,
    NETWORK,
    ON_GIVEN_GRAPH,
    STAND_INS,
)
from jointgraph.methods.given.network import can_pay
from jointgraph.methods.given.nodes import Nodes, varies
from jointgraph.methods.inputs import DEGREE, Inputs
from jointgraph.methods.plain import PLAIN
from jointgraph.threads import serial_blas

logger = logging.getLogger(__name__)

# These were chosen with 2 to 20 labels a class, on citation graphs and on random ones.
FEATURES_TRUST = 0.2
FULL_HOMOPHILY = 0.3
"""From this `homophily` on, the experts that read the graph start with all of their trust."""
BY_CHANCE = 0.01
"""They also do if the edges alone predict held-out labels that guessing gets this seldom."""
HEAVIEST = 0.01
"""This share of the edges counts no more than the next, lest one heavy edge speak for all."""
SAMPLE_SHARE = 0.5
"""Of the usual sample, for the features' fit. Its searches for neighbours then take a quarter."""


@serial_blas()
def fit_with_graph(
    inputs: Inputs,
    experts: Sequence[Expert],
    class_weights: Vector,
    rng: RandomState,
    classifier: str = "auto",
) -> Fit[NodePredictor]:
    """Do as `fit_committee`. `inputs.graph` is undirected, and X may have no columns."""
    is_own = any(is_user_defined(expert.method) for expert in experts)
    ties = inputs.y, inputs.validation
    order = np.arange(len(inputs.y)) if is_own else node_order(inputs.X, inputs.graph, *ties)
    inputs, back = inputs.rows(order), np.argsort(order)
    y, features = inputs.y, _features_alone(inputs, experts, rng, classifier)
    by_features = _without_own_labels(features) if features else np.zeros((len(y), 0))

    logger.debug("refining the graph")
    sample = _all_nodes(inputs, features, rng)
    del inputs  # as below: a million nodes' arrays must not all be held at once
    nodes = Nodes.of(sample.inputs.X, sample.inputs.graph, sample.inputs.memo)
    on_graph = [expert for expert in experts if takes(expert.method, "graph")] or ON_GIVEN_GRAPH
    quick = [expert for expert in on_graph if expert is not NETWORK]
    votes = ask(quick, sample, classifier, _folds(sample, nodes))
    # Rows that are nearly all copies cannot be held out by their features, nor can their vote be.
    if features and (features.held_out or votes.folds.n_informative < MIN_LABELS):
        votes = _with_features(votes, by_features, nodes.A)
    weighing = weigh_votes(votes)
    trees_share = votes.shares(weighing.weights).get(CONTEXT_TREES.name, 0)
    if NETWORK in on_graph and votes.folds.count and can_pay(nodes.A, y, trees_share):
        more = ask([NETWORK], sample, classifier, votes.folds)
        votes = votes.joined(more.answers, more.evidence, more.held_out)
        weighing = weigh_votes(votes)
    logits = weighing.logits(votes.evidence, votes.n_labels)
    if votes.folds.count:
        logits[votes.folds.points] = weighing.logits(votes.held_out, votes.n_labels)
    held_out = graded(votes, weighing, class_weights, order)
    if held_out and features and features.held_out:  # its vote leans to no class, but the fit does
        alone = (by_features[back[held_out.rows]] * class_weights).argmax(axis=1)
        held_out.experts[FEATURES_ALONE] = alone
    settings = features.settings if features else {"standardised": False, "layers": 1}
    settings = settings | votes.settings(weighing.weights)
    fair = np.flatnonzero((y == UNLABELED) | (sample.labels != UNLABELED))
    candidates = [answer.candidate for answer in votes.answers]
    del votes, sample
    graph = sparse.csr_array(next((c.graph for c in candidates if c.graph is not None), nodes.A))
    del candidates

    paths = graph if features else nodes.A  # without features, an added edge brings nothing new
    unreached = doubt_unreached(logits, paths, np.flatnonzero(y != UNLABELED))
    logits += np.log(class_weights)

    probabilities = softmax(logits, axis=1)
    known = np.where(y[:, None] == UNLABELED, probabilities, one_hot(y, len(class_weights)))
    predictor, shortfall = NodePredictor.imitating(
        features.predictor if features else None, nodes, known, fair, by_features, logits
    )
    predictor, held_out = (
        predictor.reordered(back),
        held_out and replace(held_out, shortfall=shortfall),
    )
    scores = edge_scores(nodes.beliefs, known)
    del nodes, paths
    graph, scores = (each[back][:, back].sorted_indices() for each in (graph, scores))
    embedding = predictor.neighborhoods.belief.embedding.copy()
    results = probabilities[back], unreached[back], held_out, settings, scores
    return Fit(predictor, graph.astype(float), embedding, *results)


def is_graph_untested(settings: dict[str, Any], held_out: HeldOut | None) -> bool:
    """Tell whether a fit followed its features, with too few labels to give the graph a hearing."""
    return held_out is None and settings["weights"].get(FEATURES_ALONE, 0) > 0.8


def _features_alone(
    inputs: Inputs, experts: Sequence[Expert], rng: RandomState, classifier: str
) -> Fit[Predictor] | None:
    if not varies(inputs.X):
        return None
    others = [expert for expert in experts if not takes(expert.method, "graph")] or [LINEAR]
    if others == EXPERTS["auto"]:
        others = [STAND_INS.get(expert.name, expert) for expert in others if expert is not PLAIN]
    ones = np.ones(inputs.y.max() + 1)
    fit = fit_committee(replace(inputs, graph=None), others, ones, rng, classifier, SAMPLE_SHARE)
    return replace(fit, graph=None, embedding=fit.embedding[:0].copy())  # large, and not needed


def _all_nodes(inputs: Inputs, features: Fit[Predictor] | None, rng: RandomState) -> Sample:
    """Return every node. Its `labels` are those to hold out: the same as in the features' fit."""
    y, every = inputs.y, np.arange(len(inputs.y))
    preparation, X = Preparation(None, np.zeros(0), np.ones(0)), np.zeros((len(y), 0), np.float32)
    if features:
        preparation = features.predictor.preparation
        X = preparation(inputs.X)
    held_out = features.held_out if features else None
    judged = held_out.rows if held_out else labeled_sample(y, MAX_LABELED, rng, inputs.audited)
    labels = np.where(np.isin(every, judged), y, UNLABELED)
    counts = np.bincount(y[y != UNLABELED]) + 1
    seed, degree = rng.randint(2**31), inputs.degree or DEGREE
    prepared = replace(inputs, X=X, layers=None, seed=seed, degree=degree)
    given = inputs if inputs.reweigh and features else replace(prepared, reweigh=None)
    unmerged = Merged(X, every, every)
    return Sample(every, labels, preparation, unmerged, prepared, counts / counts.sum(), given)


def _folds(sample: Sample, nodes: Nodes) -> Folds:
    """Two nodes are near-copies, and share a fold, only if their neighbours are alike too."""
    some = sample.rows[:: 1 + len(sample.rows) // MIN_ROWS]
    rows = np.union1d(some, np.flatnonzero(sample.labels != UNLABELED))
    X = np.hstack([nodes.points[rows], nodes.walk[rows] @ nodes.points])
    groups = None if sample.inputs.groups is None else sample.inputs.groups[rows]
    folds = Folds.of(Inputs(X, sample.labels[rows], seed=sample.inputs.seed, groups=groups))
    return replace(folds, points=rows[folds.points])


def _without_own_labels(fit: Fit[Predictor]) -> Matrix:
    probabilities = fit.probabilities.copy()
    if fit.held_out:
        probabilities[fit.held_out.rows] = fit.held_out.probabilities
    return probabilities


def _with_features(votes: Votes, probabilities: Matrix, A: Graph) -> Votes:
    """Add the features' vote, and trust the others as far as the edges join rows that it likens.

    That takes no labels, so a useless graph starts with no weight however few there are. Beside
    useless features every graph looks useless, and only labels can clear it.
    """
    evidence = as_evidence(probabilities)[None]
    factor = min(1, max(homophily(A, probabilities) / FULL_HOMOPHILY, _edges_beat_guessing(votes)))
    answers = [
        a._replace(expert=replace(a.expert, trust=factor * a.expert.trust)) for a in votes.answers
    ]
    alone = Expert(FEATURES_ALONE, fit_committee, trust=FEATURES_TRUST)
    answer = Answer(alone, Candidate(None), {"rounds": 1})
    return replace(votes, answers=answers).joined(
        [answer], evidence, evidence[:, votes.folds.points]
    )


def _edges_beat_guessing(votes: Votes) -> bool:
    """Tell whether an expert that reads no features is shown to beat the commonest class."""
    used = votes.folds.informative
    y = votes.sample.inputs.y[votes.folds.points[used]]
    blind = [not takes(answer.expert.method, "X") for answer in votes.answers]
    hits = np.sum(votes.held_out[blind][:, used].argmax(axis=2) == y, axis=1).max(initial=0)
    return bool(hits and bdtrc(hits - 1, len(y), np.bincount(y).max() / len(y)) < BY_CHANCE)


def homophily(A: Graph, probabilities: Matrix) -> float:
    """Return the correlation of the classes at an edge's ends, less three standard errors."""
    P = probabilities - probabilities.mean(axis=0)
    covariance = P.T @ P / len(P)
    if not (A.nnz and covariance.any()):
        return 0
    capped = np.minimum(A.data, np.quantile(A.data, 1 - HEAVIEST, method="lower"))
    A = sparse.csr_array((capped, A.indices, A.indptr), shape=A.shape)
    by_chance = np.sqrt(2 * np.sum(A.data**2) * np.sum(covariance**2))
    return float((np.sum(P * product(A, P)) - 3 * by_chance) / (A.sum() * covariance.trace()))
