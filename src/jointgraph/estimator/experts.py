"""Find the experts that the estimator's `method` stands for."""

from importlib import import_module
from typing import Any

from jointgraph.calling import is_user_defined, takes
from jointgraph.errors import InputError, did_you_mean
from jointgraph.methods.candidate import Expert
from jointgraph.methods.experts import EXPERTS, LINEAR


def find_experts(method: Any) -> list[Expert]:
    """`method` is a key of `EXPERTS`, or any method as `module:function`.

    That stands for its module's `EXPERTS` if it is among them, or else for itself and `LINEAR`.
    """
    if not (isinstance(method, str) and ":" in method):
        return EXPERTS[checked_name("method", method, list(EXPERTS))]
    module_name, _, function = method.partition(":")
    try:
        module = import_module(module_name)
        found = getattr(module, function)
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(f"Cannot find the method {method!r}: {error}.") from error
    if not callable(found):
        raise InputError(f"The method {method!r} must be a function, not a {type(found).__name__}.")
    is_ours = module_name.startswith("jointgraph.methods.")
    listed = _built_in(found) if is_ours else getattr(module, "EXPERTS", [])
    is_listed = any(expert.method is found for expert in listed)
    return listed if is_listed else [Expert(function, found), LINEAR]


def _built_in(function: Any) -> list[Expert]:
    committees = (each for name, each in EXPERTS.items() if name != "auto")
    return next((each for each in committees if each[0].method is function), [])


def needs(experts: list[Expert], argument: str, is_given: bool) -> bool:
    """Tell whether `layers` or `domains` must be there. A user's method may go without them."""
    methods = [expert.method for expert in experts if takes(expert.method, argument)]
    return any(is_given or not is_user_defined(method) for method in methods)


def methods_taking(argument: str) -> str:
    return " and ".join(name for name, each in EXPERTS.items() if takes(each[0].method, argument))


def checked_name(argument: str, name: Any, known: list[str]) -> str:
    if name not in known:
        raise InputError(
            f"There is no {argument} {name!r}.{did_you_mean(str(name), known)} "
            f"Choose from: {', '.join(known)}."
        )
    return name
