"""The figures for several labels a row. A row counts as right if all its tags are."""

from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy.special import bdtrc

from jointgraph.arrays import UNLABELED, Indices, Labels, Mask, Matrix, Tags
from jointgraph.labeling.estimates.audit import Audit, Estimate, jeffreys
from jointgraph.labeling.estimates.figures import Figures
from jointgraph.labeling.estimates.guessing import SIGN_TEST_LEVEL
from jointgraph.labeling.round.labeler import Labeler
from jointgraph.methods.tags.scores import f1_terms
from jointgraph.methods.tags.vote import following_copies


class TagFigures(Figures):
    @property
    def _given(self) -> Tags:
        assert self.done.tags is not None
        return self.done.tags

    @cached_property
    def _probabilities(self) -> Matrix:
        """Unlabeled copies follow the labels of their kind, so the sample must try that too."""
        probabilities = self.done.unseen_probabilities.copy()
        rows = ~self.is_open & np.isin(self.points, self.points[self.is_open])
        probabilities[rows] = following_copies(
            probabilities[rows], self._given[rows], self.points[rows]
        )
        return probabilities

    @cached_property
    def _predicted(self) -> Mask:
        assert self.done.labeler
        return self.done.labeler.choose(self._probabilities) == 1

    def _judged(self, labeler: Labeler) -> tuple[Labels, Matrix, Labels]:
        """The two classes are right, which is always predicted, and wrong."""
        chance = labeler.confidence(self._probabilities, self._predicted.astype(np.int8))
        y = np.where(self.is_open, UNLABELED, (self._predicted != self._given).any(axis=1))
        return y, np.c_[chance, 1 - chance], 0 * y

    def _of_tag(self, audit: Audit, tag: int) -> Audit:
        chance, predicted = self._probabilities[:, tag], self._predicted[:, tag].astype(int)
        both = np.c_[1 - chance, chance]
        return replace(audit, y=self._given[:, tag], probabilities=both, predicted=predicted)

    def of_each_class(self, among: Mask) -> list[Estimate] | None:
        tags = range(self._given.shape[1])
        return [self._of_tag(self.audit, t).total(1, among) for t in tags] if self.audit else None

    @cached_property
    def precisions_and_recalls(self) -> list[tuple[float | None, float | None]] | None:
        """Of each tag among the unlabeled rows, or else among the held-out ones."""
        if not (self.audit and self.totals):
            return None
        rows, found = self.is_open if self.is_open.any() else self.done.is_held_out, []
        for tag, (given, predicted) in enumerate(
            zip(self._given.T, self._predicted.T, strict=True)
        ):
            hits, total = np.sum(given[rows & predicted] == 1), np.sum(given[rows] == 1)
            if self.is_open.any():
                hits = self._of_tag(self.audit, tag).count(1, predicted).value
                total = max(hits, self.totals[tag].value)
            counts = np.sum(rows & predicted), total
            precision, recall = (float(hits / count) if count else None for count in counts)
            found.append((precision, recall))
        return found

    @cached_property
    def micro_f1(self) -> Estimate | None:
        """Of the unlabeled rows, or else of new ones.

        As a total's does, the interval also covers a count that does not trust the probabilities.
        """
        if not (audit := self.audit):
            return None
        hits, sizes = (each.sum(axis=1) for each in f1_terms(self._predicted, self._given))
        if not self.is_open.any():
            return _of_new_rows(hits[self.done.is_held_out], sizes[self.done.is_held_out], audit)
        (value, *ends), (_, *others) = (
            _of_open_rows(hits, sizes, audit, self._predicted, chances)
            for chances in (self._probabilities, self._predicted.astype(float))
        )
        return Estimate(value, min(*ends, *others), max(*ends, *others))

    @cached_property
    def is_useless(self) -> bool:
        """Compare each held-out row's F1 with that of the same tags for every row."""
        if not (held_out := self.done.held_out):
            return False
        model, guess = (
            (2 * hits.sum(axis=1) + 1e-9) / (sizes.sum(axis=1) + 1e-9)
            for each in (held_out.predicted, held_out.commonest)
            for hits, sizes in [f1_terms(each == 1, held_out.labels)]
        )
        wins, losses = np.sum(model > guess + 1e-6), np.sum(model < guess - 1e-6)
        return not bdtrc(wins - 1, wins + losses, 0.5) < SIGN_TEST_LEVEL


def _of_open_rows(
    hits: Indices, sizes: Indices, audit: Audit, predicted: Mask, chances: Matrix
) -> Estimate:
    """F1 is the f at which Σ (2 hits − f sizes) over the rows is 0, and the sample bounds that."""
    count, likely = predicted.sum(axis=1), chances.sum(axis=1)
    hoped, expected = np.sum(chances * predicted, axis=1), count + likely
    # A row at its worst has no hit, and a tag more than is usual.
    worst = count + np.maximum(likely, np.mean((sizes - count)[~audit.is_open])) + 1
    size = audit.sum(sizes, expected, count, np.maximum(worst, sizes.max())).value or 1
    f = min(1, 2 * audit.sum(hits, hoped, 0 * count, count).value / size)
    seen, mean = 2 * hits - f * sizes, 2 * hoped - f * expected
    _, low, high = audit.sum(seen, mean, -f * worst, (2 - 2 * f) * count)
    return Estimate(f, *np.clip(f + np.array([min(low, 0), max(high, 0)]) / size, 0, 1).tolist())


def _of_new_rows(hits: Indices, sizes: Indices, audit: Audit) -> Estimate:
    """Treat it as a share, of as many rows as its variance says. Two labels count as one."""
    value = float(2 * hits.sum() / (sizes.sum() or 1))
    variance = np.sum((2 * hits - value * sizes) ** 2) / (sizes.sum() or 1) ** 2
    rows = min(sizes.sum(), value * (1 - value) / variance) if variance else len(hits)
    return Estimate(value, *jeffreys(value, rows * audit.worth.min() / 2).tolist())
