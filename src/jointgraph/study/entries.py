"""Call the function that an entry of the catalog names as `module:function`."""

import resource
import sys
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
_import_mb: list[float] = []


def working_seconds() -> float:
    """A clock of CPU time that stands still while an entry's function is imported."""
    return time.process_time() - sum(_import_seconds)


def peak_mb() -> float:
    """The most memory that this process has held."""
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / 2 ** (20 if sys.platform == "darwin" else 10)


def working_mb() -> float:
    """The peak, less what it rose by while an entry's function was imported."""
    return peak_mb() - sum(_import_mb)


@cache
def load(name: str) -> Callable[..., Any]:
    started, held = time.process_time(), peak_mb()
    module, function = name.split(":")
    loaded = getattr(import_module(module), function)
    _import_seconds.append(time.process_time() - started)
    _import_mb.append(peak_mb() - held)
    return loaded


def call(entry: Entry, offered: Mapping[str, Any]) -> Any:
    """Pass the entry's files and settings, and what its function names of `offered`."""
    return call_with(load(entry["function"]), offered, settings(entry))


def settings(entry: Entry, point: Mapping[str, Any] | None = None) -> dict[str, Any]:
    """Return the entry's own arguments: its files, its settings, and a point of its grid."""
    files = {name: Path(path) for name, path in entry.get("files", {}).items()}
    return {**files, **entry.get("settings", {}), **(point or {})}
