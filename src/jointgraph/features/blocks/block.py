"""What every block does."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from jointgraph.arrays import Indices, Mask, Matrix
from jointgraph.features.profiles import Profile
from jointgraph.stored_keys import from_stored, to_stored
from jointgraph.tables.table import Table

BLOCKS: dict[str, type["Block"]] = {}
BUILT_IN = ("text", "numeric", "category", "vector", "image", "duration", "tags")


class Settings(NamedTuple):
    """The user's choices that bear on features."""

    n_classes: int | None = None
    vectors: Path | None = None
    encoder: str | None = None
    prompt: str | None = None
    revision: str | None = None
    image_encoder: str | None = None


@dataclass(frozen=True)
class Block:
    """The features of one kind of column. Defining a subclass makes `label_table` know its kind.

    A subclass is a frozen dataclass, whose fields are arrays or what JSON can hold.

    Examples
    --------
    >>> from dataclasses import dataclass
    >>> import numpy as np
    >>> @dataclass(frozen=True)
    ... class Stars(Block):
    ...     kind = "stars"
    ...
    ...     @staticmethod
    ...     def claims(cells):
    ...         return all(set(cell) == {"★"} for cell in cells)
    ...
    ...     @classmethod
    ...     def fit(cls, table, columns, settings):
    ...         return cls(columns), cls(columns).transform(table)
    ...
    ...     def transform(self, table):
    ...         cells = [table.columns[table.find(name)] for name in self.columns]
    ...         return np.char.str_len(cells).T / 5
    >>> from jointgraph import label_table
    >>> rated = {"rating": ["★", "★★", "★★★★", "★★★★★"], "happy": ["no", None, None, "yes"]}
    >>> label_table(rated, "happy").model.featurizer.blocks
    [Stars(columns=['rating'])]
    """

    kind: ClassVar[str]
    """Its name in notices and in a saved model."""
    columns: list[str]
    """The names of the columns that it reads."""

    def __init_subclass__(cls) -> None:
        is_ours = cls.__module__.startswith(f"{__package__}.")
        if "kind" not in vars(cls) or (cls.kind in BUILT_IN and not is_ours):
            raise TypeError(
                f"{cls.__name__} needs a `kind` of its own, or it would take the place of another "
                f"block, in saved models too. These are taken: {', '.join(BUILT_IN)}."
            )
        BLOCKS[cls.kind] = cls

    @staticmethod
    def claims(cells: list[str]) -> bool:
        """Tell whether a sample of filled cells is surely of this kind, before any is guessed."""
        return False

    @classmethod
    def fit(cls, table: Table, columns: list[str], settings: Settings) -> tuple[Self, Matrix]:
        """Return the block and the table's n × d features, so that slow columns are read once."""
        raise NotImplementedError

    def transform(self, table: Table) -> Matrix:
        """Return a row of features for each row. `table.find` gives a column's spelling there."""
        raise NotImplementedError

    def unfamiliar(self, table: Table) -> Mask:
        """Mark the rows that differ from the fitted ones in a way that the features hide."""
        return np.zeros(len(table), dtype=bool)

    def profiles(self, table: Table, rows: Indices) -> list[Profile]:
        """Sum up the columns in these rows, so that other rows can be compared with them."""
        return []

    def to_arrays(self) -> dict[str, Any]:
        """Return what a saved model keeps of the block."""
        return to_stored(self)

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any]) -> Self:
        """Undo `to_arrays`."""
        return from_stored(cls, arrays)
