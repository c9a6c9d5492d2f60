"""What version 0.1 saved: a model of each of its blends, and that model's own predictions."""

import csv

import pytest


def stored(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize(
    "name",
    ["predictions.csv", *(f"{blend}/new-rows.csv" for blend in ("graph", "average", "logistic"))],
)
def test_a_model_of_format_1_predicts_as_it_did(command, root, name):
    path = root / "tests/cli/format_1" / name
    for new, old in zip(command("predict", path.parent, path).rows, stored(path), strict=True):
        assert float(new["confidence"]) == pytest.approx(float(old.pop("confidence")), abs=1.5e-4)
        assert new.items() >= old.items()


def test_its_predictions_feed_back(label, root):
    path = root / "tests/cli/format_1/average/predictions.csv"
    run = label(path)
    assert "used:    text (text), channel (category), size (numeric)\n" in run.printed
    assert "options are not known" in run.printed
    assert run.column("text") == [row["text"] for row in stored(path)]
    assert [*run.rows[0]][:8] == [*stored(path)[0]]
