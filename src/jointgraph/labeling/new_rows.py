"""Predict new rows, a part at a time, and then judge them all together."""

import logging
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from jointgraph.arrays import Graph, Indices, Mask, Vector
from jointgraph.errors import InputError
from jointgraph.features.profiles import MOST_ROWS, differences, evenly
from jointgraph.labeling.estimates.audit import Estimate
from jointgraph.labeling.output.predictions import (
    EMPTY_TEXT,
    UNFAMILIAR,
    UNREACHED,
    UNREADABLE,
    Predictions,
)
from jointgraph.labeling.output.tag_predictions import kind_of_predictions
from jointgraph.labeling.reading.new_links import read_new_links
from jointgraph.labeling.reading.options import Options
from jointgraph.labeling.round.familiarity import MOST_UNFAMILIAR
from jointgraph.labeling.store.format_1 import Format1
from jointgraph.methods.hints.matrix import has_hints
from jointgraph.tables.table import Table, listing
from jointgraph.tables.tags import TagSyntax

if TYPE_CHECKING:
    from jointgraph.labeling.model import Model

log = logging.getLogger(__name__)

LEAST_UNFAMILIAR = 10
"""Rows that it takes, besides being the most, to doubt a whole table."""


class Judgement(NamedTuple):
    order: Indices
    """The rows, the most worth checking first."""
    least_confidence: float | None
    expected: Estimate | str


class NewRows:
    def __init__(self, model: "Model", options: Options) -> None:
        if model.labeler is None:
            raise InputError(
                "This model was made before two classes had labels, so it cannot predict. Label "
                "the first rows by review_priority, and run `jointgraph label` on that file."
            )
        self.model, self.labeler, self.options, self.count = model, model.labeler, options, 0
        self._keys: list[tuple[Indices, Vector, Mask, Mask]] = []
        """For each part: its rows' ranks and confidences, and which are unfamiliar or empty."""
        self._sample: Table | None = None
        self._lacks_hints = False

    def all_of(self, table: Table) -> Predictions:
        rows, (order, cut, expected) = self.add(table), self.judged()
        return replace(rows, review_order=order, least_confidence=cut, expected=expected)

    def add(self, table: Table) -> Predictions:
        """Return a part's predictions, in no order yet."""
        model, labeler, links = self.model, self.labeler, self._linked(table)
        X, empty_text, unfamiliar, unreadable = model.featurizer.transform(table)
        empty, unreached = empty_text | unreadable, np.zeros(len(table), dtype=bool)
        kind: Callable[..., Predictions] = Predictions
        if isinstance(labeler, Format1):
            labels, probabilities = labeler(X)
        else:
            evidence = model.tuned and model.tuned(table)
            hints = model.sources(table) if model.sources else None
            probabilities, unfamiliar = labeler(X, unfamiliar | unreadable, links, evidence, hints)
            labels = labeler.choose(probabilities)
            if model.separator:
                kind = kind_of_predictions(TagSyntax(model.separator), labeler)
            if links is not None:
                unreached = labeler.unreached(links) & ~has_hints(hints)
            if model.sources and (lacking := model.sources.lacking(table, hints)):
                cost, self._lacks_hints = labeler.hint_vote and labeler.hint_vote.cost(), True
                log.warning("%s lacks the hints of %s. %s", table.source, listing(lacking), cost)
        flags = {
            UNREACHED: unreached,
            UNFAMILIAR: unfamiliar & ~(empty | unreached),
            EMPTY_TEXT: empty_text,
            UNREADABLE: unreadable,
        }
        rows = kind(model.classes, labels, probabilities, np.arange(len(table)), flags)
        confidence = rows.confidence.astype(np.float32)  # copies tie
        self._keys.append((table.ranks + self.count, confidence, unfamiliar, empty))
        self._sample, self.count = self._sampled(table), self.count + len(table)
        return rows

    def judged(self) -> Judgement:
        ranks, confidence, unfamiliar, empty = map(np.concatenate, zip(*self._keys, strict=True))
        lacks_links = self.model.ids is not None and self.options.links is None
        causes = {
            "they are unlike the fitted rows": self._warn_of_differences(unfamiliar & ~empty),
            "the fit was measured with links, and they have none": lacks_links,
            "the fit was measured with hints that they lack": self._lacks_hints,
        }
        cause = next(filter(causes.get, causes), None)
        accept = self.model.accept if self.options.accept is None else self.options.accept
        return Judgement(
            np.lexsort((ranks, confidence, ~unfamiliar, empty)),
            self._cut(accept, bool(cause)) if accept else None,
            cause or self._expected(confidence),
        )

    def _sampled(self, table: Table) -> Table:
        """Return rows from all the parts so far, in proportion to their sizes."""
        count = MOST_ROWS * len(table) // (self.count + len(table))
        new = table.of_rows(evenly(np.argsort(table.ranks), count))
        if self._sample is None:
            return new
        old = self._sample.of_rows(evenly(np.arange(len(self._sample)), MOST_ROWS - len(new)))
        return old.followed_by(new)

    def _expected(self, confidence: Vector) -> Estimate | str:
        if self.model.outlook is None or not len(confidence):
            return "the model holds no measure of its own. Follow the advice of `jointgraph label`"
        return self.model.outlook.accuracy(float(confidence.mean(dtype=float)), len(confidence))

    def _cut(self, accept: float, is_unlike: bool) -> float:
        if is_unlike:
            log.warning("No row is accepted: the fit's labels cannot vouch for rows like these")
            return np.inf
        if self.model.checks is None:
            log.warning(
                "No row is accepted: the model holds no checks of its confidence. It is from an "
                "earlier version, or its labels showed too little. Run `jointgraph label` again"
            )
            return np.inf
        if np.isinf(cut := self.model.checks.cut(accept)):
            log.warning(
                "The labels cannot vouch that any rows are %g%% right, so none is accepted. Run "
                "`jointgraph label` with this --accept, and label the rows that it asks for",
                100 * accept,
            )
        return cut

    def _warn_of_differences(self, unfamiliar: Mask) -> bool:
        cause, table = None, self._sample
        assert table is not None
        if self.model.profiles:
            new = self.model.featurizer.profiles(table, np.arange(len(table)))
            cause = differences(self.model.profiles, new, ("the fitted rows", "the new rows"))
        if not cause and unfamiliar.sum() > max(LEAST_UNFAMILIAR, MOST_UNFAMILIAR * self.count):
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

    def _linked(self, table: Table) -> Graph | None:
        options = self.options
        if (links := options.links) is not None and self.model.ids is not None:
            column, ends = str(options.id or self.model.id_column), options.link_columns
            return read_new_links(links, table, column, self.model.ids, options.encoding, ends)
        if links is not None:
            raise InputError(
                "The model did not learn from links, so leave --links out. To use them, run "
                "`jointgraph label` with --links, --id and labels of two classes or more."
            )
        if not self.model.featurizer.blocks:
            raise InputError(
                "The model learned from links alone. Give the new rows' links to the fitted rows "
                "with --links."
            )
        if self.model.ids is not None and not self.count:
            log.warning(
                "The model learned from links, and without --links the features alone decide. "
                "Give the new rows' links to the fitted rows, if they have any"
            )
        return None
