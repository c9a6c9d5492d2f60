"""What every data set loader returns."""

from dataclasses import dataclass, field

from jointgraph.arrays import Graph, Indices, Labels, Mask, Matrix


@dataclass(frozen=True)
class Dataset:
    """The n rows of a data set, with all the labels that anyone has.

    Examples
    --------
    >>> import numpy as np
    >>> def reviews():
    ...     return Dataset(np.array([1, 0, -1]), ["bad", "good"], ["Loved it", "Dull", "Too long"])
    >>> reviews().classes[reviews().labels[0]]
    'good'
    """

    labels: Labels
    """n positions in `classes`, or n × classes of 0 and 1. Either has -1 where nobody knows."""
    classes: list[str]
    """The classes' names."""
    inputs: list[str] | Matrix
    """Texts, or features of shape n × d or n × K × d."""
    graph: Graph | None = None
    """The symmetric n × n weights of a graph that comes with the data."""
    domains: Indices | None = None
    """0 for a point of the source domain, and 1 for the target."""
    official_splits: dict[str, Indices] = field(default_factory=dict)
    """By name, splits × n codes: 1 trains, 2 validates, 3 tests and 0 stays unlabeled."""
    unseen: Mask | None = None
    """The rows that stand for future data: whatever asks for them is fitted without them."""
    hints: Labels | None = None
    """n × sources of cheap, partly wrong labels, with -1 for no opinion."""
    descriptions: list[str] | None = None
    """What each class is, in words."""
