import re
import shutil

import networkx
import numpy as np
import pandas as pd
import pytest
import yaml
from scipy import sparse
from scipy.spatial.distance import pdist

from jointgraph.files import read_arrays, read_json, write_arrays, write_json

pytestmark = pytest.mark.slow

STUDY = """
methods: [knn, joint-1alt, joint]
catalog:
  methods:
    joint-1alt: {classifiers: [ls]}
    joint: {grid: {alpha: [0.01, 1]}}
"""


@pytest.fixture(scope="module")
def finished(new_project):
    project = new_project().configure(STUDY)
    project.output = project.run("--brief")
    return project


@pytest.fixture
def copy(finished, project):
    shutil.copytree(finished.folder, project.folder, dirs_exist_ok=True)
    return project.configure(STUDY)


def test_a_second_run_does_nothing(copy):
    assert copy.pending() == []


def test_a_brief_run_shows_progress_and_the_page(finished):
    outcome, progress = finished.output.split("Open results/tiny/report/index.html\n")
    assert outcome.startswith("On the synthetic data") and "| synthetic |" in outcome
    assert [line.endswith(" of 18 jobs done") for line in progress.splitlines()] == [True] * 10


def test_a_brief_run_that_leaves_the_report_alone_does_not_show_it(copy):
    assert "Open results" in copy.run("--brief")
    assert "Open results" not in copy.run("results/tiny/scores.csv", "--brief")


def test_candidates_hold_every_point_and_the_selected_ones_are_the_scores(finished):
    scores, tried = (pd.read_csv(finished.results / f"{n}.csv") for n in ("scores", "candidates"))
    assert list(tried) == [
        *scores.columns[:-2],
        "round",
        "seconds",
        "peak_mb",
        "selected",
        "roc_auc",
        "binary_f1",
    ]
    chosen = tried[tried.selected].reset_index()[scores.columns]
    pd.testing.assert_frame_equal(
        chosen.drop(columns="params"), scores.drop(columns="params"), check_dtype=False
    )
    screened = tried.query("classifier == 'ls' and round == 1")
    assert screened.method.value_counts().to_dict() == {"knn": 2, "joint-1alt": 4, "joint": 4}
    assert list(tried.groupby(["method", "classifier"], sort=False).val_error.min()) == list(
        scores.val_error
    )
    assert (tried.groupby("method").seconds.sum() > 0).all()


def test_exported_models_are_the_ones_that_were_scored(copy):
    copy.run("export")
    (run,) = copy.results.glob("runs/*/*/*/*")
    X = read_arrays(copy.results / "features/synthetic/raw.npz")["X"]
    for row in pd.read_csv(copy.results / "scores.csv").itertuples():
        folder = run / "export" / f"{row.method}+{row.classifier}"
        graph = networkx.read_graphml(folder / "graph.graphml", node_type=int)
        W = sparse.load_npz(folder / "graph.npz")
        assert abs(networkx.to_scipy_sparse_array(graph) - W).max() == 0
        within = [graph.nodes[i]["label"] == graph.nodes[j]["label"] for i, j in graph.edges]
        assert row.within_class == pytest.approx(np.mean(within), rel=1e-5)
        assert row.mean_degree == pytest.approx(2 * len(within) / len(X))
        assert row.components == networkx.number_connected_components(graph)
    embedding, theta = (np.load(folder / f"{name}.npy") for name in ("embedding", "theta"))
    assert pdist(X @ theta.T) == pytest.approx(pdist(embedding), abs=1e-4)


def test_a_figures_name_is_a_target(copy):
    shutil.rmtree(copy.results / "figures")
    shutil.rmtree(copy.results / "tables")
    assert set(copy.pending_rules("figure1")) == {"figure", "figure1"}


def test_a_redraw_keeps_the_commit_that_computed_the_scores(copy):
    (graded,) = copy.results.glob("runs/**/graded.json")
    write_json(graded, read_json(graded) | {"commits": ["earlier"]})
    copy.run(
        "--forcerun", "table", "--allowed-rules", "table", "figure", "provenance", "page", "study"
    )
    assert read_json(copy.results / "provenance.json")["commit"] == "earlier"


def test_cores_batch_size_and_preloading_do_not_change_the_scores(finished, project):
    project.configure(STUDY).configure("{points_per_job: 1, preload: false}")
    scores = project.scores("--cores", "1")
    assert scores == (finished.results / "scores.csv").read_text()
    header = "dataset,features,split,unlabeled,seed,method,classifier,params,val_error,test_error"
    assert scores.splitlines()[0].startswith(header)


def test_shuffled_test_labels_change_the_grades_and_nothing_else(finished, copy):
    (path,) = copy.results.glob("splits/**/test.npz")
    stored = read_arrays(path)
    tested = stored["test"] != -1
    stored["test"][tested] = np.random.default_rng(0).permutation(stored["test"][tested])
    write_arrays(path, stored)
    shutil.rmtree(copy.results / "runs")

    assert copy.scores("--forcerun", "merge") != (finished.results / "scores.csv").read_text()
    (before,), (after,) = (p.results.glob("runs/**/selected.json") for p in (finished, copy))
    assert after.read_text() == before.read_text()


