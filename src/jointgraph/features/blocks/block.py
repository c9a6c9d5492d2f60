"""What every block does. Defining a subclass makes its kind known."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from jointgraph.arrays import Indices, Mask, Matrix
from jointgraph.features.profiles import Profile
from jointgraph.tables.table import Table

BLOCKS: dict[str, type["Block"]] = {}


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
    """A subclass is a frozen dataclass, whose fields are arrays or what JSON can hold."""

    kind: ClassVar[str]
    columns: list[str]

    def __init_subclass__(cls) -> None:
        BLOCKS[cls.kind] = cls

    @staticmethod
    def claims(cells: list[str]) -> bool:
        """Tell whether a sample of filled cells is surely of this kind, before any is guessed."""
        return False

    @classmethod
    def fit(cls, table: Table, columns: list[str], settings: Settings) -> tuple[Self, Matrix]:
        """Return the block and the table's features, so that slow columns are read once."""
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
        return vars(self)

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any]) -> Self:
        return cls(**arrays)
