"""Ways to divide the labeled points into training, validation and test points."""

from dataclasses import dataclass

import numpy as np

from jointgraph.arrays import UNLABELED, Indices, Labels
from jointgraph.checks import check_count
from jointgraph.errors import InputError


@dataclass(frozen=True)
class Split:
    """Row numbers. A row in none of the three stays in the graph, unlabeled and unscored.

    Examples
    --------
    >>> import numpy as np
    >>> def oldest_first(labels):
    ...     return Split(*np.array_split(np.flatnonzero(labels != -1), 3))
    >>> oldest_first(np.array([0, 1, -1, 1, 0, 0, 1])).test
    array([5, 6])
    """

    train: Indices
    """The rows whose labels the models learn from."""
    validation: Indices
    """Those that choose among the candidates. It may be empty."""
    test: Indices
    """Those that grade the choice."""


def by_ratio(
    labels: Labels, classes: list[str], seed: int, unlabeled: float, validation: bool = True
) -> Split:
    """Hide a share of each class's labels. Test on them all, or deal half to `validation`."""
    train, hidden = [], []
    for name, members in zip(classes, shuffled_classes(labels, seed), strict=True):
        kept = round((1 - unlabeled) * len(members))
        if kept == 0:
            raise InputError(
                f"With {unlabeled:g} unlabeled, none of the {len(members)} points of class "
                f"{name!r} keeps its label. Choose a lower ratio."
            )
        train.append(members[:kept])
        hidden.append(members[kept:])
    rest = np.concatenate(hidden)
    if len(rest) < 2:
        raise InputError(
            f"With {unlabeled:g} unlabeled, too few points are left for validation and test. "
            "Choose a higher ratio."
        )
    if not validation:
        return Split(np.concatenate(train), validation=rest[:0], test=rest)
    return Split(np.concatenate(train), validation=rest[1::2], test=rest[::2])


def by_count(
    labels: Labels,
    classes: list[str],
    seed: int,
    train: int,
    validation: int = 0,
    per_class: bool = False,
) -> Split:
    """Keep `train` and `validation` labels, in all or of each class, and test on the other points.

    Counts in all follow the classes' sizes, and every class gets a training label. With one seed,
    the training labels of a smaller count are among those of a larger one.
    """
    check_count("The count of training labels", train, least=1 if per_class else len(classes))
    check_count("The count of validation labels", validation, least=0)
    if per_class and len(classes) < 2:
        raise InputError("With several labels a row, split by a ratio or by a count in all.")
    shuffled = shuffled_classes(labels, seed)
    sizes = np.array([len(members) for members in shuffled])
    starts, ends = (
        np.full(len(sizes), count) if per_class else _apportioned(count, sizes)
        for count in (train, train + validation)
    )
    for name, size, kept in zip(classes, sizes, ends, strict=True):
        if size <= kept:
            raise InputError(
                f"Class {name!r} has {size} points, so {train + validation} labels "
                f"{'a class' if per_class else 'in all'} leave none of it to test on. "
                "Choose a lower count."
            )
    parts = map(np.split, shuffled, np.column_stack([starts, ends]))
    return Split(*map(np.concatenate, zip(*parts, strict=True)))


def per_class(
    labels: Labels, classes: list[str], seed: int, count: int, validation: bool = False
) -> Split:
    """Keep `count` labels of each class. Test on the others, or deal half to `validation`."""
    split = by_count(labels, classes, seed, train=count, per_class=True)
    return Split(split.train, split.test[1::2], split.test[::2]) if validation else split


def _apportioned(count: int, sizes: Indices) -> Indices:
    """Share `count` out in proportion to `sizes`, by Huntington and Hill's rule: each gets one."""
    owners = np.repeat(np.arange(len(sizes)), sizes)
    held = np.concatenate([np.arange(size) for size in sizes])
    turns = np.argsort(np.sqrt(held * (held + 1)) / sizes[owners], kind="stable")
    return np.bincount(owners[turns[:count]], minlength=len(sizes))


def shuffled_classes(labels: Labels, seed: int) -> list[Indices]:
    """Return each class's rows, in an order that depends on the seed alone."""
    rng = np.random.default_rng(seed)
    return [rng.permutation(np.flatnonzero(labels == c)) for c in range(labels.max() + 1)]


def only(labels: Labels, rows: Indices) -> Labels:
    """Return the labels of `rows`, with every other point unlabeled."""
    visible = np.full(np.shape(labels), UNLABELED)
    visible[rows] = labels[rows]
    return visible
