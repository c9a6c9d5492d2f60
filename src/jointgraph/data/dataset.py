"""What every data set loader returns."""

from dataclasses import dataclass, field

from jointgraph.arrays import Graph, Indices, Labels, Mask, Matrix


@dataclass(frozen=True)
class Dataset:
    labels: Labels
    """Positions in `classes`, and `UNLABELED` where nobody knows the class."""
    classes: list[str]
    inputs: list[str] | Matrix
    """Texts, or features of shape n × d or n × K × d."""
    graph: Graph | None = None
    """A graph that comes with the data."""
    domains: Indices | None = None
    """0 for a point of the source domain, and 1 for the target."""
    official_splits: dict[str, Indices] = field(default_factory=dict)
    """The splits that come with the data, by name, as `official_splits.roles` codes them."""
    unseen: Mask | None = None
    """The rows that stand for future data: whatever asks for them is fitted without them."""
