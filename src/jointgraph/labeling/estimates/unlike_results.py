"""Tell from the model's results that some labels were not chosen at random. Each says why."""

import numpy as np
from scipy.special import ndtr
from scipy.stats import fisher_exact, mannwhitneyu, rankdata, zscore

from jointgraph.arrays import UNLABELED, Indices, Mask, Matrix, Vector
from jointgraph.labeling.estimates.unlike_rows import LEAST_DEVIATIONS
from jointgraph.labeling.round.labeling_round import LabelingRound
from jointgraph.methods.committee.held_out import MIN_LABELS

SUSPICIOUS = 0.01
"""The p at which the results speak against the labels."""
LEAST_SHIFT = 0.1
"""Between a class's mean probability in the labeled rows and in the others."""


def other_classes(
    done: LabelingRound, classes: list[str], labeled: Indices, others: Indices, is_sorted: bool
) -> str:
    """A sorted stretch of labels needs the predictions to show that the rest is unsorted."""
    is_unseen, held_out = done.is_held_out | (done.y == UNLABELED), done.held_out
    labeled, others = labeled[is_unseen[labeled]], others[is_unseen[others]]
    if not held_out or min(len(labeled), len(others)) < MIN_LABELS:
        return ""
    ours, theirs = done.unseen_probabilities[labeled], done.unseen_probabilities[others]
    gaps = abs(ours.mean(axis=0) - theirs.mean(axis=0))
    gaps[gaps < LEAST_DEVIATIONS * _spreads(ours, theirs)] = 0
    if gaps[c := gaps.argmax()] > LEAST_SHIFT:
        return (
            f"{classes[c]!r} is likely in {ours[:, c].mean():.0%} of the labeled rows, and in "
            f"{theirs[:, c].mean():.0%} of the others"
        )
    distances = (abs(rows - np.median(labeled)) for rows in (labeled, others))
    if not is_sorted or mannwhitneyu(*distances).pvalue > SUSPICIOUS:
        return ""
    trends = abs(zscore(rankdata(others)) @ theirs)
    if np.any(trends > 4 * np.sqrt(len(others)) * theirs.std(axis=0) + 1e-6):
        return "the other rows' predictions change along the file"
    if done.tags is not None:
        return "the predictions cannot show that the other rows have the same tags"
    chance = 1 / len(np.unique(held_out.labels))
    if held_out.balanced_accuracy < chance + (1 - chance) / 3:
        return "the predictions are too weak to show that the other rows have the same classes"
    # Were the whole file sorted, the class at its edge would have no other rows.
    c = done.y[labeled.min() if np.median(labeled) < np.median(others) else labeled.max()]
    without, mean = ours[done.y[labeled] != c, c], ours[:, c].mean()
    least = max(_spreads(ours, theirs)[c], (mean - without.mean()) / 2 if len(without) else 0)
    if mean - theirs[:, c].mean() > least:
        return f"the predictions do not show that the other rows have any {classes[c]!r}"
    return ""


def by_confidence(ranks: Vector) -> str:
    """Among random rows, the rank of the confidence that was shown is uniform."""
    lead = np.sum(ranks - 0.5) * np.sqrt(12 / max(len(ranks), 1))
    if len(ranks) < MIN_LABELS or 2 * ndtr(-abs(lead)) > SUSPICIOUS:
        return ""
    return f"the model was {'more' if lead > 0 else 'less'} sure of them than of other rows"


def refuted(done: LabelingRound, classes: list[str], part: Mask, sample: Mask) -> str:
    """No column may show that labels were chosen by their class, or to correct a prediction."""
    part, sample = part & done.is_held_out, sample & done.is_held_out
    if min(part.sum(), sample.sum()) < MIN_LABELS:
        return ""

    def outcomes(rows: Mask) -> tuple[Mask, Matrix]:
        chances, y = done.unseen_probabilities[rows], done.y[rows]
        if done.tags is not None and done.labeler:
            tags, predicted = done.tags[rows], done.labeler.choose(chances)
            has = np.c_[(predicted == tags).all(axis=1), tags == 1]
            return has, has - np.c_[done.labeler.confidence(chances, predicted), chances]
        has = np.c_[chances.argmax(axis=1) == y, y[:, None] == np.arange(len(classes))]
        return has, has - np.c_[chances.max(axis=1), chances]

    traits = ["predicted right", *(f"of the class {name!r}" for name in classes)]
    (ours, our_miss), (theirs, their_miss) = outcomes(part), outcomes(sample)
    # Audit rows may be drawn by their probabilities, so only what those miss counts.
    gaps = abs(our_miss.mean(axis=0) - their_miss.mean(axis=0))
    for at in np.flatnonzero(gaps > 2 * _spreads(our_miss, their_miss)):
        counts = [np.bincount(each[:, at], minlength=2) for each in (ours, theirs)]
        if fisher_exact(counts).pvalue < SUSPICIOUS / len(traits):
            here, there = ours[:, at].mean(), theirs[:, at].mean()
            return f"{here:.0%} of them are {traits[at]}, and {there:.0%} of the sample"
    return ""


def _spreads(ours: Matrix, theirs: Matrix) -> Vector:
    """Of the gap between the two means, by chance."""
    return np.r_[ours, theirs].std(axis=0) * np.sqrt(1 / len(ours) + 1 / len(theirs))
