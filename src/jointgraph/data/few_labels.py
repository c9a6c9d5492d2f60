"""The split with a fixed number of labels a class."""

import numpy as np

from jointgraph.arrays import Labels
from jointgraph.data.splits import Split, shuffled_classes
from jointgraph.errors import InputError


def per_class(labels: Labels, classes: list[str], seed: int, count: int) -> Split:
    """Keep `count` labels of each class, and test on all other points.

    Validation labels would count against the budget, so there are none. With one seed, the labels
    of a smaller count are among those of a larger one.
    """
    if isinstance(count, bool) or not isinstance(count, int) or count < 1:
        raise InputError(f"count must be a whole number from 1, but is {count!r}.")
    shuffled = shuffled_classes(labels, seed)
    for name, members in zip(classes, shuffled, strict=True):
        if len(members) <= count:
            raise InputError(
                f"Class {name!r} has {len(members)} points, so {count} labels a class leave none "
                "of it to test on. Choose a lower count."
            )
    return Split(
        train=np.concatenate([members[:count] for members in shuffled]),
        validation=np.empty(0, dtype=np.int64),
        test=np.concatenate([members[count:] for members in shuffled]),
    )
