"""Several labels a row, through the command and `label_table`."""

import json

import numpy as np
import openpyxl
import pandas as pd
import pytest
from sklearn.metrics import f1_score, precision_recall_fscore_support

import jointgraph

pytestmark = pytest.mark.slow

NAMES = np.array(["access", "billing", "bug", "ui"])
RNG = np.random.default_rng(100)
TRUTH = RNG.random((400, 4)) < 0.3
X = (RNG.normal(size=(400, 10)) + 3 * TRUTH @ np.eye(4, 10)).round(3)


def table(join="#".join, labels=100):
    cells = [join(NAMES[row].tolist()[::-1] or ["(none)"]) for row in TRUTH[:labels]]
    return {f"x{n}": x for n, x in enumerate(X.T)} | {"label": cells + [""] * (400 - labels)}


def matrix(cells):
    return np.array([[name in cell for name in NAMES] for cell in cells])


def test_the_figures_are_those_of_the_unlabeled_rows(label, command, save):
    run = label(table(), "--probabilities", "--find", "bug")
    summary, predicted = run.summary, matrix(run.column("predicted_label"))
    assert "has several labels" in run.printed
    assert np.array_equal(predicted[:100], TRUTH[:100])
    assert {"(none)", "access#billing"} <= {*run.column("predicted_label")[100:]}
    truth, predicted = TRUTH[100:], predicted[100:]
    low, high = summary["micro_f1_interval"]
    assert 0.7 < low < f1_score(truth, predicted, average="micro") < high < 0.99
    assert summary["interval"][0] < (truth == predicted).all(axis=1).mean() < summary["interval"][1]
    scores = np.transpose(precision_recall_fscore_support(truth, predicted)[:2])
    for each, total, pair in zip(summary["classes"], TRUTH.sum(axis=0), scores, strict=True):
        assert each["total_interval"][0] <= total <= each["total_interval"][1]
        assert [each["precision"], each["recall"]] == pytest.approx(pair, abs=0.2)
    assert summary["find"]["found"] == TRUTH[:100, 2].sum()
    asked = [r for r, row in enumerate(run.rows) if row["review_reason"] == "find"]
    asked.sort(key=lambda r: int(run.rows[r]["review_priority"]))
    assert TRUTH[asked[:20], 2].mean() > 0.9
    assert "Micro-F1" in run.report

    new = command("predict", run.out, save(table(labels=0), "new.csv"))
    assert new.column("predicted_label")[100:] == run.column("predicted_label")[100:]
    assert "all tags to be right" in new.printed


def test_lists_come_back_as_lists():
    frame = pd.DataFrame(table(list)).replace({"label": {"": None}})
    result = jointgraph.label_table(frame, "label")
    assert all(isinstance(cell, list) for cell in result.predictions.predicted_label)
    again = jointgraph.label_table(result.predictions)
    assert again.summary["micro_f1"] == result.summary["micro_f1"]


@pytest.mark.parametrize("join", ["#".join, ", ".join, json.dumps])
def test_the_workbook_takes_several_in_a_cell_and_an_old_export_changes_nothing(
    label, command, join, tmp_path
):
    first = label(table(join))
    (old := tmp_path / "old.csv").write_bytes((first.out / "predictions.csv").read_bytes())
    edited = pd.read_csv(old, dtype=str, keep_default_na=False)
    edited.loc[0, "label"] = join(["ui", "bug", "access"])
    edited.to_csv(first.out / "predictions.csv", index=False)
    book = openpyxl.load_workbook(first.out / "next-rows.xlsx")
    place = [cell.value for cell in book.active[1]].index("label")
    typed = {"ui; Bug": [0, 0, 1, 1], "ui,access": [1, 0, 0, 1], "(none)": [0, 0, 0, 0]}
    rows = [int(book.active[line][0].value) - 1 for line in (2, 3, 4)]
    for line, cell in enumerate(typed, 2):
        book.active[line][place].value = cell
    book.save(first.out / "next-rows.xlsx")
    for more in [], ["--labels", old]:
        run = command("label", first.out, *more, out=first.out)
        assert [each["name"] for each in run.summary["classes"]] == [*NAMES]
        assert run.summary["labels"] == 103
        found = matrix(run.column("predicted_label"))
        assert found[[0, *rows]].tolist() == [[1, 0, 1, 1], *typed.values()]
        assert "spelled much like" not in run.printed
        assert "predicted_label were changed" not in run.printed


