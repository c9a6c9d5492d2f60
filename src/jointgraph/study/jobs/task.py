"""Everything that a learner may see, and the candidates that a method makes of it."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from jointgraph.arrays import UNLABELED, Labels, Tags
from jointgraph.errors import InputError
from jointgraph.files import pack_graph, read_arrays, unpack_graph, write_arrays
from jointgraph.methods.candidate import Candidate
from jointgraph.methods.inputs import Inputs, run_method
from jointgraph.study.entries import Entry, load, settings, working_seconds
from jointgraph.study.grid import Point, point_name


class Task:
    """Features, and training and validation labels. It has no way to the test labels.

    In a perturbed run, `known` also holds the inputs that replace the true ones.
    """

    def __init__(self, features: Path, known: Path | None = None, seed: int = 0) -> None:
        arrays = read_arrays(features) | (read_arrays(known) if known else {})
        layers = arrays["X"] if arrays["X"].ndim == 3 else arrays["X"][:, None]
        y, validation, tags = arrays.get("train"), arrays.get("validation"), None
        self.validation: Any = validation
        self.sets: Tags | None = None
        """With tags, the combinations that the training rows have, which stand in as classes."""
        if y is not None and y.ndim > 1:
            tags, self.sets = y, np.unique(y[(y != UNLABELED).all(axis=1)], axis=0)
            y, validation = (
                _as_combinations(arrays[k], self.sets) for k in ("train", "validation")
            )
        self.inputs = Inputs(
            layers[:, -1].astype(float),
            y,
            validation,
            seed,
            graph=unpack_graph("graph", arrays),
            layers=layers,
            domains=arrays.get("domains"),
            unseen=arrays.get("unseen"),
            hints=arrays.get("hints"),
            tags=tags,
            descriptions=json.loads(str(arrays.get("descriptions", "null"))),
            texts=np.array(texts, object) if (texts := stored_texts(arrays)) else None,
        )

    def candidates(self, method: Entry, point: Point) -> Iterator[tuple[Point, Candidate]]:
        """Yield each round's candidate after the parameters that identify it, round included."""
        if stored := _stored(method["graphs"], point):
            yield point, Candidate(unpack_graph("", stored), stored.get("/embedding"))
            return
        with blaming(f"method {method['name']}", point):
            function, arguments = load(method["function"]), settings(method, point)
            for number, candidate in run_method(function, self.inputs, arguments):
                effective = {key: x for key, x in point.items() if key not in candidate.ignores}
                yield ({**effective, "round": number} if number else point), candidate

    def rounds(
        self, method: Entry, point: Point, wanted: Sequence[int]
    ) -> Iterator[tuple[Point, Candidate]]:
        """Make some rounds of a grid point again, which is cheaper than storing them all."""
        needed = islice(self.candidates(method, point), max(wanted))
        return (found for number, found in enumerate(needed, 1) if number in wanted)


def _as_combinations(Y: Tags, sets: Tags) -> Labels:
    """Return each row's place among the `sets`, if it has one."""
    places = {row.tobytes(): place for place, row in enumerate(sets)}
    return np.array([places.get(row.tobytes(), UNLABELED) for row in Y.astype(sets.dtype)])


def stored_texts(arrays: Mapping[str, Any]) -> list[str] | None:
    return json.loads(arrays["texts"].tobytes()) if "texts" in arrays else None


@contextmanager
def blaming(who: str, point: Point) -> Iterator[None]:
    """Add to any error which function was at work, and on which grid point."""
    try:
        yield
    except Exception as error:
        error.add_note(f"({who} at {point_name(point)})" if point else f"({who})")
        raise


def build_graphs(task: Task, method: Entry, points: list[Point], path: Path) -> None:
    """Store the graphs of a method that uses no labels, for every split and seed to share."""
    arrays: dict[str, Any] = {}
    for point in points:
        name, started = point_name(point), working_seconds()
        identity, candidate = next(task.candidates(method, point))
        if identity != point:
            raise InputError(f"{method['function']} yields rounds, so it needs `stored: false`.")
        arrays |= pack_graph(name, candidate.graph)
        arrays[f"{name}/seconds"] = working_seconds() - started
        if candidate.embedding is not None:
            arrays[f"{name}/embedding"] = candidate.embedding
    write_arrays(path, arrays)


def building_seconds(method: Entry, point: Point) -> float:
    """Return the time that a stored graph took in its own job."""
    return float(_stored(method["graphs"], point, "seconds").get("/seconds", 0))


def _stored(paths: list[str], point: Point, part: str = "") -> dict[str, Any]:
    name = point_name(point)
    found = (read_arrays(path, (f"{name}/{part}",)) for path in paths)
    return {key.removeprefix(name): array for arrays in found for key, array in arrays.items()}
