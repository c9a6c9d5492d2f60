"""Tell whether labels that no one drew at random may stand in for a sample all the same."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.stats import fisher_exact

from jointgraph.arrays import UNLABELED, Mask, Matrix
from jointgraph.features.profiles import differences, evenly
from jointgraph.features.table_features import TableFeaturizer
from jointgraph.labeling.estimates.leaks import ERRORS_LEFT
from jointgraph.labeling.estimates.unlike_results import (
    SUSPICIOUS,
    by_confidence,
    other_classes,
    refuted,
)
from jointgraph.labeling.estimates.unlike_rows import LEAST_AUC, lie_apart, split_groups
from jointgraph.labeling.reading.remembered import learn_alike
from jointgraph.labeling.reading.request import RoundRequest
from jointgraph.labeling.round.familiarity import MOST_UNFAMILIAR
from jointgraph.labeling.round.labeling_round import LabelingRound
from jointgraph.methods.committee.held_out import MIN_LABELS
from jointgraph.methods.hints.matrix import of_source
from jointgraph.project.draws import PICKED
from jointgraph.tables.table import listing

ADVICE = "Label the rows that review_priority ranks first"


class Fairness(NamedTuple):
    assumed: Mask
    """The labels that no one drew, and that seem to be a fair sample all the same."""
    of_table: str | None
    """Why those that came with the table are none."""
    of_picks: str | None
    """The same for those that were given out of turn."""

    @property
    def cause(self) -> str | None:
        return self.of_table or self.of_picks


@dataclass(frozen=True)
class FairnessCheck:
    request: RoundRequest
    done: LabelingRound
    featurizer: TableFeaturizer
    X: Matrix

    def __call__(self) -> Fairness:
        request, reasons = self.request, np.full(len(self.X), "", object)
        reasons[[*request.draws]] = [draw.reason for draw in request.draws.values()]
        is_labeled = self.done.y != UNLABELED
        came, picked = is_labeled & (reasons == ""), is_labeled & (reasons == PICKED)
        of_table = self._earlier(came) or self._of_table(came)
        assumed = came & (not of_table and came.sum() >= MIN_LABELS)
        of_picks = self._of_picks(picked, assumed | request.audited)
        assumed |= picked & (not of_picks and picked.sum() >= MIN_LABELS)
        return Fairness(assumed, of_table or None, of_picks or None)

    def _earlier(self, came: Mask) -> str | None:
        """Later labels make the rows familiar, so the finding of the round before them stands."""
        request = self.request
        is_same = request.earlier and learn_alike(request.options, request.earlier)
        if came.any() and request.draws and is_same and request.history:
            return request.history[-1].get("cause")
        return None

    def _of_table(self, came: Mask) -> str:
        request, classes = self.request, self.request.data.classes
        # Labels that have passed stay fair if the table is sorted later.
        has_passed = any(e["interval"] and not e.get("unfair") for e in request.history[-1:])
        if cause := self._unlike(came, not has_passed or bool(request.arrivals[came].any())):
            return cause
        cause = self._unfamiliar(came) or self._corrected(came)
        cause = cause or refuted(self.done, classes, came, request.audited)
        return cause and f"{cause}. {ADVICE}"

    def _of_picks(self, picked: Mask, sample: Mask) -> str:
        if cause := self._unlike(picked, in_order=True):
            return cause
        ranks = [self.request.draws[row].sureness for row in np.flatnonzero(picked).tolist()]
        cause = by_confidence(np.array(ranks))
        cause = cause or refuted(self.done, self.request.data.classes, picked, sample)
        return cause and f"{cause}. {ADVICE}"

    def _unlike(self, part: Mask, in_order: bool) -> str:
        """Compare the labels with all other rows that came with theirs, labeled since or not."""
        request, X, rows = self.request, self.X, np.argsort(self.request.data.table.ranks)
        rows = rows[np.isin(request.arrivals[rows], request.arrivals[part])]
        if min(part.sum(), len(rows) - part.sum()) < MIN_LABELS or not self.done.held_out:
            return ""
        if request.groups is not None:  # rows of one group are alike, so each group counts once
            rows = rows[np.unique(2 * request.groups[rows] + part[rows], return_index=True)[1]]
        sides = labeled, others = evenly(rows[part[rows]]), evenly(rows[~part[rows]])
        if request.groups is None and (split := next(split_groups(request, *sides), None)):
            return split
        table, sources = request.data.table, request.sources
        old, new = (
            self.featurizer.profiles(table, each)
            + (sources.profiles(table, each) if sources else [])
            for each in sides
        )
        columns, labels, advice = self.featurizer.columns, request.data.y[part], ADVICE
        if request.data.syntax:
            labels = np.unique(np.array(request.data.names)[part], return_inverse=True)[1]
        changes = int(np.count_nonzero(np.diff(labels)))
        is_sorted = in_order and 0 < changes < len(np.unique(labels))
        if cause := differences(old, new, ("the labeled rows", "the others")):
            if len(columns) > 1:
                advice += ". If a column itself is at fault, mend it or --ignore it"
        elif X.shape[1] and lie_apart(X, labeled, others, 0.5 if is_sorted else LEAST_AUC):
            cause = f"many rows are unlike every labeled one (columns: {listing(columns)})"
        elif not (cause := other_classes(self.done, request.data.classes, *sides, is_sorted)):
            return ""
        if not np.ptp(np.bincount(labels)):
            cause += ". Each class has equally many labels, which may not be its share of the rows"
        return f"{cause}. " + "The file seems to be sorted by class. " * is_sorted + advice

    def _corrected(self, came: Mask) -> str:
        """Find a hint that was put right where the labels are, and is worse in the other rows."""
        request, y = self.request, self.done.y
        vote = self.done.labeler and self.done.labeler.hint_vote
        if not vote or request.hints is None:
            return ""
        for source, name in enumerate(request.kinds.hints):
            said = of_source(request.hints, source)
            sides = [np.flatnonzero(rows & (said != UNLABELED)) for rows in (came, y == UNLABELED)]
            if (
                min(map(len, sides)) < MIN_LABELS
                or np.mean(said[sides[0]] != y[sides[0]]) > ERRORS_LEFT
            ):
                continue
            agree = (vote.by_features(self.X[rows]).argmax(axis=1) == said[rows] for rows in sides)
            counts = [np.bincount(each, minlength=2) for each in agree]
            if fisher_exact(counts, alternative="less").pvalue < SUSPICIOUS:
                return f"the hint {name!r} seems to have been corrected in the labeled rows"
        return ""

    def _unfamiliar(self, came: Mask) -> str:
        request, done = self.request, self.done
        others = (done.y == UNLABELED) & np.isin(request.arrivals, request.arrivals[came])
        strange = (done.unfamiliar | (done.unreached & (request.links is None)))[others]
        if done.held_out and len(strange) >= MIN_LABELS and strange.mean() > MOST_UNFAMILIAR:
            return f"{strange.mean():.0%} of the other rows are unfamiliar or unreached"
        return ""