def test_files_agree_whatever_the_order_of_the_tags(label, command, save):
    first = label(table())
    keys = first.column("row_key")[100:103]
    one = save({"row_key": keys[:1], "label": ["bug#ui"]}, "one.csv")
    cells = {"label": ['["ui"]', "[]"], "answer": ["reject", "accept"]}
    other = save({"row_key": keys[:1], "label": ["ui; bug"]}, "other.csv")
    prodigy = save({"row_key": keys[1:], **cells}, "prodigy.csv")
    files = [part for path in (one, other, prodigy) for part in ("--labels", path)]
    run = command("label", first.out, *files, out=first.out)
    assert run.column("label")[100:103] == ["bug#ui", "", "(none)"]


def test_one_class_a_row_returns_once_a_slip_is_mended():
    frame = pd.DataFrame(table(lambda tags: tags[0], 60)).replace("(none)", "bug")
    frame.loc[0, "label"] = "ui; bug"
    rows = (first := jointgraph.label_table(frame, "label")).predictions
    rows.loc[0, "label"] = "ui"
    assert first.summary["micro_f1"]
    assert not jointgraph.label_table(rows, balanced=True).summary["micro_f1"]


def test_a_named_class_is_never_split():
    names = ["Food", "Drink", "Food, Drink"]
    frame = pd.DataFrame({"text": [f"{name} {n}" for n in range(20) for name in names]})
    result = jointgraph.label_table(
        frame.assign(label=pd.Series(names * 4)), "label", text="text", classes=names
    )
    assert [each["labels"] for each in result.summary["classes"]] == [4, 4, 4]


def test_accepted_rows_have_all_their_tags_right(label):
    run = label(table(labels=200), "--accept", "0.8")
    accepted = np.array(run.column("prediction_accepted")) == "True"
    assert accepted.sum() > 30
    assert (matrix(run.column("predicted_label")) == TRUTH).all(axis=1)[accepted].mean() >= 0.8


@pytest.mark.parametrize("option", [["--balanced"], ["--hint", "x0"]])
def test_what_needs_one_class_is_refused(label, option):
    run = label(table(), *option)
    assert (run.code, run.out.exists()) == (2, False)
    assert f"{option[0]} needs one class a row" in run.printed


def test_combinations_can_stay_classes(label):
    summary = label(table(), "--no-multi-label").summary
    assert len(summary["classes"]) == len({*table()["label"]}) - 1
    assert summary["micro_f1"] is None


@pytest.mark.parametrize("labels", [0, 1, 2, 3, 7, 400])
def test_any_number_of_labels_will_do(label, labels):
    run = label(table(labels=labels), "--multi-label")
    assert np.array_equal(matrix(run.column("predicted_label"))[:labels], TRUTH[:labels])
    assert (run.summary["micro_f1"] is None) == (labels < 400)


def test_names_alone_give_tags():
    words = [" ".join([*NAMES[row], f"note{n % 7}", "please"]) for n, row in enumerate(TRUTH)]
    frame = pd.DataFrame({"text": words, "label": None})
    result = jointgraph.label_table(frame, "label", text="text", classes=NAMES, multi_label=True)
    assert f1_score(TRUTH, matrix(result.predictions.predicted_label), average="micro") > 0.8


def test_links_alone_give_tags():
    ends = np.argwhere(np.triu(RNG.random((400, 400)) < 0.15 * TRUTH @ TRUTH.T + 0.005, 1))
    frame = pd.DataFrame({"id": range(400), "label": table()["label"]})
    links = pd.DataFrame(ends, columns=["source", "target"])
    result = jointgraph.label_table(frame, "label", id="id", links=links)
    predicted = matrix(result.predictions.predicted_label)
    assert f1_score(TRUTH[100:], predicted[100:], average="micro") > 0.85


def test_more_combinations_than_a_byte_holds_are_recorded():
    rng = np.random.default_rng(100)
    tags = rng.random((700, 12)) < 0.5
    cells = [";".join(f"t{n}" for n in np.flatnonzero(row)) for row in tags[:100]]
    frame = pd.DataFrame(rng.normal(size=tags.shape) + 4 * tags).add_prefix("x")
    result = jointgraph.label_table(frame.assign(label=pd.Series(cells)), "label")
    guesses, rows = result._request.record.guesses("label"), result.predictions[100:]
    assert len({*guesses.values()}) > 256
    assert guesses == dict(zip(rows.row_key, rows.predicted_label, strict=True))
