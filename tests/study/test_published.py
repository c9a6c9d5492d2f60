"""The published results are those of today's studies, and bear out what the docs claim."""

import re
from pathlib import Path

import pytest

from jointgraph.report.formats import write_table
from jointgraph.report.labels import labeled_table
from jointgraph.report.results import MODEL, Results, read_frame
from jointgraph.report.style import styled
from jointgraph.study.bundle import ROOT
from jointgraph.study.entries import call
from jointgraph.study.planning.config_files import read_config
from jointgraph.study.planning.exhibits import Exhibits
from jointgraph.study.planning.layout import Layout

pytestmark = pytest.mark.slow

PUBLISHED = ROOT / "results/published"
OVERLAYS = {
    name: [path]
    for path in sorted(ROOT.glob("studies/**/*.yaml"))
    if (name := read_config(path).get("study"))
} | {"quick": []}


@pytest.mark.parametrize("name", OVERLAYS)
def test_a_published_study_is_whole_and_its_exhibits_follow_from_its_scores(
    study, name, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    Path("tables/cifar10-600").mkdir(parents=True)  # planning only asks that it is there
    plan, folder = study(*(path.read_text() for path in OVERLAYS[name])), PUBLISHED / name
    results = Results.read(
        *(folder / Path(file).name for file in Layout(plan).results),
        **plan.roles(),
    )
    scores = results.perturbed if plan.perturbations else results.scores
    rows = scores[[*plan.columns(plan.runs[0]), *MODEL]].itertuples(index=False)
    if plan.loop:  # an overlay may have added data sets
        assert {(r.dataset, r.seed) for r in rows} >= {(r.dataset, r.seed) for r in plan.runs}
    else:
        assert sorted(rows) == sorted(
            (*plan.columns(run).values(), *model)
            for run in plan.runs
            for model in plan.models_of(run.dataset)
        )

    for table, entry in Exhibits(plan).shown["tables"].items():
        path = tmp_path / f"{table}.md"
        shown = labeled_table(call(entry, {"results": results}), results.labels)
        write_table(path, shown, entry["title"], entry["caption"])
        assert path.read_text() == (folder / "tables" / path.name).read_text()
    for entry in Exhibits(plan).shown["figures"].values():
        if "snapshots" not in entry:
            with styled():
                assert call(entry, {"results": results}).axes[0].has_data()


def test_joint_beats_the_baseline_graphs_under_label_spreading():
    scores = read_frame(PUBLISHED / "paper/scores.csv").query("classifier == 'ls'")
    errors = scores.pivot_table("test_error", ["dataset", "split"], "method")
    errors["baseline"] = errors[["radial", "knn", "kalo"]].min(axis=1)
    real, toy = errors.drop("synthetic"), errors.loc["synthetic"].iloc[0]
    assert real.joint.mean() <= 0.170
    assert (real.joint < real.baseline).sum() >= 14
    assert toy.joint <= 0.04 < toy.baseline / 2


def test_no_caption_on_a_page_repeats_its_heading():
    pages = "".join(page.read_text("utf-8") for page in PUBLISHED.glob("*/report/index.html"))
    pairs = re.findall(r'<h3>(.*)</h3>\s*<p class="caption">(.*)', pages)
    assert any(title.endswith("?") for title, _ in pairs)
    assert [title for title, caption in pairs if caption.startswith(title)] == []
