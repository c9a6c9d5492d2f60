"""Call a function with those of the offered values that its signature names."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any


def call_with(
    function: Callable[..., Any], offered: Mapping[str, Any], settings: Mapping[str, Any]
) -> Any:
    """The `settings` are always passed. An offer of None leaves an argument its default."""
    arguments = {
        name: offered[name]
        for name, parameter in inspect.signature(function).parameters.items()
        if name in offered and (offered[name] is not None or parameter.default is parameter.empty)
    }
    if is_user_defined(function):  # it may edit its arrays, which later calls need too
        arguments = {k: v.copy() if hasattr(v, "dtype") else v for k, v in arguments.items()}
    return function(**{**arguments, **settings})


def takes(function: Callable[..., Any], argument: str) -> bool:
    return argument in inspect.signature(function).parameters


def is_user_defined(function: Callable[..., Any]) -> bool:
    """Go by where the code lies, since a wrapper may have copied a built-in's `__module__`."""
    return not getattr(function, "__globals__", {}).get("__name__", "").startswith("jointgraph.")
