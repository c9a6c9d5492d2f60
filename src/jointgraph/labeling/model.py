"""A fitted model of a table's columns, which labels new rows."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeAlias

import numpy as np

from jointgraph.arrays import Graph, Indices, Mask, Vector
from jointgraph.errors import InputError
from jointgraph.features.blocks.images import Images
from jointgraph.features.column_kinds import VECTOR
from jointgraph.features.profiles import Profile, differences, evenly
from jointgraph.features.table_features import TableFeaturizer
from jointgraph.features.text import Encoder, WordVectors
from jointgraph.labeling.estimates.acceptance import ConfidenceCuts
from jointgraph.labeling.estimates.audit import Estimate
from jointgraph.labeling.estimates.outlook import Outlook
from jointgraph.labeling.hints.sources import Sources
from jointgraph.labeling.output.predictions import (
    EMPTY_TEXT,
    UNFAMILIAR,
    UNREACHED,
    UNREADABLE,
    Predictions,
)
from jointgraph.labeling.output.sentences import of_new_rows
from jointgraph.labeling.output.tag_predictions import kind_of_predictions
from jointgraph.labeling.reading.new_links import read_new_links
from jointgraph.labeling.reading.options import Options
from jointgraph.labeling.round.familiarity import MOST_UNFAMILIAR
from jointgraph.labeling.round.labeler import Labeler
from jointgraph.labeling.store.format_1 import Format1
from jointgraph.labeling.tuning.tuned import TunedEncoder
from jointgraph.methods.hints.matrix import has_hints
from jointgraph.tables.image_folder import IMAGE
from jointgraph.tables.own_columns import without_own_columns
from jointgraph.tables.read import read_table
from jointgraph.tables.stored import as_frame, table_from_frame
from jointgraph.tables.table import Table, listing
from jointgraph.tables.tags import TagSyntax

if TYPE_CHECKING:
    from pandas import DataFrame

log = logging.getLogger(__name__)

LEAST_UNFAMILIAR = 10
"""Rows that it takes, besides being the most, to doubt a whole table."""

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
            source = table = self.read(Path(rows), id)
        else:
            blocks = self.featurizer.blocks
            source = as_frame(rows, [n for b in blocks if b.kind == VECTOR for n in b.columns])
            table = without_own_columns(table_from_frame(source))
        options = Options.of(id=id, accept=accept, link_columns=link_columns)
        predictions = self.predict_table(table, replace(options, links=links))
        frame = predictions.frame(source, self.values, probabilities)
        log.info("%s", of_new_rows(expected := predictions.expected, bool(self.separator)))
        is_known = isinstance(expected, Estimate)
        frame.attrs["accuracy"] = expected[0] if is_known else None
        frame.attrs["interval"] = [*expected[1:]] if is_known else None
        return frame

    def read(self, file: Path, id: str | None = None, **options: Any) -> Table:
        expected = self.featurizer.columns or [str(id or self.id_column)]
        table = without_own_columns(read_table(file, expected=expected, **options))
        for block in self.featurizer.blocks:
            if isinstance(block, Images) and file.is_dir():
                columns = {block.columns[0]: table.columns.pop(IMAGE), **table.columns}
                table = replace(table, columns=columns)
        return table

    def predict_table(self, table: Table, options: Options) -> Predictions:
        accept, links = self.accept if options.accept is None else options.accept, options.links
        if self.labeler is None:
            raise InputError(
                "This model was made before two classes had labels, so it cannot predict. Label "
                "the first rows by review_priority, and run `jointgraph label` on that file."
            )
        weights = self._linked(table, options)
        X, empty_text, unfamiliar, unreadable = self.featurizer.transform(table)
        empty = empty_text | unreadable
        unreached, lacking = np.zeros(len(table), dtype=bool), []
        if isinstance(self.labeler, Format1):
            labels, probabilities = self.labeler(X)
            confidence, kind = (
                probabilities[np.arange(len(X)), labels],
                kind_of_predictions(None, None),
            )
        else:
            evidence = self.tuned and self.tuned(table)
            hints = self.sources(table) if self.sources else None
            strange = unfamiliar | unreadable
            probabilities, unfamiliar = self.labeler(X, strange, weights, evidence, hints)
            labels = self.labeler.choose(probabilities)
            confidence = self.labeler.confidence(probabilities, labels)
            kind = kind_of_predictions(
                TagSyntax(self.separator) if self.separator else None, self.labeler
            )
            if weights is not None:
                unreached = self.labeler.unreached(weights) & ~has_hints(hints)
            if self.sources and (lacking := self.sources.lacking(table, hints)):
                cost = self.labeler.hint_vote and self.labeler.hint_vote.cost()
                log.warning("%s lacks the hints of %s. %s", table.source, listing(lacking), cost)
        confidence = confidence.astype(np.float32)  # copies tie
        ranks = table.ranks
        differs = self._warn_of_differences(table, evenly(np.argsort(ranks)), unfamiliar & ~empty)
        order = np.lexsort((ranks, confidence, ~unfamiliar, empty))
        flags = {
            UNREACHED: unreached,
            UNFAMILIAR: unfamiliar & ~(empty | unreached),
            EMPTY_TEXT: empty_text,
            UNREADABLE: unreadable,
        }
        causes = {
            "they are unlike the fitted rows": differs,
            "the fit was measured with links, and they have none": self.ids is not None
            and links is None,
            "the fit was measured with hints that they lack": bool(lacking),
        }
        cause = next(filter(causes.get, causes), None)
        cut = self._cut(accept, bool(cause)) if accept else None
        expected = cause or self._expected(confidence)
        return kind(self.classes, labels, probabilities, order, flags, cut, None, expected)

    def _expected(self, confidence: Vector) -> Estimate | str:
        if self.outlook is None or not len(confidence):
            return "the model holds no measure of its own. Follow the advice of `jointgraph label`"
        return self.outlook.accuracy(float(confidence.mean(dtype=float)), len(confidence))

    def _cut(self, accept: float, is_unlike: bool) -> float:
        if is_unlike:
            log.warning("No row is accepted: the fit's labels cannot vouch for rows like these")
            return np.inf
        if self.checks is None:
            log.warning(
                "No row is accepted: the model holds no checks of its confidence. It is from an "
                "earlier version, or its labels showed too little. Run `jointgraph label` again"
            )
            return np.inf
        if np.isinf(cut := self.checks.cut(accept)):
            log.warning(
                "The labels cannot vouch that any rows are %g%% right, so none is accepted. Run "
                "`jointgraph label` with this --accept, and label the rows that it asks for",
                100 * accept,
            )
        return cut

    def _warn_of_differences(self, table: Table, rows: Indices, unfamiliar: Mask) -> bool:
        cause = None
        if self.profiles:
            new = self.featurizer.profiles(table, rows)
            cause = differences(self.profiles, new, ("the fitted rows", "the new rows"))
        if not cause and unfamiliar.sum() > max(LEAST_UNFAMILIAR, MOST_UNFAMILIAR * len(table)):
            cause = f"{unfamiliar.mean():.0%} of them are unfamiliar"
        if cause:
            log.warning(
                "%s has rows unlike those that the model learned from: %s. Its accuracy "
                "and `confidence` may not hold for them. Check the units and spellings, or label "
                "some of these rows and run `jointgraph label` on all",
                table.source,
                cause,
            )
        return bool(cause)

    def _linked(self, table: Table, options: Options) -> Graph | None:
        if (links := options.links) is not None and self.ids is not None:
            column, ends = str(options.id or self.id_column), options.link_columns
            return read_new_links(links, table, column, self.ids, options.encoding, ends)
        if links is not None:
            raise InputError(
                "The model did not learn from links, so leave --links out. To use them, run "
                "`jointgraph label` with --links, --id and labels of two classes or more."
            )
        if not self.featurizer.blocks:
            raise InputError(
                "The model learned from links alone. Give the new rows' links to the fitted rows "
                "with --links."
            )
        if self.ids is not None:
            log.warning(
                "The model learned from links, and without --links the features alone decide. "
                "Give the new rows' links to the fitted rows, if they have any"
            )
        return None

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
