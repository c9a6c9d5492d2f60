"""--find, --accept, --balanced and the totals, on rows whose classes are known."""

import numpy as np
import pandas as pd
import pytest

import jointgraph
from jointgraph.errors import InputError

pytestmark = pytest.mark.slow


def skewed(seed=100, rows=1200, labels=400):
    """Three overlapping classes, of 80%, 15% and 5%."""
    rng = np.random.default_rng(seed)
    truth = rng.choice(3, rows, p=[0.8, 0.15, 0.05])
    points = rng.normal(size=(rows, 3)) + np.array([[0, 0, 0], [3, 0, 0], [0, 2, 0]])[truth]
    names = np.array(["common", "other", "rare"])[truth]
    frame = pd.DataFrame(points.round(3), columns=[*"xyz"])
    return frame.assign(label=np.where(np.arange(rows) < labels, names, None)), names


@pytest.fixture(scope="module")
def fitted():
    frame, truth = skewed()
    return jointgraph.label_table(frame, "label", accept=0.95, probabilities=True), truth


def test_the_totals_hold_the_true_counts_and_add_up(fitted):
    result, truth = fitted
    for each in result.summary["classes"]:
        low, high = each["total_interval"]
        assert each["labels"] <= low <= np.sum(truth == each["name"]) <= high < 1.6 * each["total"]
    assert sum(each["total"] for each in result.summary["classes"]) == pytest.approx(1200, abs=1)


def test_accepted_rows_are_right_that_often(fitted, tmp_path):
    result, truth = fitted
    result.save(tmp_path)
    new, new_truth = skewed(101, labels=0)
    predicted = jointgraph.load(tmp_path).predict(new)
    for rows, classes in (result.predictions, truth), (predicted, new_truth):
        accepted, right = rows.prediction_accepted.fillna(False), rows.predicted_label == classes
        assert 400 < accepted.sum() < rows.review_priority.count()
        assert right[accepted].mean() >= 0.95 > right[rows.review_priority.notna()].mean()
        assert not rows.flag[accepted].str.len().any()
    assert result.predictions.prediction_accepted[:400].isna().all()
    assert result.predict(new, accept=0.8).prediction_accepted.sum() > accepted.sum()


def test_rows_in_another_unit_are_not_accepted(fitted, caplog):
    new = skewed(101, labels=0)[0].assign(x=lambda rows: rows.x / 100)
    assert not fitted[0].predict(new).prediction_accepted.any()
    assert "No row is accepted" in caplog.text


def test_too_few_labels_accept_nothing_and_say_how_many_would(label):
    frame = skewed(rows=400, labels=30)[0].fillna("")
    run = label(frame.to_dict("list"), "--accept", "0.95")
    assert set(run.column("prediction_accepted")) == {"", "False"}
    assert run.summary["accept"]["rows"] == 0
    assert (
        (run.summary["accept"]["labels_needed"] or 45)
        >= run.summary["accept"]["fewest_labels"]
        == 45
    )
    assert "cannot vouch that any rows are 95% right" in run.printed
    assert "cannot vouch that any rows are 95% right" in run.report
    again = label(run.out / "predictions.csv")
    assert again.summary["columns"] == run.summary["columns"]
    assert [*again.rows[0]] == [*run.rows[0]]


@pytest.mark.parametrize("share", [95, 1, 0.1, float("nan"), "0.9"])
def test_accept_takes_a_share(share):
    with pytest.raises(InputError, match=r"such as 0\.95"):
        jointgraph.label_table(skewed()[0], "label", accept=share)


def test_balanced_lifts_the_small_classes_here_and_in_the_saved_model(fitted, tmp_path):
    def mean_recall(rows, truth):
        return (
            (rows.predicted_label == truth)[rows.label.isna()]
            .groupby(truth[rows.label.isna()])
            .mean()
            .mean()
        )

    (plain, truth), (new, new_truth) = fitted, skewed(101, labels=0)
    result = jointgraph.label_table(skewed()[0], "label", balanced=True, probabilities=True)
    result.save(tmp_path)
    assert mean_recall(result.predictions, truth) > mean_recall(plain.predictions, truth) + 0.05
    predicted = jointgraph.load(tmp_path).predict(new)
    assert mean_recall(predicted, new_truth) > mean_recall(plain.predict(new), new_truth) + 0.05
    rows = result.predictions
    pd.testing.assert_series_equal(
        rows["probability: rare"], plain.predictions["probability: rare"]
    )
    true_accuracy = (rows.predicted_label == truth)[400:].mean()
    assert result.interval[0] < true_accuracy < result.interval[1]
    assert result.accuracy < plain.accuracy - 0.03


def test_find_ranks_by_the_class_and_says_when_it_runs_dry(fitted):
    plain, truth = fitted
    result = jointgraph.label_table(skewed()[0], "label", find="Rare")
    hits = [
        np.sum(truth[(r.predictions.review_priority <= 50).fillna(False)] == "rare")
        for r in (result, plain)
    ]
    assert hits[0] >= 1.5 * hits[1]
    search = result.summary["find"]
    assert search["found"] == np.sum(truth[:400] == "rare")
    assert search["left_interval"][0] <= np.sum(truth[400:] == "rare") <= search["left_interval"][1]

    rows = result.predictions
    rows.loc[rows.index[400:][truth[400:] == "common"][:50], "label"] = "common"
    assert "run dry: the last 50 labels found none" in repr(jointgraph.label_table(rows))


def test_a_class_to_find_must_exist_once_there_are_classes(label, tickets):
    run = label(tickets, "--find", "biling")
    assert run.code == 2
    assert "Did you mean 'billing'?" in run.printed
    run = label([row | {"label": ""} for row in tickets], "--find", "billing")
    assert (run.code, run.summary["options"]["find"]) == (0, "billing")


def test_running_again_with_no_new_label_is_no_reason_to_stop(label, tickets, root):
    few = [row | {"label": row["label"] * (n < 70)} for n, row in enumerate(tickets)]
    rows = label(few).out / "predictions.csv"
    frame = pd.read_csv(rows)
    frame["label"] = [row["label"] for row in tickets]
    frame.to_csv(rows, index=False)
    second = label(rows)
    third = label(second.out / "predictions.csv")
    gains = [run.summary["history"][-1]["gain"] for run in (second, third)]
    assert gains[0] > 0.005
    assert gains[1] == pytest.approx(gains[0])
    assert "Labels for table.csv" in third.report
    assert "more of every 100 predicted rows" in third.report


def test_the_report_says_what_marks_a_class_or_a_group(label):
    rng = np.random.default_rng(0)
    kinds = rng.integers(2, size=120)
    filler = ["please", "help", "today", "thanks", "again", "now"]
    table = {
        "text": [f"{['refund', 'crash'][k]} {' '.join(rng.choice(filler, 4))}" for k in kinds],
        "amount": (rng.normal(size=120) + 3 * kinds).round(2),
        "label": [["money", "bug"][k] * (n < 40) for n, k in enumerate(kinds)],
    }
    report = label(table).report
    marks = report.split("</span>bug<br>")[1].split("</td>")[0]
    assert "“crash”, high amount<" in marks
    assert report.rindex("<h2>") == report.index("<h2>How the model decides")
    assert "“refund”" in label(table | {"label": [""] * 120}).report
