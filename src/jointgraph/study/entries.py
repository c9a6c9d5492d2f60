"""Call the function that an entry of the catalog names as `module:function`."""

import inspect
import time
from collections.abc import Callable, Mapping
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, TypeAlias

Entry: TypeAlias = dict[str, Any]
Spec: TypeAlias = dict[str, Any]
"""A job's slice of the config."""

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


def call(entry: Entry, offered: Mapping[str, Any], point: Mapping[str, Any] | None = None) -> Any:
    """Pass the entry's files and settings, the grid point, and what it names of `offered`."""
    function = load(entry["function"])
    wanted = inspect.signature(function).parameters
    arguments = {name: _own(value) for name, value in offered.items() if name in wanted}
    files = {name: Path(path) for name, path in entry.get("files", {}).items()}
    return function(**{**arguments, **files, **entry.get("settings", {}), **(point or {})})


def _own(value: Any) -> Any:
    """Copy an array, dense or sparse, so that a function that edits it affects no other call."""
    return value.astype(value.dtype, copy=True) if hasattr(value, "dtype") else value
