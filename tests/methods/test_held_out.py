import numpy as np
import pytest

from jointgraph.methods.committee.held_out import HeldOut


def calibrated(rng, rows, sharpness):
    """Return probabilities, and classes drawn from them."""
    first = rng.beta(sharpness, sharpness, rows)
    return np.c_[1 - first, first], (rng.random(rows) < first).astype(int)


@pytest.mark.parametrize("sharpness", [0.2, 3])
def test_the_estimate_is_of_the_unlabeled_rows_however_hard_the_labeled_ones(sharpness):
    rng = np.random.default_rng(0)
    (held_out, labels), (unlabeled, truth) = (
        calibrated(rng, 80, sharpness),
        calibrated(rng, 4000, 0.2),
    )
    estimate = HeldOut(np.arange(80), np.arange(80) % 5, labels, held_out, {}, 0).estimate(
        unlabeled
    )
    true = np.mean(unlabeled.argmax(axis=1) == truth)
    assert estimate.accuracy == pytest.approx(true, abs=0.01)
    assert estimate.low < true < estimate.high


def test_confidence_that_is_not_calibrated_is_corrected():
    timid = np.tile([0.6, 0.4], (50, 1))
    labels = np.repeat([0, 1], [45, 5])
    held_out = HeldOut(np.arange(50), np.arange(50) % 5, labels, timid, {}, 0, is_calibrated=False)
    assert held_out.estimate(timid).accuracy == pytest.approx(0.9)
