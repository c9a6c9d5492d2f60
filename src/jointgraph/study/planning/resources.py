"""Memory and run time to ask a cluster for, from the size of a job's data. Retries double them."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from jointgraph.errors import InputError
from jointgraph.files import read_json
from jointgraph.study import grid
from jointgraph.study.planning.layout import Layout, Wildcards
from jointgraph.study.planning.study import NO_METHOD

Resource = Callable[[Wildcards, Any, int], int]

SPARSE_MB_PER_POINT = 0.15
DENSE_COPIES = 4
"""Of an n × n float64 array, that a job on a complete graph holds at once."""


def by_input(mem_mb: float, per_input_mb: float = 20, minutes: float = 2) -> dict[str, Resource]:
    """Return resources that grow with the job's input files, by a minute for each 10 MB."""

    def linear(base: float, rate: float) -> Resource:
        return lambda _, input, attempt: _grown(base + rate * sum(map(_megabytes, input)), attempt)

    return {"mem_mb": linear(mem_mb, per_input_mb), "runtime": linear(minutes, 0.1)}


class GraphResources:
    """For jobs that build or use graphs, whose cost follows the number of points."""

    def __init__(self, layout: Layout) -> None:
        self.layout, self.study = layout, layout.study

    def mem_mb(self, wildcards: Wildcards, input: Any, attempt: int) -> int:
        n = self._points(wildcards)
        dense = any(m.get("dense", not m["stored"]) for m in self._methods(wildcards))
        graphs = DENSE_COPIES * 8 * n**2 / 1e6 if dense else SPARSE_MB_PER_POINT * n
        return _grown(700 + 10 * _megabytes(input.features) + graphs, attempt)

    def runtime(self, wildcards: Wildcards, input: Any, attempt: int) -> int:
        """Minutes. Exact neighbour search is quadratic in the number of points."""
        grids = [len(grid.points(method["grid"])) for method in self._methods(wildcards)]
        points = sum(grids) if hasattr(wildcards, "method") else len(self.study.models)
        if hasattr(wildcards, "batch"):
            points = min(points, self.study.config["points_per_job"])
        return _grown(5 + points * (0.1 + (self._points(wildcards) / 8000) ** 2), attempt)

    def _methods(self, w: Wildcards) -> list[dict[str, Any]]:
        """The job's own method or, for a job on a whole run, all of them."""
        names = [w.method] if hasattr(w, "method") else [m.method for m in self.study.models]
        return [self.study.method(w.dataset, name) for name in names if name != NO_METHOD]

    def _points(self, w: Wildcards) -> int:
        try:
            return read_json(self.layout.size.format(dataset=w.dataset))["points"]
        except (OSError, InputError):  # not loaded yet
            return 0


def _grown(amount: float, attempt: int) -> int:
    return round(amount * 2 ** (attempt - 1))


def _megabytes(path: str) -> float:
    """A file that an earlier job of the same group has yet to write counts as empty."""
    file = Path(str(path))
    return file.stat().st_size / 1e6 if file.exists() else 0.0
