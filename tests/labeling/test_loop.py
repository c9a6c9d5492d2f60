import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import yaml

from jointgraph.report.loop import FIGURES, TABLES, labels_saved, write_exhibits


def test_the_share_of_labels_is_read_off_the_curves():
    curves = {"random": [0.4, 0.3, 0.2], "priority": [0.3, 0.1, 0.15], "uncertainty": [0.4] * 3}
    records = pd.DataFrame(
        {"strategy": name, "round": number, "labels": 10 * number, "error": error}
        for name, errors in curves.items()
        for number, error in enumerate(errors, 1)
    ).assign(dataset="d", features="raw")
    records["new_error"] = np.where(records.strategy == "priority", 0.5, 0.2)
    shares = labels_saved(records).data.iloc[0]
    assert (shares["Labels needed"], shares["For new rows"]) == pytest.approx((15 / 30, 1))


def test_the_published_exhibits_follow_from_the_records(root, tmp_path):
    folder = root / "results/published/labeling"
    tables = [tmp_path / f"{name}.md" for name in TABLES]
    write_exhibits(folder / "loop.csv", tables, figures=[])
    for path in tables:
        assert path.read_text() == (folder / "tables" / path.name).read_text()
    records = pd.read_csv(folder / "loop.csv")
    assert all(draw(records).axes[0].has_data() for draw in FIGURES.values())
    study = yaml.safe_load((root / "studies/labeling.yaml").read_text())
    assert set(records.dataset) >= set(study["datasets"])
    assert (set(records.seed), records["round"].max()) == (
        set(study["seeds"]),
        study["loop"]["rounds"],
    )


def test_the_loop_runs_through_the_workflow(root, tmp_path):
    overlay = "{datasets: [digits], seeds: [100], loop: {rows: 400, batch: 20, rounds: 2}}"
    (tmp_path / "small.yaml").write_text(overlay)
    files = ["--configfile", root / "studies/labeling.yaml", "small.yaml"]
    command = [sys.executable, "-m", "snakemake", "publish", "-c1", "-s", root / "Snakefile"]
    run = subprocess.run([*command, *files], cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    records = pd.read_csv(tmp_path / "results/published/labeling/loop.csv").query("round > 0")
    errors = records.pivot_table("error", "labels", "strategy")
    assert errors.index.tolist() == [20, 40]
    assert errors.uncertainty[20] == errors.random[20] > errors.priority[20]
