"""One more vote beside a finished fit."""

import numpy as np
import pytest

from jointgraph.methods.committee.blending import Blend
from jointgraph.methods.committee.held_out import HeldOut


@pytest.mark.parametrize(("count", "is_corrected"), [(5, False), (50, True)])
def test_only_enough_labels_correct_a_leaning_to_one_class(count, is_corrected):
    y, rows = np.repeat([0, 1], count), np.arange(2 * count)
    leaning = np.tile([0.5, 0.5], (len(y), 1))
    y[: count // 2] = 1
    held_out, start = HeldOut(rows, rows % 2, y, leaning, {}, 0), Blend.start(np.arange(2), [1, 1])
    blend, _ = start.weighed(held_out, {"silent": np.zeros_like(leaning)})
    expected = y.mean() if is_corrected else 0.5
    assert blend(leaning, np.zeros_like(leaning))[0, 1] == pytest.approx(expected, abs=0.01)