@pytest.mark.parametrize(
    ("overlay", "mark"),
    [
        ("seeds: [100, 101]", "seed=101"),
        ("catalog: {datasets: {synthetic: {unlabeled: [0.6, 0.8]}}}", "split=unlabeled-0.8"),
        ("datasets: [synthetic, digits]", "dataset=digits"),
    ],
)
def test_a_new_seed_ratio_or_data_set_runs_only_its_own_jobs(copy, overlay, mark):
    jobs = [
        wildcards for _, wildcards in copy.configure(overlay).pending() if "dataset=" in wildcards
    ]
    assert jobs
    assert all(mark in wildcards for wildcards in jobs)


def test_a_new_grid_value_computes_only_the_new_points(copy):
    jobs = copy.configure("catalog: {methods: {knn: {grid: {k: [3, 4, 5]}}}}").pending()
    learning = [w for rule, w in jobs if rule in ("build_graph", "propagate", "alternate", "gcn")]
    assert len(learning) == 2
    assert all("method=knn, batch=k=4+0more" in wildcards for wildcards in learning)


@pytest.mark.parametrize(
    ("module", "rerun", "untouched"),
    [
        ("report/points.py", {"figure"}, {"table", "snapshot", "select", "merge"}),
        ("report/poster.csv", {"table"}, {"select", "merge", "alternate"}),
        ("report/accuracy.py", {"table"}, {"figure", "select", "merge"}),
        (
            "classifiers/gcn.py",
            {"gcn", "merge"},
            {"alternate", "propagate", "build_graph", "shortlist"},
        ),
        ("joint/descent.py", {"alternate"}, {"propagate", "build_graph", "split", "featurize"}),
    ],
)
def test_a_library_edit_reruns_the_jobs_that_use_it(copy, module, rerun, untouched):
    rules = set(copy.edit_library(module).pending_rules())
    assert rerun <= rules
    assert not untouched & rules


WITH_NEW_ROWS = """
import numpy as np
from sklearn.datasets import load_wine
from jointgraph.data.dataset import Dataset

def load():
    X, y = load_wine(return_X_y=True)
    return Dataset(y, list("abc"), X, unseen=np.arange(len(y)) % 9 == 0)
"""


@pytest.mark.parametrize(
    ("overlay", "rule"),
    [
        ("loop: {rows: 150, batch: 10, rounds: 1}", "label_loop"),
        ("{methods: [], classifiers: [auto-unseen]}", "classify"),
    ],
)
def test_an_edit_of_an_expert_reruns_the_jobs_that_fit_the_estimator(project, overlay, rule):
    (project.folder / "mine.py").write_text(WITH_NEW_ROWS)
    project.configure(
        "{datasets: [mine], catalog: {datasets: {mine: {function: 'mine:load', features: [raw]}}}}"
    )
    project.configure(overlay).run()
    assert project.pending() == []
    for module in "methods/experts.py", "joint/feedback.py":
        assert rule in project.edit_library(module).pending_rules()


def test_an_edit_of_code_that_no_job_uses_reruns_nothing(copy):
    assert copy.edit_library("estimator/classifier.py").pending() == []


def test_every_default_table_and_figure_that_fits_is_made(project, root):
    defaults = yaml.safe_load((root / "config.yaml").read_text())
    project.config |= {kind: defaults[kind] for kind in ("tables", "figures")}
    project.configure("""
    datasets: [synthetic, digits]
    unlabeled: [0.75]
    methods: [kalo, joint]
    catalog: {methods: {kalo: {grid: {beta: [0.1]}}, joint: {grid: {k: [16], beta: [0.1]}}}}
    """).run()
    # This has one seed, real data set, split and grid point. The published studies draw these.
    need_more_runs = {"paired", "across-datasets", "ranks", "labeled-share", "sensitivity"}
    for kind, ending in ("tables", "tex"), ("figures", "pdf"):
        made = {path.stem for path in project.results.glob(f"{kind}/*.{ending}")}
        assert made == set(defaults[kind]) - need_more_runs


def test_publish_then_verify(copy):
    assert "nothing to verify against" in copy.run("verify", fails=True)
    copy.run("publish")
    published = copy.folder / "results/published/tiny"
    assert (published / "figures/figure1.pdf").read_bytes().startswith(b"%PDF")
    assert "Verified: 4 test errors" in copy.run("verify")
    scores = pd.read_csv(published / "scores.csv")
    scores.loc[0, "test_error"] = 0.99
    scores.to_csv(published / "scores.csv", index=False)
    assert "method=knn classifier=ls" in copy.run("verify", fails=True)


def test_the_reports_hold_the_tables_figures_and_provenance(copy):
    page = (copy.results / "report/index.html").read_text()
    assert all(
        text in page for text in ("Synthetic data", "data:image/png", "numpy 2.", "trade_off=")
    )
    assert "http" not in re.sub(r'"data:[^"]*"', "", page)
    copy.run("--report", "report.html")
    assert "The synthetic data" in (copy.folder / "report.html").read_text()
