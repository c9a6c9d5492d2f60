"""A study of a data set with several labels a row."""

from itertools import product

import numpy as np
import pytest
from sklearn.metrics import f1_score

from jointgraph.study.tags import grades, paired_test

RNG = np.random.default_rng(100)


def test_the_paired_test_agrees_with_all_swaps():
    truth = (RNG.random((10, 5)) < 0.4).astype(int)
    ours, theirs = (truth ^ (RNG.random(truth.shape) < share) for share in (0.15, 0.35))

    def gap(swapped):
        pair = (np.where(np.c_[swapped,], *each) for each in ((theirs, ours), (ours, theirs)))
        return np.subtract(*(2 * np.sum(p * truth) / np.sum(p + truth) for p in pair))

    gaps = np.array([gap(np.array(each)) for each in product([False, True], repeat=10)])
    found = paired_test(ours, theirs, truth)
    assert found["f1_gain"] == pytest.approx(gaps[0])
    assert found["p_value"] == pytest.approx(np.mean(abs(gaps) >= abs(gaps[0]) - 1e-9), abs=0.015)
    assert paired_test(ours, ours, truth)["p_value"] == 1


def test_only_test_rows_are_graded():
    truth = np.array([[1, 1, 0], [0, 0, 1], [-1, -1, -1]])
    chances = np.array([[0.9, 0.2, 0.1], [0.7, 0.1, 0.6], [0.9, 0.9, 0.9]])
    found = grades(1 * (chances > 0.5), chances, truth)
    expected = f1_score(truth[:2], chances[:2] > 0.5, average="micro")
    assert found["micro_f1"] == 1 - found["test_error"] == pytest.approx(expected)
    assert found["micro_f1_told_count"] == pytest.approx(2 / 3)
