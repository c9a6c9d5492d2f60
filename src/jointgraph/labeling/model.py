"""A fitted model of a table's columns, which labels new rows."""

from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeAlias

import numpy as np

from jointgraph.errors import InputError
from jointgraph.features.blocks.text import Text
from jointgraph.features.table_features import TableFeaturizer
from jointgraph.features.text import Encoder, WordVectors
from jointgraph.labeling.format_1 import Format1
from jointgraph.labeling.labeler import Labeler
from jointgraph.labeling.predictions import EMPTY_TEXT, UNFAMILIAR, Predictions
from jointgraph.tables.own_columns import without_own_columns
from jointgraph.tables.read import read_table
from jointgraph.tables.stored import table_from_frame
from jointgraph.tables.table import Table

if TYPE_CHECKING:
    from pandas import DataFrame

Rows: TypeAlias = "DataFrame | str | PathLike[str]"


@dataclass(frozen=True, repr=False)
class Model:
    classes: list[str]
    values: list[Any]
    """The classes as the fitted data frame held them: text, numbers or booleans."""
    featurizer: TableFeaturizer
    labeler: Labeler | Format1 | None
    """None until two classes have labels or names."""

    def predict(self, rows: Rows, *, probabilities: bool = False) -> "DataFrame":
        """Return a data frame, or a file's table, with the columns of predictions.csv added."""
        if isinstance(rows, str | PathLike):
            source = table = self.read(Path(rows))
        else:
            source, table = rows, without_own_columns(table_from_frame(rows))
        return self.predict_table(table).frame(source, self.values, probabilities)

    def read(self, file: Path, **options: Any) -> Table:
        return without_own_columns(read_table(file, expected=self.featurizer.columns, **options))

    def predict_table(self, table: Table) -> Predictions:
        if self.labeler is None:
            raise InputError(
                "This model was made before two classes had labels, so it cannot predict. Label "
                "the first rows by review_priority, and run `jointgraph label` on that file."
            )
        X, empty, unfamiliar = self.featurizer.transform(table)
        if isinstance(self.labeler, Format1):
            labels, probabilities = self.labeler(X)
        else:
            probabilities, unfamiliar = self.labeler(X, unfamiliar)
            labels = probabilities.argmax(axis=1)
        confidence = probabilities[np.arange(len(X)), labels].astype(np.float32)  # copies tie
        order = np.lexsort((table.ranks(), confidence, ~unfamiliar, empty))
        flags = {UNFAMILIAR: unfamiliar & ~empty, EMPTY_TEXT: empty}
        return Predictions(self.classes, labels, probabilities, order, flags)

    def relocated(self, vectors: str | PathLike[str] | None, encoder: str | None) -> Self:
        if vectors is None and encoder is None:
            return self
        text, *others = self.featurizer.blocks
        embedder = getattr(text, "embedder", None)
        if isinstance(embedder, WordVectors) and vectors:
            embedder = replace(embedder, source=str(vectors))
        elif isinstance(embedder, Encoder) and encoder:
            embedder = replace(embedder, source=encoder, revision=None)
        else:
            option = "--vectors" if vectors else "--encoder"
            raise InputError(f"The model was not made with {option}, so leave that option out.")
        blocks = [Text(text.columns, embedder), *others]
        return replace(self, featurizer=replace(self.featurizer, blocks=blocks))

    def __repr__(self) -> str:
        return f"Model({len(self.classes)} classes, columns={self.featurizer.columns})"
