"""The splits that come with a benchmark."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from jointgraph.arrays import Indices, Labels
from jointgraph.data.splits import Split, only, per_class
from jointgraph.errors import InputError


def roles(splits: Sequence[Split], n: int) -> Indices:
    """Return splits × n codes: 1 trains, 2 validates, 3 tests and 0 stays unlabeled."""
    codes = np.zeros((len(splits), n), dtype=np.int8)
    for row, split in zip(codes, splits, strict=True):
        row[split.train], row[split.validation], row[split.test] = 1, 2, 3
    return codes


def official(
    official_splits: Mapping[str, Indices], seed: int, name: str, validation: bool = True
) -> Split:
    """Return the data set's own split of that name. Where it has several, the seed picks one.

    Without `validation`, its validation rows stay unlabeled.
    """
    if name not in official_splits:
        known = ", ".join(official_splits) or "none"
        raise InputError(
            f"This data set does not come with the split {name}. Its own are: {known}."
        )
    codes = official_splits[name]
    if 1 < len(codes) <= seed:
        raise InputError(
            f"This data set has {len(codes)} splits called {name}, so the seed must be from 0 to "
            f"{len(codes) - 1}, but is {seed}."
        )
    train, held, test = (np.flatnonzero(codes[seed % len(codes)] == role) for role in (1, 2, 3))
    return Split(train, held if validation else held[:0], test)


def of_training_rows(
    official_splits: Mapping[str, Indices],
    labels: Labels,
    classes: list[str],
    seed: int,
    count: int,
) -> Split:
    """Label `count` rows a class among those that train in the split `whole`, and keep its test."""
    whole = official(official_splits, seed, "whole", validation=False)
    return replace(whole, train=per_class(only(labels, whole.train), classes, seed, count).train)
