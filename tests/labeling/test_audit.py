"""Audit rows from the queue to the stated figures, on rows whose classes are known."""

import re

import numpy as np
import openpyxl
import pandas as pd
import pytest
from sklearn.datasets import load_digits

from jointgraph import label_table, load
from jointgraph.errors import InputError
from jointgraph.labeling.output import picture

pytestmark = pytest.mark.slow


def blobs(rows=600, labels=0, seed=100, apart=2.0):
    rng = np.random.default_rng(seed)
    truth = rng.integers(3, size=rows)
    frame = pd.DataFrame((rng.normal(size=(rows, 3)) + apart * np.eye(3)[truth]).round(3))
    return frame.add_prefix("x").assign(label=pd.Series(truth[:labels])), truth


def with_labels(result, truth, chosen, **options):
    rows = result.predictions.copy()
    rows["label"] = rows.label.astype(float).where(~chosen.fillna(False), truth)
    return label_table(rows, **options)


def followed(result, truth, count, **options):
    return with_labels(result, truth, result.predictions.review_priority <= count, **options)


def true_accuracy(result, truth):
    rows = result.predictions
    return (rows.predicted_label == truth)[rows.label.isna()].mean()


def holds(result, truth):
    return result.interval[0] <= true_accuracy(result, truth) <= result.interval[1]


@pytest.fixture(scope="module")
def started():
    frame, truth = blobs()
    return followed(label_table(frame, "label"), truth, 24), truth


@pytest.fixture(autouse=True)
def quick_picture(monkeypatch):
    monkeypatch.setattr(picture, "MAX_NODES", 25)


@pytest.mark.parametrize(("audit", "share"), [(None, 0.25), (0.5, 0.5), (1, 1), (0, 0)])
def test_a_share_of_the_queue_is_drawn_at_random(audit, share):
    rows = label_table(blobs(200, 20)[0], "label", audit=audit).predictions
    assert (rows.review_reason == "").tolist() == rows.label.notna().tolist()
    assert (
        rows.review_reason[(rows.review_priority <= 40).fillna(False)] == "audit"
    ).mean() == share
    assert label_table(rows).predictions.review_reason.tolist() == rows.review_reason.tolist()


@pytest.mark.parametrize("share", [25, -0.1, float("nan"), "half"])
def test_audit_takes_a_share(share):
    with pytest.raises(InputError, match="--audit takes a share"):
        label_table(blobs(20)[0], "label", audit=share)


def test_as_many_rows_as_it_asks_for_give_a_figure_and_no_fewer(started):
    result, truth = started
    assert (result.accuracy, result.summary["classes"][0]["total"]) == (None, None)
    needed = int(re.search(r"Label (\d+) more rows of the queue", str(result))[1])
    assert followed(result, truth, needed - 1).accuracy is None
    measured = followed(result, truth, needed)
    assert holds(measured, truth)
    assert measured.summary["sample"] == {
        "audit": 10,
        "skipped": 0,
        "assumed": 0,
        "unknown": 0,
        "rows_needed": 0,
    }
    assert "assumes" not in str(measured)


def test_labels_of_the_table_count_and_the_result_says_that_it_assumes_so():
    frame, truth = blobs(labels=60)
    assert holds(result := label_table(frame, "label"), truth)
    assert "60 labels that it assumes to be a random sample" in str(result)


def test_a_few_rows_to_start_a_search_are_no_sample():
    frame, truth = blobs()
    truth = (truth == 0) & (frame.x0 > 3)
    frame["label"] = pd.Series(1.0, frame.index[truth][:8])
    result = label_table(frame, "label", find="1")
    result = followed(followed(result, truth.astype(int), 40), truth.astype(int), 60)
    low, high = result.summary["find"]["left_interval"]
    assert result.summary["sample"]["assumed"] == 0
    assert low <= truth[result.predictions.label.isna()].sum() <= high


def test_a_table_with_every_label_vouches_for_new_rows():
    result, (new, truth) = label_table(blobs(300, 300)[0], "label", accept=0.9), blobs(seed=101)
    rows = result.predict(new)
    is_right, accepted = rows.predicted_label == truth, rows.prediction_accepted
    assert 200 < accepted.sum() < len(new)
    assert is_right[accepted].mean() > is_right[~accepted].mean() + 0.2
    assert "300 labels that it assumes" in str(result)


