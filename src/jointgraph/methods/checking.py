"""Check what a method returns, alike for the workflow and the estimator."""

from dataclasses import replace
from typing import Any

import numpy as np

from jointgraph.arrays import Matrix
from jointgraph.classifiers.adjacency import checked_graph
from jointgraph.errors import InputError
from jointgraph.joint.projection import Projection
from jointgraph.joint.pseudo_labels import as_probabilities
from jointgraph.methods.candidate import Candidate


def checked_candidate(result: Any, n_points: int, n_classes: int | None) -> Candidate:
    """`n_classes` is None where there are no labels, and so no use for scores."""
    candidate = result if isinstance(result, Candidate) else Candidate(result)
    if candidate.embedding is not None:
        embedding = checked_rows("An embedding", candidate.embedding, n_points)
        candidate = replace(candidate, embedding=embedding)
    if candidate.scores is not None and n_classes is not None:
        scores = checked_rows("Class scores", candidate.scores, n_points, n_classes)
        candidate = replace(candidate, scores=scores)
        if candidate.graph is None:
            return candidate
    if candidate.graph is None:
        raise InputError("A method must return a graph, but this returned None.")
    graph = checked_graph(candidate.graph)
    if graph.shape[0] != n_points:
        raise InputError(f"The graph has {graph.shape[0]} points, but the data has {n_points}.")
    return replace(candidate, graph=graph)


def as_expert(candidate: Candidate, width: int) -> Candidate:
    """Require what only the estimator needs: a map for new rows, and scores as probabilities."""
    projection, scores = candidate.projection, candidate.scores
    if projection is not None and not (
        isinstance(projection, Projection)
        and np.shape(projection.theta) == (len(projection.offset), width)
        and np.isfinite(np.c_[projection.theta, projection.offset]).all()
    ):
        raise InputError(
            f"A method's projection must be a Projection whose Θ is k × {width}, and finite."
        )
    if scores is None or (scores.min() >= 0 and np.allclose(scores.sum(axis=1), 1, atol=0.01)):
        return candidate
    return replace(candidate, scores=as_probabilities(scores))


def checked_rows(what: str, values: Any, n_rows: int, n_columns: int | None = None) -> Matrix:
    array = np.asarray(values)
    if array.ndim != 2 or not array.size or array.shape != (n_rows, n_columns or array.shape[1]):
        raise InputError(
            f"{what} must have the shape ({n_rows}, {n_columns or 'k'}), a row for each point, "
            f"not {array.shape}."
        )
    if array.dtype.kind not in "biuf" or not np.isfinite(array).all():
        raise InputError(f"{what} must hold numbers, none of them NaN or infinite.")
    return array
