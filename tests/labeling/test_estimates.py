"""The cut for accepted rows and the totals, against closed forms and simulated truths."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit, logit
from scipy.stats import binomtest

from jointgraph.labeling.estimates.acceptance import (
    ConfidenceCuts,
    fewest_labels,
    labels_needed,
    lower_bound,
)
from jointgraph.labeling.estimates.totals import unlabeled_totals
from jointgraph.labeling.output.report import IN_PLAIN_WORDS
from jointgraph.methods.committee.held_out import HeldOut
from jointgraph.methods.experts import EXPERTS, ON_GIVEN_GRAPH


def held_out(chances, labels, **more):
    rows = np.arange(len(labels))
    return HeldOut(rows, rows % 5, labels, np.c_[1 - chances, chances], {}, **{"copies": 0} | more)


@given(st.integers(1, 300), st.integers(0, 300))
def test_the_bound_is_clopper_and_pearsons(right, wrong):
    expected = binomtest(right, right + wrong, alternative="greater").proportion_ci(0.9).low
    assert lower_bound(right, right + wrong) == pytest.approx(expected)


@pytest.mark.parametrize("accuracy", [0.8, 0.95, 0.99])
def test_it_takes_the_fewest_labels_and_copies_do_not_count(accuracy):
    def cut(n, **more):
        return ConfidenceCuts.of(
            held_out(np.full(n, 0.9), np.ones(n, int), **more), np.full(9, 0.9)
        ).cut(accuracy)

    n = fewest_labels(accuracy)
    assert (cut(n), cut(n - 1), cut(n, copies=1), cut(n, n_groups=5)) == (0.9, *[np.inf] * 3)
    assert n <= labels_needed(np.ones(500), accuracy) < n + 10
    assert labels_needed(np.full(500, accuracy - 0.01), accuracy) is None


def test_a_cut_does_not_split_equal_confidences():
    labels = np.r_[np.ones(60, int), np.zeros(40, int)]
    assert ConfidenceCuts.of(held_out(np.full(100, 0.9), labels), np.empty(0)).cut(0.95) == np.inf


def test_labels_of_the_surest_rows_do_not_vouch_for_doubtful_ones():
    chances, labels = np.r_[np.full(200, 0.999), 0.6, 0.6], np.r_[np.ones(201, int), 0]
    unlabeled = np.repeat([0.999, 0.6], 500)
    assert ConfidenceCuts.of(held_out(chances, labels), unlabeled).cut(0.95) == 0.999


def test_the_totals_of_a_miscalibrated_model_hold():
    rng, holds, gaps = np.random.default_rng(0), [], []
    for _ in range(100):
        true = expit(rng.normal(-3, 2, size=3300))
        labels, stated = (rng.random(3300) < true).astype(int), expit(0.8 * logit(true) + 0.5)
        unlabeled = np.c_[1 - stated, stated][300:]
        totals = unlabeled_totals(held_out(stated[:300], labels[:300]), unlabeled)
        count = labels[300:].sum()
        holds.append(totals.low[1] <= count <= totals.high[1])
        gaps.append(np.array([totals.rows[1], unlabeled[:, 1].sum(), totals.high[1]]) / count - 1)
    ours, summed, upper_end = np.abs(gaps).mean(axis=0)
    assert np.mean(holds) >= 0.92
    assert ours < summed / 3
    assert upper_end < 0.5


def test_every_expert_of_the_default_has_plain_words():
    assert {expert.name for expert in EXPERTS["auto"] + ON_GIVEN_GRAPH} <= IN_PLAIN_WORDS.keys()