@pytest.mark.parametrize("alone", [True, False])
def test_the_audit_rows_alone_give_a_figure_and_the_others_alone_none(started, alone):
    rows = started[0].predictions
    result = with_labels(
        *started, (rows.review_priority <= 60) & (rows.review_reason.eq("audit") == alone)
    )
    assert result.summary["sample"]["audit"] == (6 + 15) * alone
    assert result.summary["sample"]["rows_needed"] == (0 if alone else 4)


def test_a_frame_that_is_sorted_or_loses_its_keys_keeps_its_sample():
    frame, truth = blobs(labels=80)
    result = followed(label_table(frame, "label"), truth, 20)
    for rows in (
        result.predictions.sort_values("predicted_label"),
        result.predictions.drop(columns="row_key"),
    ):
        assert label_table(rows).accuracy == pytest.approx(result.accuracy)


def test_later_labels_do_not_excuse_the_top_of_a_sorted_file():
    X, truth = load_digits(return_X_y=True)
    rows = np.argsort(truth[:900], kind="stable")
    frame, truth = pd.DataFrame(X[rows]).add_prefix("x"), truth[rows]
    result = label_table(frame.assign(label=pd.Series(truth[:250])), "label", accept=0.8)
    result = followed(result, truth, 5)
    assert (result.accuracy, result.summary["accept"]["rows"]) == (None, 0)
    result = followed(result, truth, 120)
    assert result.summary["unfair"]
    assert result.summary["sample"]["assumed"] == 0
    assert holds(result, truth)


def test_audit_rows_that_are_passed_over_widen_the_interval_and_are_asked_for_again(started):
    result, truth = started
    rows = result.predictions
    passed = (rows.review_reason == "audit") & (rows.review_priority % 16 == 4).fillna(False)
    whole, top = followed(result, truth, 80), rows.review_priority <= 80
    part = with_labels(result, truth, top & ~passed)
    assert part.summary["sample"]["skipped"] == 5
    assert np.diff(part.interval) > np.diff(whole.interval) + 0.08
    assert sorted(part.predictions.review_priority[passed & top]) == [1, 2, 3, 4, 5]
    assert followed(part, truth, 5).summary["sample"] == whole.summary["sample"]


@pytest.mark.parametrize("is_right", [True, False])
def test_rows_that_are_picked_for_being_right_or_wrong_bias_nothing(started, is_right):
    result, truth = followed(*started, 100), started[1]
    rows = result.predictions
    picks = ((rows.predicted_label == truth) == is_right) & (rows.index % 4 > 0)
    result = with_labels(result, truth, picks)
    assert result.summary["sample"]["assumed"] == 0
    assert holds(result, truth)


def test_rows_that_are_picked_by_their_confidence_are_no_sample_and_random_ones_are():
    frame, truth = blobs(labels=30)
    rows = (first := label_table(frame, "label")).predictions
    least = rows.confidence[30:].rank().reindex(rows.index)
    for chosen, assumed in (least.between(100, 180), 30), (least.notna() & (rows.index < 110), 110):
        sample = with_labels(first, truth, chosen).summary["sample"]
        assert sample["assumed"] == pytest.approx(assumed, abs=3)


def test_added_rows_get_no_figure_from_earlier_labels_and_leave_the_gains(started):
    result, truth = followed(followed(*started, 40), started[1], 40), started[1]
    new, noise = blobs(500, seed=101)[0], np.random.default_rng(0).integers(3, size=500)
    grown = label_table(result.predictions, add=new)  # they look alike, but nothing predicts them
    assert grown.accuracy is None
    gains = [[each["gain"] for each in r.summary["history"]] for r in (result, grown)]
    assert gains[0] == gains[1] != [None] * len(gains[0])
    truth = np.r_[truth, noise]
    assert holds(followed(grown, truth, 160), truth)


