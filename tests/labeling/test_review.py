import numpy as np
import pytest
from scipy import sparse
from scipy.linalg import block_diag

from jointgraph.features.column_kinds import ColumnKinds
from jointgraph.labeling.leaks import warn_of_leaks
from jointgraph.labeling.review import labeling_order
from jointgraph.tables.labels import LabeledTable
from jointgraph.tables.table import Table

TRIANGLES = sparse.csr_array(block_diag(*[1 - np.eye(3)] * 3))
DOUBT = np.repeat([0.5, 0.45, 0.01], 3)


def test_the_first_picks_are_doubtful_and_apart():
    order = labeling_order(TRIANGLES, DOUBT, np.arange(9) < 8, np.eye(9))
    assert (order[:2] // 3).tolist() == [0, 1]
    assert sorted(order[:6]) == [0, 1, 2, 3, 4, 5]
    assert sorted(order[6:]) == [6, 7]


def test_repeats_of_a_row_come_last():
    X = np.eye(9)[[0, 0, 0, 3, 4, 5, 6, 7, 8]]
    assert sorted(labeling_order(TRIANGLES, DOUBT, np.ones(9, bool), X)[-2:]) == [1, 2]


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
    table = Table("t.csv", {"x": [*map(str, cells)]}, list(range(120)))
    y = np.where(np.arange(120) < 60, TRUTH, -1)
    warn_of_leaks(LabeledTable(table, "label", CLASSES, y), ColumnKinds({"x": kind}, {}))
    assert (cause in caplog.text and "--ignore 'x'" in caplog.text) if cause else not caplog.text
