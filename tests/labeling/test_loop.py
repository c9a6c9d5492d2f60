import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_blobs

from jointgraph.report.loop import finds, labels_saved
from jointgraph.report.results import Results
from jointgraph.study.simulations import trials

pytestmark = pytest.mark.slow


def test_the_share_of_labels_is_read_off_the_curves():
    curves = {"random": [0.4, 0.3, 0.2], "priority": [0.3, 0.1, 0.15], "uncertainty": [0.4] * 3}
    scores = pd.DataFrame(
        {"method": name, "round": number, "labels": 10 * number, "test_error": error}
        for name, errors in curves.items()
        for number, error in enumerate(errors, 1)
    ).assign(dataset="d", features="raw")
    scores["new_error"] = np.where(scores.method == "priority", 0.5, 0.2)
    shares = labels_saved(Results(scores, pd.DataFrame(), pd.DataFrame(), [], [])).data.iloc[0]
    assert (shares["Labels needed"], shares["For new rows"]) == pytest.approx((15 / 30, 1))


def test_the_gain_in_finds_is_that_of_all_sets_together():
    found = {"a": (1, 1, 10), "b": (1, 9, 10)}
    scores = pd.DataFrame(
        {"dataset": name, "method": strategy, "found": count}
        for name, counts in found.items()
        for strategy, count in zip(("random", "priority", "find"), counts, strict=True)
    ).assign(features="raw", labels=150, share=0.01)
    table = finds(Results(scores, pd.DataFrame(), pd.DataFrame(), [], []), 150).data
    assert list(table["Find / priority"]) == pytest.approx([10, 10 / 9, 2])


def test_a_loop_that_lists_no_exhibits_is_published_and_verified(root, tmp_path):
    def run(*targets):
        command = [sys.executable, "-m", "snakemake", *targets, "-c1", "-s", root / "Snakefile"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    (tmp_path / "config.yaml").write_text(
        "{study: mine, datasets: [digits], seeds: [100], loop: {rows: 400, batch: 20, rounds: 2}}"
    )
    done = run("all", "publish")
    assert done.returncode == 0, done.stderr
    folder = tmp_path / "results/published/mine"
    exhibits = [*folder.glob("tables/*.md"), *folder.glob("figures/*.png")]
    assert {path.name for path in exhibits} == {
        *(
            "first-rows.md",
            "labels-saved.md",
            "accuracy.md",
            "coverage.md",
            "error.png",
            "accuracy.png",
        )
    }
    page = (folder / "report/index.html").read_text()
    assert "samples 400 rows" in page
    assert "validation labels" not in page

    records = pd.read_csv(folder / "loop.csv")
    assert " ".join(records.columns[:12]) == (
        "dataset features seed strategy round labels error new_error reported low high held_out"
    )
    errors = records.query("round > 0").pivot_table("error", "labels", "strategy")
    assert errors.index.tolist() == [20, 40]
    assert errors.uncertainty[20] == errors.random[20] > errors.priority[20]
    assert f"Verified: {len(records)} test errors" in run("verify").stdout

    # An older folder has only loop.csv.
    (folder / "scores.csv").unlink()
    records.loc[1, "error"] += 0.1
    records.to_csv(folder / "loop.csv", index=False)
    assert f"1 of {len(records)} test errors differ" in run("verify").stderr


@pytest.fixture(scope="module")
def blobs():
    return make_blobs(400, centers=5 * np.eye(5, 8), random_state=0)


def test_the_rows_of_a_class_with_no_label_are_flagged(blobs):
    (record,) = trials.missing_classes(*blobs, seed=0, missing=1, per_class=10)
    assert record["error"] == pytest.approx(80 / 360, abs=0.01)
    assert record["mass_auroc"] > 0.99
    assert record["missing_flagged"] > 0.9 > 0.2 > record["others_flagged"]


def test_the_wrong_labels_are_found(blobs):
    (record,) = trials.wrong_labels(*blobs, seed=0, labels=100, wrong=3)
    assert record["found"] == 3 <= record["flags"] <= 4


def test_class_names_label_the_rows(blobs, monkeypatch):
    names = ["a_0", "a_1", "a_2", "a_4", "a_3"]  # the last two describe each other's rows

    def encode(texts):
        return np.eye(8)[[int(text.split()[1]) for text in texts]]

    monkeypatch.setattr(trials, "sentence_embeddings", encode)
    errors = {row["strategy"]: row["error"] for row in trials.class_names(*blobs, names, seed=0)}
    assert errors["nearest name"] == pytest.approx(2 / 5, abs=0.01)
    assert errors["names and labels"] < errors["names"] - 0.05
