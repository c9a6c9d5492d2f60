"""Find the experts that the estimator's `method` stands for."""

import inspect
import pkgutil
from dataclasses import replace
from functools import cache
from importlib import import_module
from typing import Any

from jointgraph import methods
from jointgraph.errors import InputError, did_you_mean
from jointgraph.methods.candidate import Expert
from jointgraph.methods.views import LINEAR

CLASSIFIERS = ("auto", "ls", "poisson")


def find_experts(method: Any) -> list[Expert]:
    """`method` names a module of `jointgraph.methods`, or any method as `module:function`.

    That stands for its module's `EXPERTS` if it is among them, or else for itself and `LINEAR`.
    """
    if not (isinstance(method, str) and ":" in method):
        return _built_in()[_checked("method", method, list(_built_in()))]
    module_name, _, function = method.partition(":")
    try:
        module = import_module(module_name)
        found = getattr(module, function)
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(f"Cannot find the method {method!r}: {error}.") from error
    if not callable(found):
        raise InputError(f"The method {method!r} must be a function, not a {type(found).__name__}.")
    experts = getattr(module, "EXPERTS", [])
    if not any(expert.method is found for expert in experts):
        experts = [Expert(function, found), LINEAR]
    return [replace(expert, foreign=True) for expert in experts]


def takes(experts: list[Expert], argument: str) -> bool:
    """Tell whether the method needs `layers` or `domains`, which its signature says."""
    return any(argument in inspect.signature(expert.method).parameters for expert in experts)


def methods_taking(argument: str) -> str:
    return " and ".join(name for name, each in _built_in().items() if takes(each, argument))


def check_classifier(classifier: Any) -> None:
    _checked("classifier", classifier, list(CLASSIFIERS))


@cache
def _built_in() -> dict[str, list[Expert]]:
    names = [module.name for module in pkgutil.iter_modules(methods.__path__)]
    modules = {
        name.replace("_", "-"): import_module(f"{methods.__name__}.{name}") for name in names
    }
    return {name: each.EXPERTS for name, each in modules.items() if hasattr(each, "EXPERTS")}


def _checked(argument: str, name: Any, known: list[str]) -> str:
    if name not in known:
        raise InputError(
            f"There is no {argument} {name!r}.{did_you_mean(str(name), known)} "
            f"Choose from: {', '.join(known)}."
        )
    return name
