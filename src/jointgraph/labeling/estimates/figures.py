"""Every figure that a round states of its unlabeled rows. All rest on one sample."""

from dataclasses import dataclass
from functools import cached_property
from math import ceil

import numpy as np

from jointgraph.arrays import UNLABELED, Indices, Labels, Mask, Matrix
from jointgraph.labeling.estimates.acceptance import ConfidenceCuts
from jointgraph.labeling.estimates.audit import Audit, Estimate
from jointgraph.labeling.estimates.fairness import Fairness
from jointgraph.labeling.estimates.guessing import beats_guessing
from jointgraph.labeling.estimates.outlook import Outlook
from jointgraph.labeling.estimates.sampling import Weights, weights_of
from jointgraph.labeling.reading.request import RoundRequest
from jointgraph.labeling.round.labeler import Labeler
from jointgraph.labeling.round.labeling_round import LabelingRound
from jointgraph.methods.committee.extending import with_other_copies
from jointgraph.methods.committee.shortfall import Shortfall


@dataclass(frozen=True)
class Figures:
    """Each figure is None while too few labels can be used."""

    request: RoundRequest
    done: LabelingRound
    fairness: Fairness
    points: Indices
    """For each row, a number that its copies share."""

    @cached_property
    def is_open(self) -> Mask:
        return self.done.y == UNLABELED

    @cached_property
    def weights(self) -> Weights:
        request, is_held = self.request, self.done.is_held_out | (self.done.held_out is None)
        counted = request.audited | (is_held & self.fairness.assumed)
        counted = counted & (is_held | self.is_open) if self.is_open.any() else is_held
        return weights_of(
            counted, self.is_open, request.draws, request.arrivals, request.data.table.ranks
        )

    @cached_property
    def audit(self) -> Audit | None:
        done, audited = self.done, self.request.audited
        if not (done.held_out and done.labeler) or self.weights.draws_needed:
            return None
        others = ~self.is_open & ~audited  # of very many labels, only a part is held out
        part = done.is_held_out[others].mean() if (others & done.is_held_out).any() else 1
        held = done.is_held_out / np.where(audited, 1, part)
        worth = np.where(audited, 1, done.held_out.n_independent / len(done.held_out.rows))
        folds = int(done.held_out.folds.max()) + 1
        tuned = done.labeler.blend.share if done.labeler.blend else 0
        return Audit(*self._judged(done.labeler), self.weights, worth, held, folds, tuned)

    def _judged(self, labeler: Labeler) -> tuple[Labels, Matrix, Labels]:
        """Return the labels, the probabilities and the predictions.

        Unlabeled copies follow the labels of their kind, so the sample must try that too.
        """
        y, probabilities = self.done.y, self.done.unseen_probabilities.copy()
        rows = ~self.is_open & np.isin(self.points, self.points[self.is_open])
        own = y[rows, None] == np.arange(probabilities.shape[1])
        probabilities[rows] = with_other_copies(probabilities[rows], own, self.points[rows])
        return y, probabilities, labeler.choose(probabilities)

    @property
    def rows_needed(self) -> int | None:
        """Of the queue, until there are figures. None if its rows are not what is lacking."""
        draws, share = self.weights.draws_needed, self.request.audit_share
        if self.audit:
            return 0
        if not (draws and share):
            return None
        owed = min(draws, int(np.sum(self.request.audited & self.is_open & ~self.request.skipped)))
        return owed + ceil((draws - owed) / share - 1e-9)

    @cached_property
    def accuracy(self) -> Estimate | None:
        """Of the unlabeled rows, or else of new ones."""
        if not (audit := self.audit):
            return None
        if not (rows := int(self.is_open.sum())) and (outlook := self.outlook):
            return outlook.accuracy(outlook.confidence, np.inf)
        value, low, high = audit.right()
        if (groups := self.request.groups) is not None:
            # A group is held out whole, so its own labels may do better than the sample can show.
            known = np.isin(groups[self.is_open], groups[~self.is_open]).mean()
            high += float(known) * (rows - high)
        return Estimate(value / rows, low / rows, high / rows)

    @cached_property
    def totals(self) -> list[Estimate] | None:
        return self.of_each_class(np.ones_like(self.is_open))

    def of_each_class(self, among: Mask) -> list[Estimate] | None:
        """Count each class's unlabeled rows. `among` marks the labeled rows of their kind too."""
        if not self.audit:
            return None
        if not (rows := np.sum(among & self.is_open)):
            return [Estimate(0, 0, 0)] * len(self.request.data.classes)
        counts = [self.audit.total(each, among) for each in range(len(self.request.data.classes))]
        scale = float(rows / (sum(each.value for each in counts) or 1))
        return [
            Estimate(v * scale, min(low, v * scale), max(high, v * scale))
            for v, low, high in counts
        ]

    @cached_property
    def is_useless(self) -> bool:
        if not self.done.held_out or beats_guessing(self.done.held_out):
            return False
        if not (self.audit and self.totals and self.is_open.any()):
            return True
        plain = self.audit.count(self.audit.probabilities.argmax(axis=1))
        return plain.low <= max(each.value for each in self.totals)

    @cached_property
    def cuts(self) -> ConfidenceCuts | None:
        """A model that only names the commonest class would have every other class accepted too."""
        if not self.audit or self.is_useless or not self.is_open.any():
            return None
        return ConfidenceCuts.of(self.audit)

    @property
    def cuts_for_new_rows(self) -> ConfidenceCuts | None:
        if not self.audit or self.is_useless:
            return None
        cuts = ConfidenceCuts.of(self.audit, for_new_rows=True)
        return cuts.less(self._shortfall) if self._shortfall else cuts

    @property
    def outlook(self) -> Outlook | None:
        if not self.audit:
            return None
        outlook = Outlook.of(self.audit)
        return outlook.less(self._shortfall) if self._shortfall else outlook

    @property
    def _shortfall(self) -> Shortfall | None:
        return self.done.held_out.shortfall if self.done.held_out else None
