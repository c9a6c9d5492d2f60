"""The counts and the cut for accepted rows, against closed forms and simulated truths."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit
from scipy.stats import beta, binomtest

from jointgraph.labeling.estimates.acceptance import (
    ConfidenceCuts,
    fewest_labels,
    labels_needed,
    lower_bound,
)
from jointgraph.labeling.estimates.audit import Audit
from jointgraph.labeling.estimates.sampling import weights_of
from jointgraph.labeling.output.report import IN_PLAIN_WORDS
from jointgraph.labeling.round.audit_rows import with_audit_rows
from jointgraph.methods.experts import EXPERTS, ON_GIVEN_GRAPH
from jointgraph.project.draws import AUDIT, DOUBT, PICKED, Draw, Queue, in_turn

pytestmark = pytest.mark.slow


def audit_of(chance, truth, draws, skipped=(), arrivals=None, worth=1.0):
    """`chance` is of class 1. The rows of the `draws` have their labels."""
    n, y = len(truth), np.full(len(truth), -1)
    labeled = [row for row in draws if row not in skipped]
    y[labeled] = truth[labeled]
    counted = np.isin(np.arange(n), [row for row in draws if draws[row].reason == AUDIT])
    arrivals = np.zeros(n, int) if arrivals is None else arrivals
    weights = weights_of(counted, y < 0, draws, arrivals, np.arange(n))
    probabilities = np.c_[1 - chance, chance]
    return Audit(
        y, probabilities, probabilities.argmax(axis=1), weights, np.full(n, worth), y >= 0, 5
    )


def first_rows(count, of):
    return {row: Draw(AUDIT, 1, 1 / (of - row), of - row) for row in range(count)}


def followed(order, weights, count, seed, number=1):
    rows, chances = with_audit_rows(order, weights, 0.25, 0, seed)
    queue = Queue(number, DOUBT, [], chances, len(rows), [])
    return {int(rows[place]): queue.draw(place) for place in range(count)}


@pytest.mark.parametrize(("right", "n"), [(0, 30), (7, 12), (36, 40), (60, 60), (150, 300)])
def test_without_a_model_the_interval_is_jeffreyss(right, n):
    truth = (np.arange(rows := 200_000) < right).astype(int)
    audit = audit_of(
        np.full(rows, 0.7), truth, first_rows(n, rows), worth=2
    )  # none predicts another
    found = np.array(audit.count(1)) / (rows - n)
    low, high = beta(right + 0.5, n - right + 0.5).ppf([0.025, 0.975])
    assert found == pytest.approx(
        [right / n, low * (right > 0), high if right < n else 1], abs=0.012
    )


def test_the_interval_narrows_with_the_root_of_the_labels():
    truth = np.random.default_rng(0).integers(2, size=200_000)
    ends = [
        audit_of(np.full(200_000, 0.6), truth, first_rows(n, 200_000)).right() for n in (100, 6400)
    ]
    assert (ends[0].high - ends[0].low) / (ends[1].high - ends[1].low) == pytest.approx(8, rel=0.15)


def test_with_random_labels_alone_every_label_weighs_alike():
    truth = (np.arange(100) % 3 == 0).astype(int)
    audit = audit_of(np.full(100, 0.9), truth, first_rows(70, 100))
    assert audit.count(1).value == pytest.approx(30 * truth[:70].mean())


def test_the_chances_are_those_with_which_rows_are_drawn():
    weights, counts = np.array([1.0, 1, 1, 4, 1, 2, 1, 8]), np.zeros(8)
    for seed in range(3000):
        rows, chances = with_audit_rows(np.arange(8), weights, 0.25, 0, seed)
        assert (rows[:3].tolist(), np.flatnonzero(chances).tolist()) == ([0, 1, 2], [3, 7])
        assert chances[3] == weights[rows[3]] / 16
        counts[rows[3]] += 1
    assert counts[3:] / 3000 == pytest.approx(weights[3:] / 16, abs=0.025)


@given(st.integers(0, 60), st.floats(0, 1), st.integers(0, 99))
def test_the_queue_has_each_row_once_and_its_share_of_audit_rows(n, share, answered):
    rows, chances = with_audit_rows(np.arange(n)[::-1], np.ones(n), share, answered, 0)
    assert sorted(rows) == [*range(n)]
    assert abs(np.count_nonzero(chances) - share * n) <= 1
    assert (np.diff(rows[chances == 0]) < 0).all()


@pytest.mark.parametrize(
    "case", ["by doubt", "unequal chances", "corrected", "confirmed", "added", "skipped"]
)
def test_the_count_holds_and_is_unbiased_however_wrong_the_model_is(case):
    """The confidence is too high, and most of all on the rows that the queue takes away."""
    gaps, holds = [], []
    for seed in range(300):
        rng = np.random.default_rng(seed)
        logits, arrivals = rng.normal(0, 3, 900), np.arange(900) // 600 * (case == "added")
        truth = (rng.random(900) < expit(logits / 2 / (1 + 5 * arrivals))).astype(int)
        is_right, order = truth == (logits > 0), np.argsort(abs(logits))
        weights = np.where(abs(logits) > 3, 4, 1.0) if case == "unequal chances" else np.ones(900)
        draws, skipped = followed(order[arrivals[order] == 0], weights, 200, seed), ()
        left = order[~np.isin(order, [*draws])]
        if case in ("corrected", "confirmed"):
            picks = left[is_right[left] == (case == "confirmed")]
            draws |= dict.fromkeys(picks[: len(picks) // 2].tolist(), Draw(PICKED, 1))
        elif case == "added":
            draws |= followed(left, weights, 100, seed + 1000, number=2)
        elif case == "skipped":
            skipped = [row for row in draws if not is_right[row]]
        audit = audit_of(expit(logits), truth, draws, skipped, arrivals)
        value, low, high = audit.count(audit.predicted)
        gaps.append((value - (true := is_right[audit.is_open].sum())) / audit.is_open.sum())
        holds.append(low <= true <= high)
    assert np.mean(holds) >= 0.92
    assert case == "skipped" or abs(np.mean(gaps)) < 0.015


def test_rows_that_no_draw_could_reach_may_all_be_wrong_or_need_draws_of_their_own():
    def added(count):
        arrivals = (np.arange(1000 + count) >= 1000).astype(int)
        ones = np.ones(len(arrivals))
        return audit_of(0.9 * ones, ones.astype(int), first_rows(100, 1000), arrivals=arrivals)

    assert added(90).count(1).low == pytest.approx(added(0).count(1).low)
    assert [added(count).weights.draws_needed for count in (90, 110)] == [0, 10]


@given(st.integers(1, 300), st.integers(0, 300))
def test_the_bound_is_clopper_and_pearsons(right, wrong):
    expected = binomtest(right, right + wrong, alternative="greater").proportion_ci(0.9).low
    assert lower_bound(right, right + wrong) == pytest.approx(expected)


@pytest.mark.parametrize("accuracy", [0.8, 0.95, 0.99])
def test_it_takes_the_fewest_labels_and_copies_and_skips_do_not_count(accuracy):
    def audit(n, **more):
        return audit_of(np.full(10**5, 0.9999), np.ones(10**5, int), first_rows(n, 10**5), **more)

    n = fewest_labels(accuracy)
    samples = audit(n), audit(n - 1), audit(n, worth=0.9), audit(n, skipped=[0])
    assert [ConfidenceCuts.of(each).cut(accuracy) for each in samples] == [0.9999, *[np.inf] * 3]
    needed = labels_needed(audit(10), accuracy, np.full(10**5 - 10, 0.25e-5))
    assert 4 * (n - 11) < needed <= 5 * (n - 10) + 10


@pytest.mark.parametrize("surest", [0.945, 0.999])
def test_trying_many_cuts_makes_no_more_false_promises(surest):
    false, accepts = [], []
    for seed in range(200):
        rng = np.random.default_rng(seed)
        chance = rng.uniform(0.5, 1, 4000)
        truth = (rng.random(4000) < np.minimum(surest, 0.2 + chance)).astype(int)
        audit = audit_of(chance, truth, first_rows(400, 4000))
        accepted = truth[400:][chance[400:] >= ConfidenceCuts.of(audit).cut(0.95)]
        accepts.append(len(accepted) > 0)
        false.append(len(accepted) > 0 and accepted.mean() < 0.95)
    assert np.mean(false) <= 0.13
    assert surest < 0.95 or np.mean(accepts) > 0.7


def queue(number, keys):
    return Queue(number, DOUBT, [*map(str, keys)], (np.arange(1000) % 4 == 3) / 500, 1000, [])


def test_labels_are_in_turn_where_they_crowd_at_the_top_of_a_queue():
    rng = np.random.default_rng(0)
    old, new = queue(1, range(1000)), queue(2, rng.permutation(1000))
    draws = in_turn([old, new], {*old.keys[:40]} - {"3", "4"} | {"700"}, ())
    assert [*draws] == [key for key in old.keys[:40] if key != "4"]
    assert (draws["0"], draws["3"]) == (Draw(DOUBT, 1), Draw(AUDIT, 1, 1 / 500, 997))
    for count in 50, 600, 950:
        assert len(in_turn([old], {*rng.choice(old.keys, count, replace=False)}, ())) < count / 10
    assert [*in_turn([old], {*old.keys[3:200:4]}, ())] == old.keys[3:200:4]


def test_every_expert_of_the_default_has_plain_words():
    assert {expert.name for expert in EXPERTS["auto"] + ON_GIVEN_GRAPH} <= IN_PLAIN_WORDS.keys()
