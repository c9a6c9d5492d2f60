"""Check what a method returns, alike for the workflow and the estimator."""

from dataclasses import replace
from typing import Any

import numpy as np

from jointgraph.arrays import Matrix
from jointgraph.classifiers.adjacency import checked_graph
from jointgraph.errors import InputError
from jointgraph.methods.candidate import Candidate

NO_ROUNDS = "A method must yield at least one round, but this yielded none."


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
