"""From no labels to many, one round after another."""

import json
from contextlib import closing

import pytest

from jointgraph.labeling.estimates.stopping import no_gain_since
from jointgraph.project.record import Record

pytestmark = pytest.mark.slow


@pytest.fixture
def filled(save):
    """Save a run's predictions in its folder, with more labels taken from `truth`."""

    def filled(run, truth):
        rows = [
            row | {"label": row["label"] or name} for row, name in zip(run.rows, truth, strict=True)
        ]
        return save(rows, run.out / "predictions.csv")

    return filled


@pytest.mark.parametrize("kept", [None, "bug"])
def test_a_table_without_two_classes_is_ranked_and_grouped(label, command, save, tickets, kept):
    rows = [row | {"label": kept if row["label"] == kept else ""} for row in tickets]
    run = label(rows)
    ranks = [row["review_priority"] for row in run.rows if not row["label"]]
    assert sorted(map(int, ranks)) == list(range(1, len(ranks) + 1))
    assert run.column("predicted_label") == run.column("label")
    assert set(run.column("confidence")) == {""}
    assert run.summary["accuracy"] is None
    assert "Groups in the data" in run.report
    assert "cannot predict" in command("predict", run.out, save(rows)).printed


def test_options_and_history_are_remembered(label, filled, tickets):
    truth = [row["label"] for row in tickets]
    rows = [
        row | {"team": row["label"][:3], "label": row["label"] * (number < 100)}
        for number, row in enumerate(tickets)
    ]
    first = label(rows, "--ignore", "team", "--ignore", "channel", "--probabilities", "--seed", 3)
    second = label(filled(first, truth))
    assert second.summary["columns"] == first.summary["columns"]
    assert second.summary["options"] == first.summary["options"]
    assert [*second.rows[0]] == [*first.rows[0]]
    assert second.summary["history"][0] == first.summary["history"][0]
    assert "Accuracy against labels spent" in second.report

    third = label(second.out / "predictions.csv", "--category", "Channel", "--no-probabilities")
    assert third.summary["columns"]["used"] == {"channel": "category", "text": "text"}
    assert [*third.rows[0]][-2:] == ["row_key", "review_reason"]
    assert [each["labels"] for each in third.summary["history"]] == [
        first.summary["labels"],
        second.summary["labels"],
    ]

    assert label(third.out / "predictions.csv", "--forget").summary["options"]["ignore"] == []
    whole = third.summary
    (third.out / "summary.json").write_text(json.dumps(whole)[:200])
    assert label(third.out).summary["options"] == whole["options"]


@pytest.mark.parametrize(
    ("gains", "since"),
    [
        ({50: None, 100: 0.03, 150: 0.004}, 100),
        ({50: None, 100: 0.001, 150: 0.02}, None),
        ({100: None, 105: 0.0}, None),
        ({100: None, 110: 0.001, 120: 0.001}, 100),
        ({100: None, 110: 0.004, 120: 0.004}, None),
        ({0: None, 50: None}, None),
    ],
)
def test_when_labels_have_stopped_helping(gains, since):
    rounds = [{"labels": labels, "gain": gains[labels], "accuracy": 0.8} for labels in gains]
    assert no_gain_since(rounds) == since
    rounds[-1]["accuracy"] = 0.82
    assert no_gain_since(rounds) is None


def test_the_gain_counts_the_predictions_that_were_put_right(label, save):
    names = ["a", "b"] * 50
    sizes = [10 * (row % 2) + 37 * row % 100 / 100 for row in range(100)]
    first = label({"size": sizes, "label": names[:20] + [""] * 80})
    rows = [row | {"label": names[at] * (at < 40)} for at, row in enumerate(first.rows)]
    second = label(save(rows, first.out / "predictions.csv"))
    assert "stopped helping" in second.printed
    assert "stopped helping" in second.report
    with closing(Record(first.out / "project.sqlite")) as record:
        guesses = record.guesses("label") | dict.fromkeys(first.column("row_key")[50:], "a")
        queue, history = record.queues("label")[-1], first.summary["history"]
        record.add_round(
            first.summary["options"], 20, queue, [*map(guesses.get, queue.keys)], history
        )
    added = save({"size": [0.5, 10.5] * 2}, "new.csv")  # which no earlier round got wrong
    third = label(first.out, "--add", added)
    assert third.summary["history"][-1]["gain"] == pytest.approx(25 / 60, abs=0.01)


NAMES = {
    "billing": "invoice, charge, payment, refund, fee, receipt",
    "delivery": "parcel, package, shipment, courier, box",
    "account": "password, login, profile, username, sign in",
    "bug": "app, page, button, dashboard, crashes, error, freezes",
}


def test_class_names_label_every_row_and_combine_with_labels(
    label, command, save, tickets, tmp_path
):
    (file := tmp_path / "classes.txt").write_text("".join(f"{n}: {d}\n" for n, d in NAMES.items()))
    bare = [row | {"label": ""} for row in tickets]
    run = label(bare, "--classes", file, "--ignore", "channel")
    pairs = zip(run.column("predicted_label"), tickets, strict=True)
    right = [guess == row["label"] for guess, row in pairs if row["label"]]
    assert sum(right) > 0.7 * len(right)
    assert run.summary["accuracy"] is None
    assert "accuracy is unknown" in run.printed
    assert command("predict", run.out, save(bare)).predictions == run.predictions

    some = [row | {"label": row["label"].replace("bug", "").upper()} for row in tickets]
    run = label(some, "--classes", file)
    assert set(run.column("predicted_label")) == set(NAMES)
    assert run.summary["accuracy"] > 0.5
    assert "class names" in [each["name"] for each in run.summary["held_out"]["experts"]]
