"""A fitted model of a table's columns, which labels new rows."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeAlias

from jointgraph.errors import InputError
from jointgraph.features.blocks.images import Images
from jointgraph.features.column_kinds import VECTOR
from jointgraph.features.profiles import Profile
from jointgraph.features.table_features import TableFeaturizer
from jointgraph.features.text import Encoder, WordVectors
from jointgraph.labeling.estimates.acceptance import ConfidenceCuts
from jointgraph.labeling.estimates.audit import Estimate
from jointgraph.labeling.estimates.outlook import Outlook
from jointgraph.labeling.hints.sources import Sources
from jointgraph.labeling.new_rows import NewRows
from jointgraph.labeling.output.sentences import of_new_rows
from jointgraph.labeling.reading.options import Options
from jointgraph.labeling.round.labeler import Labeler
from jointgraph.labeling.store.format_1 import Format1
from jointgraph.labeling.tuning.tuned import TunedEncoder
from jointgraph.tables.image_folder import IMAGE
from jointgraph.tables.own_columns import without_own_columns
from jointgraph.tables.parts import read_parts
from jointgraph.tables.read import read_table
from jointgraph.tables.stored import as_frame, table_from_frame
from jointgraph.tables.table import Table

if TYPE_CHECKING:
    from pandas import DataFrame

log = logging.getLogger(__name__)

PART_ROWS, PART_VALUES = 200_000, 20_000_000
"""Of one part of a file: its rows, and their features and probabilities."""

Rows: TypeAlias = (
    "DataFrame | str | PathLike[str] | Mapping[str, Any] | Sequence[Mapping[str, Any]]"
)


@dataclass(frozen=True, repr=False)
class Model:
    """What `load` returns."""

    classes: list[str]
    values: list[Any]
    """The classes as the fitted data frame held them: text, numbers or booleans."""
    featurizer: TableFeaturizer
    labeler: Labeler | Format1 | None
    """None until two classes have labels or names."""
    id_column: str | None = None
    ids: list[str] | None = None
    """The fitted rows' ids, if the model learned from links."""
    profiles: list[Profile] | None = None
    """Of the fitted rows. Models up to format 3 have none."""
    checks: ConfidenceCuts | None = None
    """None if no labels were held out or they were no fair sample, and up to format 4."""
    accept: float | None = None
    outlook: Outlook | None = None
    """None if the fit stated no accuracy, and in models of version 0.1."""
    tuned: TunedEncoder | None = None
    sources: Sources | None = None
    separator: str | None = None
    """Between a row's tags, if it may have several."""

    def predict(
        self,
        rows: Rows,
        *,
        probabilities: bool = False,
        links: "Rows | None" = None,
        id: str | None = None,
        accept: float | None = None,
        link_columns: str | Sequence[str] | None = None,
    ) -> "DataFrame":
        """Return a data frame, or a file's table, with the columns of predictions.csv added.

        Its `attrs` have the `accuracy` to expect and its `interval`, or None.

        Parameters
        ----------
        rows : data frame or path
            A list of dicts will do too, or a dict of columns or of one row's cells.
        probabilities : bool
            Whether to add a column for each class.
        links : data frame or path
            Links between these rows and the fitted ones.
        id : str
            The column of these rows' ids, if its name differs from the fit's.
        accept : float
            The accuracy that prediction_accepted stands for; by default, the fit's.
        link_columns : str or list
            The columns of `links`, where they do not show which is which.
        """
        if isinstance(rows, str | PathLike):
            source = table = next(self.read(Path(rows), id, whole=True))
        else:
            blocks = self.featurizer.blocks
            source = as_frame(rows, [n for b in blocks if b.kind == VECTOR for n in b.columns])
            table = without_own_columns(table_from_frame(source))
        options = Options.of(id=id, accept=accept, link_columns=link_columns)
        predictions = NewRows(self, replace(options, links=links)).all_of(table)
        frame = predictions.frame(source, self.values, probabilities)
        log.info("%s", of_new_rows(expected := predictions.expected, bool(self.separator)))
        is_known = isinstance(expected, Estimate)
        frame.attrs["accuracy"] = expected[0] if is_known else None
        frame.attrs["interval"] = [*expected[1:]] if is_known else None
        return frame

    def read(self, file: Path, id: str | None, whole: bool, **options: Any) -> Iterator[Table]:
        """Yield the table, in parts of a bounded size unless it must be `whole`."""
        expected = self.featurizer.columns or [str(id or self.id_column)]
        landmarks = self.labeler.landmarks if isinstance(self.labeler, Labeler) else None
        width = len(self.classes) + (landmarks.points.shape[1] if landmarks else 256)
        tables: Iterable[Table] = (
            [read_table(file, expected=expected, **options)]
            if whole
            else read_parts(
                file, min(PART_ROWS, PART_VALUES // width), expected=expected, **options
            )
        )
        for number, table in enumerate(tables):
            table = without_own_columns(table, quiet=number > 0)
            for block in self.featurizer.blocks:
                if isinstance(block, Images) and file.is_dir():
                    columns = {block.columns[0]: table.columns.pop(IMAGE), **table.columns}
                    table = replace(table, columns=columns)
            yield table

    def relocated(self, vectors: str | PathLike[str] | None, encoder: str | None) -> Self:
        if vectors is None and encoder is None:
            return self
        texts = self.featurizer.texts
        embedder = texts[0].embedder if texts else None  # any n-grams come last
        if isinstance(embedder, WordVectors) and vectors:
            embedder = replace(embedder, source=str(vectors))
        elif isinstance(embedder, Encoder) and encoder:
            embedder = replace(embedder, source=encoder, revision=None)
        else:
            option = "--vectors" if vectors else "--encoder"
            raise InputError(f"The model was not made with {option}, so leave that option out.")
        blocks: list[Any] = [
            replace(text, embedder=embedder) if type(text.embedder) is type(embedder) else text
            for text in texts
        ]
        blocks += self.featurizer.blocks[len(texts) :]
        return replace(self, featurizer=replace(self.featurizer, blocks=blocks))

    def with_image_encoder(self, source: str | None) -> Self:
        if source is None:
            return self
        blocks = self.featurizer.blocks
        if not any(isinstance(block, Images) for block in blocks):
            raise InputError("The model was not made with --image, so leave --image-encoder out.")
        moved = [
            replace(b, source=source, revision=None) if isinstance(b, Images) else b for b in blocks
        ]
        return replace(self, featurizer=replace(self.featurizer, blocks=moved))

    def __repr__(self) -> str:
        return f"Model({len(self.classes)} classes, columns={self.featurizer.columns})"
