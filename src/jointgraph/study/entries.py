"""Call the function that an entry of the catalog names as `module:function`."""

import time
from collections.abc import Callable, Mapping
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, TypeAlias

from jointgraph.calling import call_with

Entry: TypeAlias = dict[str, Any]
Spec: TypeAlias = dict[str, Any]
"""A job's slice of the config."""

NO_METHOD = "none"
"""The `method` of a classifier that reads no graph."""
UNPERTURBED = "none"
"""The `perturbation` of a run whose inputs are the true ones."""

_import_seconds: list[float] = []


def working_seconds() -> float:
    """A clock of CPU time that stands still while an entry's function is imported."""
    return time.process_time() - sum(_import_seconds)


@cache
def load(name: str) -> Callable[..., Any]:
    started = time.process_time()
    module, function = name.split(":")
    loaded = getattr(import_module(module), function)
    _import_seconds.append(time.process_time() - started)
    return loaded


def call(entry: Entry, offered: Mapping[str, Any]) -> Any:
    """Pass the entry's files and settings, and what its function names of `offered`."""
    return call_with(load(entry["function"]), offered, settings(entry))


def settings(entry: Entry, point: Mapping[str, Any] | None = None) -> dict[str, Any]:
    """Return the entry's own arguments: its files, its settings, and a point of its grid."""
    files = {name: Path(path) for name, path in entry.get("files", {}).items()}
    return {**files, **entry.get("settings", {}), **(point or {})}
