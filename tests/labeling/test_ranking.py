import numpy as np
import pytest
from scipy.spatial.distance import cdist

from jointgraph.features.column_kinds import ColumnKinds
from jointgraph.labeling.estimates.leaks import warn_of_leaks
from jointgraph.labeling.round.labeling_round import label_rows
from jointgraph.labeling.round.ranking import covering
from jointgraph.tables.labels import LabeledTable
from jointgraph.tables.table import Table


@pytest.mark.parametrize("seed", range(3))
def test_each_pick_is_the_best_by_exhaustive_search(seed):
    rng = np.random.default_rng(seed)
    points, weights, chosen = rng.normal(size=(40, 3)), rng.random(40), rng.normal(size=(2, 3))
    for pick in covering(points, weights, chosen)[:15]:
        costs = [weights @ cdist(points, [*chosen, point]).min(axis=1) for point in points]
        assert costs[pick] == pytest.approx(min(costs))
        chosen = [*chosen, points[pick]]


def test_the_first_rows_are_one_from_each_cluster_and_repeats_come_last():
    cluster = np.repeat(range(6), [80, 40, 20, 20, 20, 20])
    X = np.random.default_rng(0).normal(size=(200, 12)) + 8 * np.eye(12)[cluster]
    order = label_rows(np.r_[X, X[:5]], np.full(205, -1)).order
    assert sorted(cluster[order[:6]]) == list(range(6))
    assert sorted(order[-5:]) == list(range(200, 205))
    assert sorted(order) == list(range(205))


CLASSES = ["billing", "bug", "delivery"]
TRUTH = np.tile(np.repeat([0, 1, 2], 20), 2)
NOISE = np.random.default_rng(0).random(120)


@pytest.mark.parametrize(
    ("kind", "cells", "cause"),
    [
        ("category", [f"team {c}" for c in TRUTH], "alone predicts 60 of 60"),
        ("numeric", 10 * TRUTH + NOISE, "alone predicts 60 of 60"),
        ("text", [f"[{CLASSES[c].upper()}] help" for c in TRUTH], "spells out 60 of 60"),
        ("category", ["closed"] * 60 + [""] * 60, "filled in labeled rows"),
        ("category", [f"own {row}" for row in range(120)], None),
        ("numeric", TRUTH + 3 * NOISE, None),
        ("numeric", [1] * 119 + [2], None),
        ("text", ["a bug in billing"] * 120, None),
    ],
)
def test_columns_that_give_the_label_away(caplog, kind, cells, cause):
    table = Table("t.csv", {"x": [*map(str, cells)], "z": ["a"] * 120}, list(range(120)))
    y = np.where(np.arange(120) < 60, TRUTH, -1)
    warn_of_leaks(
        LabeledTable(table, "label", CLASSES, y), ColumnKinds({"x": kind, "z": "category"}, {})
    )
    assert (cause in caplog.text and "--ignore 'x'" in caplog.text) if cause else not caplog.text