def test_the_workbook_hides_an_audit_rows_prediction_and_counts_after_a_later_round(
    started, tmp_path
):
    result, truth = started
    result.save(out := tmp_path / "out")
    book = openpyxl.load_workbook(out / "next-rows.xlsx")
    header, *lines = book.active.iter_rows()
    for line in lines:
        cells = dict(zip((cell.value for cell in header), line, strict=True))
        is_audit = cells["review_reason"].value == "audit"
        assert (not cells["predicted_label"].value) == bool(cells["review_note"].value) == is_audit
        cells["label"].value = str(truth[int(cells["row"].value) - 1])
    book.save(tmp_path / "filled.xlsx")
    assert (out / "report.html").read_text().count("Its prediction is not shown") >= 2
    label_table(out, seed=1).save(out)
    sample = label_table(out, labels=tmp_path / "filled.xlsx").summary["sample"]
    assert (sample["audit"], sample["skipped"], sample["assumed"]) == (6 + 25, 0, 0)


def test_following_the_queue_leads_to_accepted_rows():
    frame, truth = blobs(1500, apart=2.6)
    result = followed(label_table(frame, "label", accept=0.95), truth, 60)
    assert 30 < result.summary["accept"]["labels_needed"] < 400
    for _ in range(4):
        result = followed(result, truth, 100)
    accepted = result.predictions.prediction_accepted.fillna(False)
    assert (result.predictions.predicted_label == truth)[accepted].mean() >= 0.95
    for each in result.summary["accept"]["classes"]:
        assert (
            each["interval"][0]
            <= np.sum(truth[accepted] == int(each["name"]))
            <= each["interval"][1]
        )


def test_a_model_that_only_names_the_common_class_has_one_verdict(tmp_path):
    rng = np.random.default_rng(100)
    frame = pd.DataFrame({"x": rng.normal(size=900), "label": rng.random(900) < 0.02})
    result = label_table(frame.assign(label=frame.label[:400]), "label", accept=0.9)
    result.save(tmp_path)
    assert result.summary["useless"]
    assert not load(tmp_path).predict(frame).prediction_accepted.any()
    for text in str(result), (tmp_path / "report.html").read_text():
        assert "Do not use its predictions" in text
        assert "can go unchecked" not in text


def test_predict_says_what_to_expect_or_why_it_cannot(started, tmp_path, caplog):
    caplog.set_level("INFO")
    new, truth = blobs(2000, seed=101)
    assert started[0].predict(new).attrs["accuracy"] is None
    assert "holds no measure" in caplog.text
    followed(*started, 160).save(tmp_path)
    low, high = (rows := load(tmp_path).predict(new)).attrs["interval"]
    assert high - 0.3 < low < (rows.predicted_label == truth).mean() < high
    assert load(tmp_path).predict(new.assign(x0=new.x0 * 100)).attrs["interval"] is None
    assert "since they are unlike the fitted rows" in caplog.text


def test_audit_rows_are_held_out_among_very_many_labels(monkeypatch):
    for name, rows in ("MAX_LABELED", 60), ("MIN_ROWS", 200), ("ROWS_PER_CLASS", 1):
        monkeypatch.setattr(f"jointgraph.methods.committee.preparing.{name}", rows)
    frame, truth = blobs(1200, 600)
    result = followed(label_table(frame, "label"), truth, 80)
    assert (result.summary["held_out"]["rows"], result.summary["sample"]["audit"]) == (60, 20)
    assert holds(result, truth)


@pytest.mark.parametrize("noise", [0, 0.3])
def test_the_sample_shows_how_far_the_labels_of_copies_can_be_trusted(noise):
    """Each of 100 points has 12 rows, and a class that only its copies can tell."""
    rng, point, gaps = np.random.default_rng(100), np.arange(1200) % 100, []
    for _ in range(4):
        truth = rng.integers(2, size=100)[point] ^ (rng.random(1200) < noise)
        frame = pd.DataFrame(rng.normal(size=(100, 3))[point]).add_prefix("x")
        result = label_table(
            frame.assign(label=pd.Series(truth).sample(300, random_state=0)), "label"
        )
        assert holds(result, truth)
        gaps.append(result.accuracy - true_accuracy(result, truth))
    assert abs(np.mean(gaps)) < 0.04
