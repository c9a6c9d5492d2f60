"""What the releases wrote, and what was published, against today's code."""

import shutil
from pathlib import Path

import pandas as pd
import pytest
import yaml

from jointgraph.report.results import MODEL, RIVAL, RUN, Results

pytestmark = pytest.mark.slow

RELEASE = Path(__file__).with_name("release")
"""The first release's default config, a study, and the results that each release made of it."""
TABLES = ("scores", "significance", "rounds")


@pytest.mark.parametrize("version", [1, 2])
def test_a_released_project_opens_verifies_and_runs_on(project, version):
    shutil.unpack_archive(RELEASE / f"format-{version}.tar.gz", project.folder, filter="data")
    project.config = yaml.safe_load((RELEASE / "config.yaml").read_text())
    folder = project.folder / "results/released"
    published = shutil.copytree(folder, project.folder / "results/published/released")
    old = Results.read(*(folder / f"{name}.csv" for name in TABLES), toys=[], baselines=["near"])
    assert len(old.scores) == 5

    config = ["--configfile", str(RELEASE / "study.yaml")]
    assert project.pending(*config) == []
    shutil.rmtree(folder / "tables")
    output = project.run("table2a", "verify", *config)
    assert "Verified: 5 test errors are within 0.01 of the published ones (largest" in output
    assert (folder / "candidates.csv").exists()
    for name in TABLES:
        before, after = (pd.read_csv(place / f"{name}.csv") for place in (published, folder))
        if name == "significance":  # the release tested fewer pairs
            after = before[RUN + MODEL + RIVAL].merge(after)[after.columns]
        pd.testing.assert_frame_equal(after.iloc[:, : before.shape[1]], before, rtol=1e-4)


def test_a_slice_of_the_paper_study_follows_from_the_raw_data(project, root, shared_data):
    """One run, with knn's whole grid and the point of joint's grid that was selected."""
    run = "dataset == 'rel' and split == 'unlabeled-0.9' and seed == 0"
    published = pd.read_csv(root / "results/published/paper/scores.csv").query(run)
    published = published.set_index(["method", "classifier"])
    point = yaml.safe_load(published.params["joint", "ls"])
    project.config = yaml.safe_load((root / "studies/paper.yaml").read_text())
    project.config |= {"study": "tiny", "data_dir": str(shared_data)}
    project.configure(f"""
        datasets: [rel]
        unlabeled: [0.9]
        seeds: [0]
        methods: [knn, joint]
        classifiers: [ls, gcn, logreg]
        catalog:
          methods:
            joint:
              classifiers: [ls]
              grid: {{k: [{point["k"]}], beta: [{point["beta"]}], alpha: [{point.get("alpha", 1)}]}}
    """).scores()
    ours = pd.read_csv(project.results / "scores.csv").set_index(["method", "classifier"])
    assert len(ours) == 4
    errors = ["val_error", "test_error"]
    # Two of about 800 points, for another processor's rounding.
    expected = published.loc[ours.index, errors].to_numpy()
    assert ours[errors].to_numpy() == pytest.approx(expected, abs=0.003)
