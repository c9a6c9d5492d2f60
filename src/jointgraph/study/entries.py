"""Call the function that an entry of the catalog names as `module:function`."""

import inspect
import time
from collections.abc import Callable, Mapping
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, TypeAlias

Entry: TypeAlias = dict[str, Any]

import_seconds: list[float] = []
"""How long each function took to import, which the job's log sets apart from its work."""


@cache
def load(name: str) -> Callable[..., Any]:
    started = time.perf_counter()
    module, function = name.split(":")
    loaded = getattr(import_module(module), function)
    import_seconds.append(time.perf_counter() - started)
    return loaded


def call(entry: Entry, offered: Mapping[str, Any], point: Mapping[str, Any] | None = None) -> Any:
    """Pass the entry's files and settings, the grid point, and what it names of `offered`."""
    function = load(entry["function"])
    wanted = inspect.signature(function).parameters
    arguments = {name: value for name, value in offered.items() if name in wanted}
    files = {name: Path(path) for name, path in entry.get("files", {}).items()}
    return function(**{**arguments, **files, **entry.get("settings", {}), **(point or {})})
