"""The data sets with hints, and the rivals that read them."""

import json
import zipfile

import numpy as np
import pytest

from jointgraph.data.hinted import simulated_column, wrench
from jointgraph.data.official_splits import of_training_rows
from jointgraph.methods.hints.rivals import hint_vote, snorkel


@pytest.fixture
def archive(tmp_path):
    def rows(count, start):
        cells = ({"label": n % 2, "weak_labels": [n % 2, -1]} for n in range(count))
        return {n: each | {"data": {"text": f"{start}why {n}"}} for n, each in enumerate(cells)}

    parts = {"label": {0: "ham", 1: "spam"}, "train": rows(10, ""), "test": rows(2, "reason ")}
    with zipfile.ZipFile(path := tmp_path / "set.zip", "w") as files:
        for name, content in parts.items():
            files.writestr(f"{name}.json", json.dumps(content))
    return path


def test_test_rows_lose_their_fine_class_and_any_misplaced_votes(archive):
    data = wrench(archive, tagged=True, voted=False)
    assert data.inputs[9:] == ["why 9", "why 0", "why 1"]
    assert data.hints[9:].tolist() == [[1, -1], [-1, -1], [-1, -1]]
    split = of_training_rows(data.official_splits, data.labels, data.classes, 0, count=4)
    assert np.bincount(data.labels[split.train]).tolist() == [4, 4]
    assert split.train.max() < 10
    assert split.test.tolist() == [10, 11]


def test_a_simulated_column_is_70_percent_right_and_errs_by_class():
    truth = np.arange(50_000) % 10
    column = simulated_column(truth)[:, 0]
    assert np.mean(column == truth) == pytest.approx(0.7, abs=0.01)
    mistakes = np.bincount(column[(truth == 3) & (column != 3)])
    assert mistakes.max() > 0.65 * mistakes.sum()
    assert np.mean(simulated_column(truth, True)[:, 0] == truth) == pytest.approx(0.1, abs=0.01)


def test_the_vote_gives_ties_to_the_class_that_is_named_most():
    hints = np.array([[0, 0, 1], [1, 1, 1], [0, 1, -1], [-1, -1, -1]])
    assert hint_vote(np.array([0, 1]), hints).argmax(axis=1).tolist() == [0, 1, 1, 1]


def test_snorkel_learns_from_the_hints_of_the_seen_rows_alone():
    pytest.importorskip("snorkel")
    rng, truth = np.random.default_rng(0), np.arange(400) % 2
    X, y = rng.normal(size=(400, 20)), np.where(np.arange(400) < 2, truth, -1)
    X[:, 0] += 3 * truth
    hints = np.where(rng.random((400, 3)) < 0.8, truth[:, None], 1 - truth[:, None])
    hints[unseen := np.arange(400) >= 150] = 0
    scores = snorkel(X, y, hints, unseen, 0, epochs=100, rate=0.01, C=0.1, label_weight=1)
    assert np.mean(scores.argmax(axis=1)[unseen] == truth[unseen]) > 0.85
