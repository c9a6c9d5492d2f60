"""Data on which graph-based labeling tends to break."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_digits

from jointgraph import label_table

pytestmark = pytest.mark.slow

TRUTH = np.arange(120) % 2
POINTS = np.random.default_rng(0).normal(size=(120, 3)) + 2.5 * TRUTH[:, None]


def table(X=POINTS, truth=TRUTH, labeled=24):
    columns = {f"x{i}": column.tolist() for i, column in enumerate(X.T)}
    return columns | {"label": [f"c{c}" if row < labeled else "" for row, c in enumerate(truth)]}


def right(run, truth=TRUTH):
    return np.array(run.column("predicted_label")) == [f"c{c}" for c in truth]


def test_rows_that_no_label_reaches_are_flagged_counted_and_first_to_review(label):
    run = label(table(POINTS + 1000 * (np.arange(120) >= 80)[:, None] * [1, -1, 1]))
    assert run.column("flag")[80:] == ["unreached"] * 40
    assert "No label reaches 40 of 120 rows" in run.printed
    assert all(0 < float(value) <= 0.5 for value in run.column("confidence")[80:])
    assert "1" in run.column("review_priority")[80:]


def test_units_do_not_matter(label):
    expected = label(table()).column("predicted_label")
    assert label(table(POINTS * [1e6, 1e-6, 1] + [0, 0, 1e6])).column("predicted_label") == expected


def test_a_new_point_far_from_all_the_data(label, command, save):
    new = save({"x0": [1e6, -1e300], "x1": [1e6, 0], "x2": [1e6, 0]}, "new.csv")
    run = command("predict", label(table()).out, new)
    assert all(0 < float(value) <= 1 for value in run.column("confidence"))
    assert run.column("predicted_label")[0] == "c1"


def test_gaps_infinity_an_outlier_and_a_constant_column(label):
    X = np.c_[POINTS, np.ones(120)]
    X[30, 0], X[31, 0], X[32, 1], X[33, 2] = np.nan, np.inf, np.nan, 99999
    run = label(table(X))
    assert "imputed with the column's median: x0 (2), x1 (1)" in run.printed
    assert "x3 (constant)" in run.printed
    assert right(run).mean() >= right(label(table())).mean() - 0.02


@pytest.mark.parametrize("rows", [2, 3, 5])
def test_fewer_rows_than_neighbours(label, rows):
    run = label(table(POINTS[:rows] + 10 * TRUTH[:rows, None], TRUTH[:rows], labeled=2))
    assert right(run, TRUTH[:rows]).all()
    assert "too few labels" in run.printed


def test_every_row_labeled_finds_the_wrong_one(label):
    given = np.r_[1, TRUTH[1:]]
    run = label(table(POINTS + 5 * TRUTH[:, None], given, labeled=120))
    assert run.column("flag") == ["suspect label"] + [""] * 119
    assert set(run.column("review_priority")) == {""}


@pytest.mark.parametrize("truth", [np.r_[2, TRUTH[1:]], np.r_[1, [0] * 119]])
def test_a_class_with_one_labeled_row(label, truth):
    run = label(table(truth=truth))
    assert right(run, truth)[0]
    assert run.column("flag")[0] == ""
    assert "one labeled row" in run.printed
    assert 0 < run.summary["held_out"]["balanced_accuracy"] < 1


def test_a_rare_class_is_found(label):
    X, digits = load_digits(return_X_y=True)
    eights, others = np.flatnonzero(digits == 8)[:32], np.flatnonzero(digits != 8)[:1600]
    rows = np.r_[eights[:3], others, eights[3:]]
    truth = (digits[rows] == 8).astype(int)
    run = label(table(X[rows], truth, labeled=163), "--probabilities")
    rarest_first = np.argsort([-float(cell) for cell in run.column("probability: c1")[163:]])
    assert truth[163:][rarest_first[:29]].mean() >= 0.6
    assert right(run, truth).mean() > 0.9
    assert "one class dominates" in run.printed


def test_a_useless_model_says_so_and_never_contradicts_itself(label):
    truth = (np.random.default_rng(1).random(120) < 0.3).astype(int)
    run = label(table(truth=truth, labeled=50), "--probabilities", "--quiet")
    assert "warning: The model is no better than always guessing" in run.printed
    assert "No better than guessing" in run.report.partition("<h2>")[0]
    for row in run.rows[50:]:
        own, other = (row[f"probability: {row[name]}"] for name in ("predicted_label", "runner_up"))
        assert float(row["confidence"]) == float(own) >= float(other)
        assert float(own) + float(other) == pytest.approx(1, abs=2e-4)
    assert "no better" not in label(table()).printed


def test_weak_results_on_text_suggest_an_encoder(label, tickets):
    shuffled = [
        row | {"label": "ab"[number % 2] * (number < 40)} for number, row in enumerate(tickets)
    ]
    assert "try --encoder" in label(shuffled).printed


def test_a_class_that_nobody_labeled_is_unfamiliar_and_ranked_early(label):
    truth = np.r_[np.arange(200) % 2, [2] * 40]
    X = np.random.default_rng(0).normal(size=(240, 3)) + 4 * np.eye(3)[truth]
    run = label(table(X, truth, labeled=100))
    flagged = np.array(run.column("flag")) != ""
    assert flagged[200:].mean() > 0.7 > 0.1 > flagged[100:200].mean()
    assert {"1", "2", "3"} & set(run.column("review_priority")[200:])


def test_identical_rows_and_empty_texts(label, tickets):
    texts = ["Please call me about my order."] * 75 + ["", " ", "zzzqqq"]
    rows = tickets + [tickets[0] | {"text": text} for text in texts]
    run = label(rows, "--ignore", "channel")
    assert "3 of 228 texts are empty or have no known word" in run.printed
    assert all("empty text" in flag for flag in run.column("flag")[-3:])
    assert len(set(run.predictions[150:225])) == 1
    copies = [row for row in run.rows[150:225] if row["review_reason"] == "doubt"]
    assert sum(int(row["review_priority"]) < 100 for row in copies) <= 1


def test_copies_of_labeled_rows_do_not_vouch_for_them(label):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(120, 12))
    copies = X[:40] + rng.normal(scale=1e-3, size=(40, 12))
    run = label(table(np.r_[copies, X], np.r_[TRUTH[:40], TRUTH], labeled=80))
    assert "Copies or near-copies among the labeled rows: 40." in run.printed
    assert run.summary["accuracy"] < 0.7


def test_a_column_that_only_labeled_rows_have_is_no_feature(label):
    run = label(table() | {"lead_time": [f"{3.5 + c}" * (row < 24) for row, c in enumerate(TRUTH)]})
    assert run.predictions == label(table()).predictions


def test_a_frames_codes_and_its_minus_one_mean_what_they_do_to_the_estimator():
    truth = np.arange(120) % 3
    frame = pd.DataFrame({"shop": pd.Categorical(truth + 3 * (np.arange(120) % 5))})
    result = label_table(frame.assign(label=np.where(np.arange(120) < 45, truth, -1)), "label")
    assert result.predictions.predicted_label.tolist() == truth.tolist()
    assert result.summary["columns"]["used"] == {"shop": "category"}
    assert label_table(result.predictions).model.classes == ["0", "1", "2"]
