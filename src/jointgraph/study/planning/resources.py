"""Memory and run time to ask a cluster for, from the size of a job's data. Retries double them."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from jointgraph.errors import InputError
from jointgraph.files import read_json
from jointgraph.study import grid
from jointgraph.study.planning.layout import Layout, Wildcards
from jointgraph.study.planning.study import NO_METHOD

Resource = Callable[[Wildcards, Any, int], Any]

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
        usual = 700 + 10 * _megabytes(input.features) + graphs
        return _grown(max(usual, self._asked(wildcards, "mem_mb")), attempt)

    def runtime(self, wildcards: Wildcards, input: Any, attempt: int) -> int:
        """Minutes. Exact neighbour search is quadratic in the number of points."""
        grids = [len(grid.points_of(method)) for method in self._methods(wildcards)]
        points = sum(grids) if hasattr(wildcards, "method") else len(self.study.models)
        if hasattr(wildcards, "tuned"):
            model = wildcards.dataset, wildcards.method, wildcards.classifier
            points = max(points, 1) * len(self.layout.tuned[model][wildcards.tuned])
        if hasattr(wildcards, "batch"):
            points = min(points, self.study.config["points_per_job"])
        usual = 5 + points * (0.1 + (self._points(wildcards) / 8000) ** 2)
        return _grown(max(usual, self._asked(wildcards, "runtime")), attempt)

    def _asked(self, w: Wildcards, key: str) -> int:
        """A later job may make a method's candidate again, and then needs as much."""
        amounts = (method.get("resources", {}).get(key) for method in self._methods(w))
        return max((amount for amount in amounts if isinstance(amount, int)), default=0)

    def _methods(self, w: Wildcards) -> list[dict[str, Any]]:
        """The job's own method or, for a job on a whole run, all of them."""
        names = [w.method] if hasattr(w, "method") else [m.method for m in self.study.models]
        return [self.study.method(w.dataset, name) for name in names if name != NO_METHOD]

    def _points(self, w: Wildcards) -> int:
        try:
            return read_json(self.layout.size.format(dataset=w.dataset))["points"]
        except (OSError, InputError):  # not loaded yet
            return 0


class OwnResources:
    """Lays the `resources` of each job's entry over those of its rule."""

    def __init__(self, layout: Layout, defaults: dict[str, Any]) -> None:
        self.layout, self.study, self.defaults = layout, layout.study, defaults
        self.keys = {
            kind: {key for _, entry in entries for key in self.study.resources(entry)}
            for kind, entries in layout.entries().items()
        }
        for (dataset, _), method in self.study.methods.items():
            self.keys["methods"] |= {*self._of_method(dataset, method)}

    def __call__(self, kind: str, usual: dict[str, Resource]) -> dict[str, Resource]:
        def resource(key: str) -> Resource:
            def amount(wildcards: Wildcards, input: Any, attempt: int) -> Any:
                value = self._asked(kind, wildcards).get(key)
                if key not in usual:
                    return self.defaults.get(key) if value is None else value
                if value is None:
                    return usual[key](wildcards, input, attempt)
                return value if isinstance(value, str) else _grown(value, attempt)

            return amount

        return usual | {key: resource(key) for key in self.keys[kind]}

    def group(self, name: str, *kinds: str) -> str | None:
        """A group is one submission, so a job with needs of its own dissolves it."""
        return None if any(self.keys[kind] for kind in kinds) else name

    def _asked(self, kind: str, w: Wildcards) -> dict[str, Any]:
        if kind == "methods":
            return self._of_method(w.dataset, self.study.method(w.dataset, w.method))
        return self.study.resources(self.layout.entry(kind, w))

    def _of_method(self, dataset: str, method: dict[str, Any]) -> dict[str, Any]:
        """The classifier that screens a method runs in its jobs."""
        screen = self.study.classifiers[dataset, method["screen"]]
        return self.study.resources(screen) | self.study.resources(method)


def _grown(amount: float, attempt: int) -> int:
    return round(amount * 2 ** (attempt - 1))


def _megabytes(path: str) -> float:
    """A file that an earlier job of the same group has yet to write counts as empty."""
    file = Path(str(path))
    return file.stat().st_size / 1e6 if file.exists() else 0.0
