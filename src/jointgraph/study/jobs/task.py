"""Everything that a learner may see, and the candidates that a method makes of it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from jointgraph.arrays import UNLABELED, Labels
from jointgraph.classifiers.adjacency import checked_graph
from jointgraph.errors import InputError
from jointgraph.files import read_arrays, write_arrays
from jointgraph.methods.candidate import Candidate
from jointgraph.methods.memo import Memo
from jointgraph.study.entries import Entry, call
from jointgraph.study.grid import Point, point_name
from jointgraph.study.stored import pack_graph, unpack_graph


class Task:
    """Features, and training and validation labels. It has no way to the test labels."""

    def __init__(
        self, features: Path, known: Path | None = None, seed: int = 0, graphs: Sequence[Path] = ()
    ) -> None:
        arrays = read_arrays(features)
        layers = arrays["X"] if arrays["X"].ndim == 3 else arrays["X"][:, None]
        labels = read_arrays(known) if known else {}
        self.validation: Labels = labels.get("validation", np.full(len(layers), UNLABELED))
        self.offered: dict[str, Any] = {
            "X": layers[:, -1].astype(float),
            "layers": layers,
            "y": labels.get("train"),
            "validation": self.validation,
            "graph": unpack_graph("graph", arrays),
            "domains": arrays.get("domains"),
            "unseen": arrays.get("unseen"),
            "seed": seed,
            "memo": Memo(),
        }
        self._graphs = graphs

    def candidates(self, method: Entry, point: Point) -> Iterator[tuple[dict[str, Any], Candidate]]:
        """Yield each round's candidate after the parameters that identify it, round included."""
        result = self._stored(point) if self._graphs else call(method, self.offered, point)
        if not isinstance(result, Iterator):
            yield point, self._checked(result, method)
            return
        for number, item in enumerate(result, start=1):
            candidate = self._checked(item, method)
            effective = {key: value for key, value in point.items() if key not in candidate.ignores}
            yield {**effective, "round": number}, candidate

    def _checked(self, result: Any, method: Entry) -> Candidate:
        candidate = result if isinstance(result, Candidate) else Candidate(result)
        if method["function"].startswith("jointgraph."):
            return candidate
        graph = checked_graph(candidate.graph)
        if graph.shape[0] != (n := len(self.offered["X"])):
            raise InputError(
                f"{method['function']} made a graph of {graph.shape[0]} points, not {n}."
            )
        return replace(candidate, graph=graph)

    def _stored(self, point: Point) -> Candidate:
        name = point_name(point)
        for path in self._graphs:
            with np.load(path, allow_pickle=False) as arrays:
                if (graph := unpack_graph(name, arrays)) is not None:
                    return Candidate(graph, arrays.get(f"{name}/embedding"))
        raise LookupError(f"No stored graph for {name}.")


def build_graphs(task: Task, method: Entry, points: list[Point], path: Path) -> None:
    """Store the graphs of a method that uses no labels, for every split and seed to share."""
    arrays = {}
    for point in points:
        (identity, candidate), *_ = task.candidates(method, point)
        if identity != point:
            raise InputError(f"{method['function']} yields rounds, so it needs `stored: false`.")
        arrays.update(pack_graph(point_name(point), candidate.graph))
        if candidate.embedding is not None:
            arrays[f"{point_name(point)}/embedding"] = candidate.embedding
    write_arrays(path, arrays)
