"""Data with a source domain, which has the labels, and a target domain, which is tested."""

import numpy as np

from jointgraph.arrays import UNLABELED, Indices, Labels
from jointgraph.classifiers.inputs import target_rows
from jointgraph.data.splits import Split, shuffled_classes
from jointgraph.errors import InputError


def by_domain(
    labels: Labels, classes: list[str], seed: int, domains: Indices | None, labeled: float
) -> Split:
    """Train on a share of each class in the source, and test on the target.

    There is no validation set: the target's labels may not select, and the source's cannot tell
    how well a model adapts.
    """
    target = target_rows(domains)
    if not isinstance(labeled, int | float) or not 0 < labeled <= 1:
        raise InputError(f"labeled must be a share above 0 and up to 1, but is {labeled!r}.")
    in_source = [rows[~target[rows]] for rows in shuffled_classes(labels, seed)]
    for name, rows in zip(classes, in_source, strict=True):
        if len(rows) == 0:
            raise InputError(f"Class {name!r} has no labeled point in the source domain.")
    return Split(
        train=np.concatenate([rows[: max(round(labeled * len(rows)), 1)] for rows in in_source]),
        validation=np.empty(0, dtype=np.int64),
        test=np.flatnonzero(target & (labels != UNLABELED)),
    )
