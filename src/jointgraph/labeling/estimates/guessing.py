"""Tell whether a model does better than always naming the commonest class."""

from dataclasses import replace

import numpy as np
from scipy.special import bdtrc
from scipy.stats import mannwhitneyu

from jointgraph.classifiers.labels import is_rare
from jointgraph.methods.committee.held_out import HeldOut

SIGN_TEST_LEVEL = 0.15
"""The p below which it does. It is lenient, since labels are few."""
RANK_TEST_LEVEL = 0.05
"""The p below which the rows of a rare class rank above the others."""


def beats_guessing(held_out: HeldOut) -> bool:
    right = replace(held_out, class_weights=1).predicted == held_out.labels
    guessed = held_out.commonest == held_out.labels
    wins, differing = np.count_nonzero(right & ~guessed), np.count_nonzero(right != guessed)
    return bool(bdtrc(wins - 1, differing, 0.5) < SIGN_TEST_LEVEL) or _finds_rare_rows(held_out)


def _finds_rare_rows(held_out: HeldOut) -> bool:
    """A rare class may never be the likeliest, and yet be found by its probability."""
    counts = np.bincount(held_out.labels)
    rare = np.flatnonzero((counts > 1) & is_rare(counts))
    for each in rare:
        own, scores = held_out.labels == each, held_out.probabilities[:, each]
        test = mannwhitneyu(scores[own], scores[~own], alternative="greater")
        if test.pvalue < RANK_TEST_LEVEL / len(rare):
            return True
    return False
