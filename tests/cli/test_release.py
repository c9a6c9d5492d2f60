"""What the releases saved: models of every kind, and those models' own predictions."""

import csv

import pytest

from jointgraph.files import read_json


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


@pytest.mark.parametrize(
    "name",
    [
        *(f"2/{name}" for name in ("all-kinds", "names", "no-text", "two-texts", "word-vectors")),
        "3",
    ],
)
def test_a_model_of_format_2_or_3_predicts_as_it_did(command, root, name):
    path = root / f"tests/cli/format_{name}/new-rows.csv"
    moved = ["--vectors", path.parents[1] / "vectors.txt"] if "vectors" in name else []
    run = command("predict", path.parent, path, "--probabilities", *moved)
    for new, old in zip(run.rows, stored(path), strict=True):
        for column in [column for column in old if column.startswith(("conf", "probability"))]:
            assert float(new.pop(column)) == pytest.approx(float(old.pop(column)), abs=1.5e-4)
        assert new.items() >= old.items()


def test_a_released_summary_keeps_its_options_and_its_keys(label, root):
    folder = root / "tests/cli/format_2/all-kinds"
    old, new = read_json(folder / "summary.json"), label(folder / "predictions.csv").summary
    assert new["options"].items() >= old["options"].items()
    assert new["columns"] == old["columns"]
    assert [*new][: len(old)] == [*old]
    assert new["held_out"].keys() >= old["held_out"].keys()
