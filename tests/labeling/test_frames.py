"""`label_table` and `load`, as a program uses them."""

import numpy as np
import pandas as pd
import pytest

from jointgraph import label_table, load
from jointgraph.cli.main import main
from jointgraph.errors import InputError
from jointgraph.labeling.output import picture

TRUTH = np.arange(90) % 2


@pytest.fixture(autouse=True)
def small_picture(monkeypatch):
    monkeypatch.setattr(picture, "MAX_NODES", 25)


@pytest.fixture(scope="module")
def frame():
    rng = np.random.default_rng(0)
    words = np.array([["late", "parcel", "courier"], ["wrong", "invoice", "refund"]])
    columns = {
        "note": [f"about my {' '.join(rng.choice(words[c], 3))}" for c in TRUTH],
        "channel": pd.Categorical(rng.choice(["chat", "mail", None], 90)),
        7: np.where(rng.random(90) < 0.1, np.nan, TRUTH + rng.normal(size=90).round(2)),
        "team": TRUTH,
        "class": np.where(np.arange(90) < 20, TRUTH, np.nan),
    }
    return pd.DataFrame(columns, index=[f"r{row // 2}" for row in range(90)])


@pytest.fixture(scope="module")
def result(frame):
    return label_table(frame, label="class", ignore="team")


def test_a_frame_keeps_its_index_and_types(frame, result):
    pd.testing.assert_frame_equal(result.predictions.iloc[:, :5], frame, check_column_type=False)
    assert (result.predictions.predicted_label == TRUTH).mean() > 0.95
    assert result.interval[0] < result.accuracy <= result.interval[1]
    assert sorted(result.predictions.review_priority.dropna()) == list(range(1, 71))


def test_a_saved_result_is_the_commands(frame, result, tmp_path):
    result.save(tmp_path / "python")
    frame.to_csv(file := tmp_path / "t.csv", index=False)
    options = ["--label", "class", "--ignore", "team", "--out", str(tmp_path / "command")]
    assert main(["label", str(file), *options]) == 0
    expected = result.predict(frame, probabilities=True)
    pd.testing.assert_frame_equal(
        load(tmp_path / "python").predict(frame, probabilities=True), expected
    )
    again = load(tmp_path / "command").predict(file)
    assert again.confidence.tolist() == pytest.approx(expected.confidence.tolist())


def test_predictions_are_fed_back_with_their_options(result):
    edited = result.predictions.copy()
    edited["class"] = np.where(edited.review_priority.fillna(0) <= 10, TRUTH, np.nan)
    again = label_table(edited, label="class")
    assert again.summary["columns"]["ignored"] == {"team": "as asked"}
    assert [each["labels"] for each in again.summary["history"]] == [20, 30]
    assert again.predictions.columns.equals(edited.columns)


def test_what_is_no_table_is_refused():
    with pytest.raises(InputError, match="not ndarray"):
        label_table(np.eye(3), label="y")


def test_a_flipped_bit_in_the_zip_directory_is_harmless_or_named(frame, result, tmp_path):
    result.save(tmp_path)
    path, expected = tmp_path / "model.npz", result.predict(frame[:3])
    whole = path.read_bytes()
    second_entry = whole.index(b"PK\x01\x02", whole.index(b"PK\x01\x02") + 1)
    refused = 0
    for place in [*range(second_entry, second_entry + 52), *range(len(whole) - 22, len(whole))]:
        damaged = bytearray(whole)
        damaged[place] ^= 1 << place % 8
        path.write_bytes(damaged)
        try:
            pd.testing.assert_frame_equal(load(tmp_path).predict(frame[:3]), expected)
        except InputError as error:
            assert f"{path} is cut off, damaged or not a jointgraph model (" in str(error)
            refused += 1
    assert refused > 20
