"""The default: a committee of the joint methods and of plain ones, weighed on held-out labels."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from jointgraph.arrays import UNLABELED, Graph, Labels, Matrix, Tags, rarest_tags
from jointgraph.classifiers.labels import class_weights
from jointgraph.errors import InputError
from jointgraph.graphs.given import undirected
from jointgraph.methods import experts
from jointgraph.methods.candidate import Candidate, Expert
from jointgraph.methods.committee.asking import present_classes
from jointgraph.methods.committee.fitting import Fit, fit_committee
from jointgraph.methods.committee.linking import fit_with_graph
from jointgraph.methods.given import given_graph
from jointgraph.methods.inputs import Inputs
from jointgraph.methods.tags.fitting import with_tags
from jointgraph.methods.tags.scores import TagScores

EXPERTS = experts.EXPERTS["auto"]


def auto(
    X: Matrix,
    y: Labels,
    seed: int,
    validation: Labels | None = None,
    without: str | None = None,
    tags: Tags | None = None,
    combinations: bool = False,
) -> Candidate:
    """Do as `JointGraphClassifier(random_state=seed)`. `validation` only weighs the experts.

    `without` names an expert to leave out, for the ablation. With `combinations`, each of those of
    any `tags` is a class.
    """
    return _candidate(
        fit_committee,
        Inputs(X, y, validation, tags=None if combinations else tags),
        _but(EXPERTS, without),
        seed,
    )


def auto_given(
    X: Matrix,
    y: Labels,
    seed: int,
    graph: Graph | None,
    validation: Labels | None = None,
    without: str | None = None,
    tags: Tags | None = None,
    combinations: bool = False,
) -> Candidate:
    """Do as `auto`, with the data set's graph. `without` names an expert that reads the graph."""
    graph, tags = undirected(given_graph(graph)), None if combinations else tags
    inputs = Inputs(X, y, validation, graph=graph, tags=tags)
    asked = [*EXPERTS, *_but(experts.ON_GIVEN_GRAPH, without)]
    return _candidate(fit_with_graph, inputs, asked, seed)


def _but(listed: list[Expert], without: str | None) -> list[Expert]:
    asked = {expert.name: expert for expert in listed}
    if without is not None and not asked.pop(without, None):
        raise InputError(f"There is no expert {without!r}. Choose from: {', '.join(asked)}.")
    return [*asked.values()]


def _candidate(
    fitter: Callable[..., Fit[Any]], inputs: Inputs, asked: list[Expert], seed: int
) -> Candidate:
    tags, rng = inputs.tags, np.random.RandomState(seed)
    if tags is not None:
        inputs = replace(inputs, y=present_classes(rarest_tags(tags))[1], validation=None)
    weights = class_weights(
        "auto" if tags is None else None, np.arange(inputs.y.max() + 1), inputs.y
    )
    validation = np.where(inputs.validation < len(weights), inputs.validation, UNLABELED)
    fit = fitter(replace(inputs, validation=validation), asked, weights, rng)
    scores: Any = fit.probabilities
    if tags is not None:
        fit, vote = with_tags(fit, inputs, tags, rng)
        scores = TagScores(fit.probabilities, vote.choice(fit.probabilities))
    shares = fit.settings["weights" if tags is None else "tag_weights"]
    trace = {f"weight: {name}": share for name, share in shares.items()}
    if fit.held_out and tags is None:
        trace["held_out_error"] = 1 - fit.held_out.accuracy
    return Candidate(
        fit.graph,
        fit.embedding,
        scores,
        trace,
        projection=fit.predictor.in_input_units(inputs.X.shape[1]),
        edge_scores=fit.edge_scores,
    )
