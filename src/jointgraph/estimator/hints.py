"""The estimator's `hints`: read Snorkel's matrix, and let it vote beside the fit."""

import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.preprocessing import normalize

from jointgraph.arrays import UNLABELED, Indices, Labels, Matrix, Vector, from_tensor
from jointgraph.classifiers.labels import as_column, encode, labeled_rows
from jointgraph.errors import InputError
from jointgraph.graphs.ordering import content_order
from jointgraph.methods.committee.asking import present_classes
from jointgraph.methods.committee.fitting import Fit
from jointgraph.methods.committee.held_out import widened
from jointgraph.methods.committee.preparing import labeled_sample
from jointgraph.methods.hints.matrix import Hints, as_hints, has_hints, refuted, tally
from jointgraph.methods.hints.vote import HintVote, fit_hints
from jointgraph.methods.inputs import Inputs

STAND_INS = 20
"""Rows a class whose hints stand in for labels, so that a fit without any has a representation."""


@dataclass(frozen=True)
class Hinted:
    """What a fit keeps of its hints."""

    vote: HintVote
    taught: Indices
    """The classes of the fit without hints, among all."""
    class_weights: Vector
    sources: NDArray[Any]
    """A frame's column names, or else numbers."""

    def __call__(self, X: Any, H: Any, probabilities: Matrix, classes: NDArray[Any]) -> Matrix:
        n, places = len(probabilities), self._places(H)
        if lacking := len(self.sources) - len(places):
            said = f"These rows lack {lacking} of the fit's {len(self.sources)} sources of hints."
            warnings.warn(f"{said} {self.vote.cost()}.", stacklevel=3)
        hints = np.full((n, len(self.sources)), UNLABELED, np.int32)
        if places:
            values, cells = _read(H, n, classes)
            if cells.shape[1] != len(places):
                raise InputError(
                    f"hints has {cells.shape[1]} columns, but the fit's {len(places)}."
                )
            hints[:, places] = _numbers(values, classes)[cells]
        wide = widened(probabilities, self.taught, len(classes))
        voted = self.vote(np.empty((n, 0)) if X is None else X, as_hints(hints), wide)
        return normalize(voted * self.class_weights, "l1")

    def _places(self, H: Any) -> list[int]:
        """Return the source of each column. A frame's go by name."""
        if not (hasattr(H, "columns") and self.sources.dtype.kind == "U"):
            return [] if H is None else [*range(len(self.sources))]
        names = self.sources.tolist()
        if unknown := [name for name in H.columns if str(name) not in names]:
            raise InputError(f"hints has the column {unknown[0]!r}, which the fit had not.")
        return [names.index(str(name)) for name in H.columns]

    def to_arrays(self) -> dict[str, Any]:
        own = {"taught": self.taught, "class_weights": self.class_weights, "sources": self.sources}
        return self.vote.to_arrays() | own

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any]) -> Self:
        vote = HintVote.from_arrays({name: arrays[name] for name in arrays if name != "sources"})
        return cls(vote, arrays["taught"], arrays["class_weights"], arrays["sources"])


