"""What the releases saved: models of every kind, and those models' own predictions."""

import csv
import json
from dataclasses import dataclass

import numpy as np
import pytest

from jointgraph import load
from jointgraph.files import read_json
from jointgraph.labeling.store.model_file import save_model
from jointgraph.stored_keys import pack_fields, stored_as, unpack_fields

MODELS = [
    *(f"2/{name}" for name in ("all-kinds", "names", "no-text", "two-texts", "word-vectors")),
    *("3", "4/all-kinds", "4/links"),
    *(f"5/{name}" for name in ("all-kinds", "encoder", "links", "pictures")),
    *("6/hints", "6/more-kinds", "6/tags", "6/tuned"),
]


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


@pytest.mark.parametrize("name", MODELS)
def test_a_later_model_predicts_as_it_did(command, root, name):
    path = root / f"tests/cli/format_{name}/new-rows.csv"
    options = {
        "word-vectors": ["--vectors", path.parents[1] / "vectors.txt"],
        "links": ["--links", root / "examples/wiki/new-links.csv"],
        "pictures": ["--image-encoder", path.parents[1] / "image-encoder"],
        "more-kinds": ["--image-encoder", root / "tests/cli/format_5/image-encoder"],
        "tuned": ["--encoder", path.parents[1] / "text-encoder"],
    }.get(path.parent.name, [])
    if path.parent.name in ("pictures", "encoder", "more-kinds", "tuned"):
        pytest.importorskip("sentence_transformers")
    run = command("predict", path.parent, path, "--probabilities", *options)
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


@pytest.mark.parametrize("name", [name for name in MODELS if name[0] in "56"])
def test_a_model_is_saved_under_the_released_keys(root, tmp_path, name):
    def keys(path):
        manifest = json.loads(np.load(path)["manifest"].tobytes())
        for unread in "header", "version", "classes":
            manifest["shapes"].pop(f"estimator/{unread}", None)
        return manifest["shapes"] | manifest["fields"] | {"profiles": manifest["profiles"]}

    released = root / f"tests/cli/format_{name}/model.npz"
    save_model(tmp_path / "model.npz", load(released))
    assert keys(tmp_path / "model.npz").items() >= keys(released).items()


def test_a_renamed_field_keeps_its_key():
    @stored_as("k")
    @dataclass
    class Renamed:
        neighbors: int

    assert pack_fields("part", Renamed(5)) == {"part/k": 5}
    assert unpack_fields("part", {"part/k": 5}, Renamed) == Renamed(5)
