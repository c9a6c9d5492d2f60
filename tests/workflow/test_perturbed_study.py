"""One study with every perturbation, whose methods show what they were given."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.metrics import roc_auc_score

pytestmark = pytest.mark.slow

MODULE = """
import numpy as np

from jointgraph.methods.candidate import Candidate


def spy(X, y, validation, graph, column):
    lead = X[:, column] / 100
    beliefs = graph.multiply(1 / (1 + abs(X[:, :1] - X[:, 0])))
    scores = np.c_[0.5 - lead, 0.5 + lead]
    return Candidate(graph, np.c_[X, y, validation], scores, edge_scores=beliefs.tocsr())
"""
CONFIG = """
datasets: [mine]
features: [raw]
unlabeled: [0.5]
seeds: [0, 1]
perturbations: {add-edges: [0.5], label-noise: [0.2], feature-noise: [0.5], metattack: [0.25]}
methods: [given, spy]
classifiers: [ls]
tables: [summary, added-edges, by-level]
figures: []
catalog:
  datasets:
    mine:
      function: jointgraph.data.own:table
      files: {file: rows.csv, features: X.npy, graph: true.npz}
      settings: {label: label}
      attacks: {metattack: {0.25: attacked.npz}}
      measure: roc_auc
  methods:
    spy: {function: "spying:spy", grid: {column: [0, 1]}, screen: own, classifiers: [own]}
"""
TRUTH = np.arange(80) // 40
# The first column has the fewer errors, and the second ranks the classes without any.
X = np.c_[2 * TRUTH - 1 + np.random.default_rng(0).normal(size=80), 1 + np.arange(80) / 80]
GRAPH = nx.to_scipy_sparse_array(nx.planted_partition_graph(2, 40, 0.2, 0, seed=0), dtype=float)
ATTACKED = GRAPH + sparse.eye_array(80, k=40) + sparse.eye_array(80, k=-40)
RUNS = "runs/mine/raw/unlabeled-0.5"
FOLDERS = ["add-edges=0.5", "label-noise=0.2", "feature-noise=0.5", "metattack=0.25"]


@pytest.fixture(scope="module")
def results(new_project):
    project = new_project().configure(CONFIG)
    (project.folder / "spying.py").write_text(MODULE)
    pd.DataFrame({"label": np.array(["a", "b"])[TRUTH]}).to_csv(project.folder / "rows.csv")
    np.save(project.folder / "X.npy", X)
    sparse.save_npz(project.folder / "true.npz", GRAPH)
    sparse.save_npz(project.folder / "attacked.npz", ATTACKED)
    project.run("all", "export")
    return project.results


def seen(results, folder, seed=0, model="spy+own"):
    export = results / RUNS / folder / f"seed={seed}/export" / model
    columns = np.load(export / "embedding.npy")
    labels = columns[:, 2:].max(axis=1, initial=-1)
    return sparse.load_npz(export / "graph.npz").toarray(), columns[:, :2], labels


def scores(results, **wanted):
    frame = pd.read_csv(results / "scores.csv")
    return frame[(frame[[*wanted]] == pd.Series(wanted)).all(axis=1)]


@pytest.mark.parametrize(
    ("folder", "changed", "is_drawn"), [*zip(FOLDERS, [0, 2, 1, 0], [1, 1, 1, 0], strict=True)]
)
def test_a_perturbation_changes_one_input_anew_for_each_seed(results, folder, changed, is_drawn):
    changes = []
    for seed in (0, 1):
        true, perturbed = seen(results, "", seed), seen(results, folder, seed)
        differences = [a != b for a, b in zip(true, perturbed, strict=True)]
        assert [part.any() for part in differences] == [i == changed for i in range(3)]
        changes.append(differences[changed])
        # `given` stores its graph for all runs, which must not reach a perturbed one.
        assert np.array_equal(seen(results, folder, seed, "given+ls")[0], perturbed[0])
    assert np.array_equal(*changes) != is_drawn


def test_noisy_labels_grade_nothing(results):
    assert np.sum(seen(results, "label-noise=0.2")[2] == 1 - TRUTH) == 8 + 4
    run = results / RUNS / "label-noise=0.2/seed=0"
    assert pd.read_csv(run / "predictions.csv").label.tolist() == [*"a" * 40, *"b" * 40]
    nodes = nx.read_graphml(run / "export/spy+own/graph.graphml").nodes(data="label")
    assert [label for _, label in nodes] == [*"a" * 40, *"b" * 40]
    assert set(scores(results, perturbation="label-noise").within_class) == {1}


def test_roc_auc_selects_and_grades(results):
    tried = pd.read_csv(results / "candidates.csv").query("method == 'spy' and level == 0")
    first, second = tried[tried.seed == 0].itertuples()
    assert first.val_error < second.val_error and second.selected
    test = pd.read_csv(results / RUNS / "seed=0/predictions.csv").role == "test"
    assert first.roc_auc == pytest.approx(roc_auc_score(TRUTH[test], X[test, 0]), abs=1e-5)
    assert "| mine (ROC AUC) | none |" in (results / "tables/by-level.md").read_text()


@pytest.mark.parametrize("folder", ["add-edges=0.5", "metattack=0.25"])
def test_added_edges_are_graded_by_their_scores(results, folder):
    i, j = np.triu(seen(results, folder)[0]).nonzero()
    expected = roc_auc_score(GRAPH[i, j] == 0, abs(X[i, 0] - X[j, 0]))
    rows = scores(results, perturbation=folder.partition("=")[0], seed=0).set_index("method")
    assert rows.edge_auroc["spy"] == pytest.approx(expected, abs=1e-4)
    assert np.isnan(rows.edge_auroc["given"])


def test_levels_are_no_further_cells(results):
    every, clean = scores(results, method="spy"), scores(results, method="spy", level=0)
    assert [*every.columns[-5:-1]] == ["roc_auc", "perturbation", "level", "edge_auroc"]
    summary = pd.read_csv(results / "tables/summary.csv").set_index("method").loc["spy"]
    assert abs(every.test_error.mean() - clean.test_error.mean()) > 0.001
    assert (summary.cells, summary.test_error) == (1, pytest.approx(clean.test_error.mean()))
    page = (results / "report/index.html").read_text()
    assert "add-edges 0.5, seed 1" in page and "against the level of perturbation" in page
