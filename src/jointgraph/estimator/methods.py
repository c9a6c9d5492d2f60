"""What the estimator's `method` and `classifier` stand for."""

from dataclasses import dataclass
from typing import Any

from jointgraph.errors import InputError, did_you_mean
from jointgraph.estimator.learning import Bridge, EndToEnd, Joint, KeepInput, Mix, Plus
from jointgraph.estimator.propagation import LabelSpreading, Poisson, Propagator, SelfTraining
from jointgraph.estimator.tasks import Learner
from jointgraph.joint.plus import NARROW

LAYERED = ("mix", "mix-linear")
"""The methods whose X is rows × layers × columns."""
METHODS = ("auto", "joint-plus", "joint", *LAYERED, "end-to-end", "bridge")
CLASSIFIERS: dict[str, Propagator | None] = {
    "auto": None,
    "ls": LabelSpreading(),
    "poisson": Poisson(),
}


@dataclass(frozen=True)
class Recipe:
    learner: Learner
    propagator: Propagator


def recipes(method: str, classifier: str, width: int, layers: int) -> list[Recipe]:
    """Return the default for input of this width, then its challengers."""
    # With few columns, a Θ from few labels distorts the data more often than it helps.
    first, second = (KeepInput(), Joint()) if width <= NARROW else (Joint(), KeepInput())
    plain: list[Learner] = [first, second, Joint(steps=60)]
    learners: dict[str, list[Learner]] = {
        "auto": [*plain, Plus()] if width <= NARROW else [Plus(), *plain],
        "joint-plus": [Plus()],
        "joint": [*plain, Joint(rounds=2)],
        "mix": [Mix(layers)],
        "mix-linear": [Mix(layers, then=Joint())],
        "end-to-end": [EndToEnd()],
        "bridge": [Bridge()],
    }
    return [
        Recipe(learner, CLASSIFIERS[classifier] or _own_propagator(learner))
        for learner in learners[method]
    ]


def check_names(method: Any, classifier: Any) -> None:
    for argument, name, known in (
        ("method", method, METHODS),
        ("classifier", classifier, tuple(CLASSIFIERS)),
    ):
        if name not in known:
            raise InputError(
                f"There is no {argument} {name!r}.{did_you_mean(str(name), known)} "
                f"Choose from: {', '.join(known)}."
            )


def _own_propagator(learner: Learner) -> Propagator:
    if isinstance(learner, Bridge):
        return LabelSpreading((learner.trade_off,))
    return SelfTraining() if isinstance(learner, Plus) else LabelSpreading()