@dataclass(frozen=True)
class GivenHints:
    classes: NDArray[Any]
    """Those of the labels and of the hints."""
    y: Labels
    hints: Hints
    sources: NDArray[Any]

    @classmethod
    def of(cls, H: Any, y: Any, unlabeled: Any) -> Self:
        y = as_column(y)
        if unlabeled == "auto" and {*y[labeled_rows(y, unlabeled)].tolist()} == {-1, 1}:
            raise InputError(
                "y holds only -1 and 1. If -1 marks the unlabeled rows, pass unlabeled=-1. If it "
                "is a class, pass unlabeled=None, and mark the gaps in y and hints with NaN."
            )
        labels = y[is_labeled := labeled_rows(y, unlabeled)]
        values, cells = _read(H, len(y), labels, unlabeled)
        if len(named := {*labels.tolist()}) > 1:
            own, codes = encode(y, unlabeled)  # for its checks, and the classes' type
            labels = own[codes[is_labeled]]
            if values and named.isdisjoint(values):
                raise InputError(f"hints holds {values[:5]}, but y's classes are {own[:5]}.")
        if len(named.union(values)) < 2:
            raise InputError("y and hints together name fewer than two classes. Label some rows.")
        classes, codes = encode([*labels.tolist(), *(v for v in values if v not in named)], None)
        if len(labels) and np.array_equal(alike := classes.astype(labels.dtype), classes):
            classes = alike
        labeled_hints = as_hints(_numbers(values, classes)[cells[is_labeled]])
        classes = classes[~refuted(labeled_hints, codes[: len(labels)], len(classes))]
        y = np.full(len(y), UNLABELED)
        y[is_labeled] = np.searchsorted(classes, labels)
        sources = [*map(str, H.columns)] if hasattr(H, "columns") else range(cells.shape[1])
        return cls(classes, y, as_hints(_numbers(values, classes)[cells]), np.array(sources))

    def beside(
        self,
        fitter: Callable[[Inputs, Vector], Fit[Any]],
        inputs: Inputs,
        weights: Vector,
        rng: np.random.RandomState,
    ) -> tuple[Fit[Any], Hinted]:
        """Fit without the hints, and then let them vote. Class weights apply to the result."""
        n_classes, (taught, y) = len(self.classes), present_classes(self.y)
        if not (has_labels := len(taught) > 1):
            taught, y = present_classes(self._stand_ins(inputs.X))
        fit = fitter(replace(inputs, y=y), np.ones(len(taught)))
        plain = widened(fit.probabilities, taught, n_classes) * has_labels
        held_out = fit.held_out.widened(taught, n_classes) if fit.held_out and has_labels else None
        vote, probabilities, held_out, _ = fit_hints(
            inputs.X, self.y, self.hints, plain, held_out, rng.randint(2**31)
        )
        if held_out:
            weighted = normalize(held_out.probabilities * weights, "l1")
            held_out = replace(held_out, probabilities=weighted)
        fit = replace(
            fit,
            probabilities=normalize(probabilities * weights, "l1"),
            unreached=fit.unreached & ~has_hints(self.hints) & has_labels,
            held_out=held_out,
            settings=fit.settings | ({"weights": held_out.weights} if held_out else {}),
        )
        return fit, Hinted(vote, taught, weights, self.sources)

    def _stand_ins(self, X: Any) -> Labels:
        counts = tally(self.hints, len(self.classes))
        votes = np.argmax(counts / (counts.sum(axis=0) + 1) ** 0.01, axis=1)  # ties go to the rarer
        votes = np.where((self.y == UNLABELED) & has_hints(self.hints), votes, self.y)
        if len(present_classes(votes)[0]) < 2:
            raise InputError(
                "The hints' vote is one class in every row. Label rows of two classes."
            )
        order, size = content_order(X, votes), STAND_INS * len(self.classes)
        rows = order[labeled_sample(votes[order], size, np.random.RandomState(0))]
        return np.where(np.isin(np.arange(len(votes)), rows), votes, UNLABELED)


def _read(H: Any, n: int, labels: NDArray[Any], unlabeled: Any = None) -> tuple[list[Any], Labels]:
    """Return the values that are opinions, and the hints as positions among those, or -1."""
    if sparse.issparse(H):
        raise InputError("hints is sparse, where 0 may be a class or no opinion. Pass it dense.")
    cells = np.asarray(from_tensor(H), object if isinstance(H, list | tuple) else None)
    if cells.ndim not in (1, 2) or len(cells) != n or (n and not cells.size):
        raise InputError(f"hints needs {n:,} rows × sources, but has the shape {cells.shape}.")
    if cells.dtype == object:
        places: dict[Any, int] = {}
        codes = np.array([places.setdefault(cell, len(places)) for cell in cells.flat])
        values = np.array([*places], object)
    else:
        codes = np.searchsorted(values := np.unique(cells), cells)
    silent = {"", -1, "-1", unlabeled} - {*labels.tolist()}
    said = labeled_rows(values, None) & [value not in silent for value in values.tolist()]
    if len({isinstance(each, str) for each in [*values[said].tolist(), *labels[:1].tolist()]}) > 1:
        raise InputError(
            "hints must hold the classes as y does, but they mix strings with other values. "
            "For positions in a list of names, pass np.where(H < 0, None, np.take(names, H))."
        )
    numbers = np.where(said, said.cumsum() - 1, UNLABELED).astype(np.int32)
    return values[said].tolist(), numbers[codes].reshape(cells.shape if cells.ndim > 1 else (n, 1))


def _numbers(values: list[Any], classes: NDArray[Any]) -> Labels:
    """Return each value's class, and then -1 for a cell without one."""
    numbers = {name: number for number, name in enumerate(classes.tolist())}
    if unknown := [value for value in values if value not in numbers]:
        warnings.warn(
            f"These hints are no classes, and count as no opinion: {unknown[:5]}", stacklevel=4
        )
    return np.array([numbers.get(value, UNLABELED) for value in [*values, None]], np.int32)
