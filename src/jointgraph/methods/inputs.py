"""The one contract for methods: what they may name, and how studies and the estimator call them."""

import inspect
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from jointgraph.arrays import UNLABELED, Graph, Indices, Labels, Mask, Matrix, Tags, Vector
from jointgraph.calling import call_with, is_user_defined
from jointgraph.errors import InputError
from jointgraph.methods.candidate import Candidate
from jointgraph.methods.checking import checked_candidate
from jointgraph.methods.memo import Memo

DEGREE = 10
"""The estimator's default, which a study gives to a method that has no degree of its own."""


Reweigh = Callable[[Matrix, Labels], Vector]
_OF_FOLDS = ("groups", "audited", "reweigh")


@dataclass(frozen=True)
class Inputs:
    """All that a method may name as an argument. Each array has an entry for every row.

    Examples
    --------
    >>> import numpy as np
    >>> def count_labels(y, more=0):
    ...     return int(np.sum(y != -1)) + more
    >>> Inputs(np.eye(3), np.array([0, -1, 1])).call(count_labels, {"more": 10})
    12
    """

    X: Any
    """The n × d features."""
    y: Any = None
    """n class numbers from 0, or -1. None while graphs are built for every split to share."""
    validation: Any = None
    """The validation labels, in the same form."""
    seed: int = 0
    """For any random choice."""
    graph: Graph | None = None
    """The symmetric n × n weights that came with the data."""
    layers: Matrix | None = None
    """n × K × d. Without them, X is the one layer."""
    domains: Indices | None = None
    """0 in a row of the source domain, and 1 in the target."""
    unseen: Mask | None = None
    """True in the rows that a benchmark holds out as new."""
    degree: Any = None
    """The wanted mean number of neighbours. In a study it is 10, unless a setting gives it."""
    groups: Indices | None = None
    """Rows with the same number are held out together. No method is offered them."""
    audited: Mask | None = None
    """Labels that are held out even where most are not. No method is offered them."""
    reweigh: "Reweigh | None" = None
    """If labels have scaled X's columns: from X and fewer labels, the factors that undo that."""
    texts: Any = None
    """The n texts that X was made from, in a study of texts."""
    hints: Labels | None = None
    """The data set's n × sources of cheap labels, with -1 for no opinion."""
    tags: Tags | None = None
    """n × tags of 0, 1 and -1, if rows have several labels. Then y numbers their combinations."""
    descriptions: dict[str, str] | None = None
    """The classes' names, each with what it is in words, if the data set has those."""
    memo: Memo = field(init=False)
    """A cache for work that grid points or folds share. A copy of the inputs gets a new one."""

    def __post_init__(self) -> None:
        if self.validation is None:
            object.__setattr__(self, "validation", np.full(self.X.shape[0], UNLABELED))
        object.__setattr__(self, "memo", Memo(arrays=(self.X, self.layers, self.graph)))

    @property
    def n_layers(self) -> int:
        return 1 if self.layers is None else self.layers.shape[1]

    def with_labels(self, y: Labels) -> Self:
        """Return the same rows with these labels alone. The label-free work is shared."""
        relabeled = replace(self, y=y, validation=None)
        relabeled.memo.shared = self.memo.label_free
        return relabeled

    def rows(self, rows: Indices) -> Self:
        """Return these rows in this order, with the edges among them."""
        arrays = {k: v for k, v in vars(self).items() if getattr(v, "ndim", 0)}
        taken = {name: array[rows] for name, array in arrays.items()}
        if self.graph is not None:
            taken["graph"] = taken["graph"][:, rows].sorted_indices()
        return replace(self, **taken)

    def call(self, function: Callable[..., Any], settings: Mapping[str, Any], **more: Any) -> Any:
        """Pass the settings, and what the function names of these inputs and of `more`."""
        offered = vars(self) | {"layers": self.X[:, None] if self.layers is None else self.layers}
        offered = {name: offered[name] for name in offered if name not in _OF_FOLDS} | more
        for name, parameter in inspect.signature(function).parameters.items():
            is_gathering = parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
            if name == "validation" and parameter.default is None and self.validation.max() < 0:
                del offered[name]
            # In `layers: int = 2` the name is the function's own, and so is no request for ours.
            has_value = parameter.default is not None and parameter.default is not parameter.empty
            if has_value and name not in (*more, "seed", "degree"):
                offered.pop(name, None)
            if name in settings or is_gathering or parameter.default is not parameter.empty:
                continue
            if name not in offered:
                raise InputError(
                    f"The method is missing a required argument: {name!r}. It is offered "
                    f"{', '.join(offered)}, and its other arguments need defaults."
                )
            if name == "degree":
                offered[name] = offered[name] or DEGREE
        return call_with(function, offered, settings)


def given_texts(texts: Any) -> list[str]:
    if texts is None:
        raise InputError("This method trains an encoder, so it needs a data set of texts.")
    return [*texts]


def given_hints(hints: Labels | None) -> Labels:
    if hints is None:
        raise InputError("This needs a data set with `hints`, like youtube.")
    return hints


def run_method(
    method: Callable[..., Any],
    inputs: Inputs,
    settings: Mapping[str, Any],
    last_only: bool = False,
    **more: Any,
) -> Iterator[tuple[int, Candidate]]:
    """Yield each round's number and candidate. A method that returns just one has round 0."""
    n_classes = None if inputs.y is None else int(inputs.y.max()) + 1
    result, number = inputs.call(method, settings, **more), None
    rounds = enumerate(result, 1) if isinstance(result, Iterator) else [(0, result)]
    for number, each in deque(rounds, maxlen=1) if last_only else rounds:
        is_trusted = isinstance(each, Candidate) and not is_user_defined(method)
        yield number, each if is_trusted else checked_candidate(each, len(inputs.X), n_classes)
    if number is None:
        raise InputError("A method must yield at least one round, but this yielded none.")
