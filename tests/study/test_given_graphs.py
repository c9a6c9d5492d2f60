"""Who sees a data set's graph, how its perturbations are planned, and how ROC AUC is used."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.metrics import roc_auc_score

from jointgraph.errors import InputError
from jointgraph.files import pack_graph, read_arrays, write_arrays
from jointgraph.study import grid, roc
from jointgraph.study.csv_files import write_rows
from jointgraph.study.jobs import prepare
from jointgraph.study.jobs.perturbing import perturb
from jointgraph.study.jobs.publishing import KEY, verify
from jointgraph.study.jobs.task import Task
from jointgraph.study.planning.exhibits import Exhibits
from jointgraph.study.planning.layout import Layout
from jointgraph.study.unseen import predict_nodes

pytestmark = pytest.mark.slow

TRUTH = np.arange(60) % 2
Y = np.where(np.arange(60) < 20, TRUTH, -1)
NOISE = np.random.default_rng(0).normal(size=(60, 4))
CLIQUES = sparse.csr_array((TRUTH[:, None] == TRUTH) - np.eye(60))


def test_structure_withholds_the_citations(study, root, tmp_path):
    """The features are noise, and the graph tells every class."""
    write_arrays(tmp_path / "known.npz", {"train": Y})
    write_arrays(tmp_path / "alone.npz", {"X": NOISE})
    write_arrays(tmp_path / "linked.npz", {"X": NOISE} | pack_graph("graph", CLIQUES))

    def made(method, features):
        task = Task(tmp_path / features, tmp_path / "known.npz")
        point = grid.points(method["grid"])[0] | ({"k": 3} if "k" in method["grid"] else {})
        return next(task.candidates(method | {"name": "", "graphs": []}, point))[1]

    plan = study((root / "studies/structure.yaml").read_text())
    assert ("auto", "own") in plan.models
    for name, _ in plan.models:
        if name != "none":
            alone, linked = (
                made(plan.method("cora", name), f) for f in ("alone.npz", "linked.npz")
            )
            assert (alone.graph != linked.graph).nnz == 0
            np.testing.assert_array_equal(alone.scores, linked.scores)
    allowed = made(plan.catalog.checked("methods", "auto-given"), "linked.npz")
    assert np.array_equal(allowed.scores.argmax(axis=1), TRUTH)


def test_unseen_nodes_are_placed_by_their_links_only_if_these_are_passed():
    linked, unlinked = (predict_nodes(NOISE, Y, CLIQUES, 0, links, 2) for links in (True, False))
    assert np.array_equal(linked.scores.argmax(axis=1), TRUTH)
    assert np.mean(unlinked.scores.argmax(axis=1)[20:] == TRUTH[20:]) < 0.75


@pytest.mark.parametrize(
    ("overlay", "message"),
    [
        ("perturbations: {add-edge: [0.5]}", "Did you mean 'add-edges'"),
        ("perturbations: [add-edges]", "must be a mapping of names to levels"),
        ("perturbations: {label-noise: [25]}", "25 must be a fraction from 0 to 1"),
        ("perturbations: {label-noise: [-0.1]}", "must be a fraction"),
        ("perturbations: {drop-edges: [0.5]}", "changes edges, but synthetic has no graph"),
        ("{datasets: [cora], perturbations: {metattack: [0.25]}}", "Its levels are: none"),
        ("{datasets: [polblogs], perturbations: {metattack: [0.1]}}", "are: 0.05, 0.15, 0.25"),
        ("{loop: {rows: 9, batch: 3, rounds: 1}, perturbations: {label-noise: 0.1}}", "`loop`"),
    ],
)
def test_a_wrong_perturbation_is_refused_before_any_job(study, overlay, message):
    with pytest.raises(InputError, match=message):
        study(overlay)


def test_perturbations_add_runs_and_exhibits_and_move_no_others(study):
    base = "{datasets: [cora, digits], seeds: [0], tables: [summary, across-datasets], figures: []}"
    plain = study(base)
    perturbed = study(
        base,
        "perturbations: {add-edges: [1, 0, '0.5'], label-noise: null}",
        "catalog: {datasets: {digits: {perturbations: {}}}}",
    )
    before, after = (set(p.of_all_runs(p.graded)) for p in map(Layout, (plain, perturbed)))
    folder = "results/quick/runs/cora/raw/planetoid"
    assert after == before | {f"{folder}/add-edges={x}/seed=0/graded.json" for x in (0.5, 1.0)}
    assert perturbed.methods == plain.methods  # with Cora's own grids
    assert [*Exhibits(perturbed).shown["tables"]] == ["summary", "across-datasets", "by-level"]
    assert [*Exhibits(perturbed).shown["figures"]] == ["level-curves"]
    assert "Only the unperturbed runs" in Exhibits(perturbed).shown["tables"]["summary"]["caption"]


@pytest.mark.parametrize("result", ["X", "{'x': X}", "{'X': X[1:]}"])
def test_a_users_perturbation_must_return_its_inputs(tmp_path, monkeypatch, result):
    module = f"spoil_{len(result)}"
    (tmp_path / f"{module}.py").write_text(f"def spoil(X):\n    return {result}\n")
    monkeypatch.syspath_prepend(tmp_path)
    write_arrays(file := tmp_path / "a.npz", {"X": NOISE, "train": Y, "validation": Y})
    entry = {"function": f"{module}:spoil", "level": 1, "needs_graph": False}
    with pytest.raises(InputError, match="must return a dict with some of X, y, validation, graph"):
        perturb(entry, 0, file, file, tmp_path / "b.npz")


def test_verify_tells_levels_apart_and_reads_scores_that_have_none(tmp_path):
    cell = dict.fromkeys(KEY, "a") | {"test_error": 0.1}
    levels = [{"perturbation": "none", "level": 0.0}, {"perturbation": "noise", "level": 0.5}]
    write_rows(old := tmp_path / "old.csv", [cell])
    write_rows(ours := tmp_path / "ours.csv", [cell | level for level in levels])
    write_rows(other := tmp_path / "other.csv", [cell | levels[1] | {"test_error": 0.3}])
    assert "Verified: 1 test errors" in verify(ours, old, 0)
    with pytest.raises(InputError, match=r"perturbation=noise level=0\.5: 0\.1000 here, 0\.3000"):
        verify(ours, other, 0)


def test_an_official_split_may_lack_a_class_but_not_the_last(tmp_path):
    codes = {"official/a": [[1, 3, 1]], "official/b": [[1, 1, 3]]}
    write_arrays(tmp_path / "y.npz", {"labels": [0, 1, 2], "classes": [*"xyz"], **codes})
    files = [tmp_path / name for name in ("y.npz", "known.npz", "test.npz")]
    entry = {"function": "jointgraph.data.official_splits:official"}
    prepare.split(entry | {"settings": {"name": "a"}}, 0, *files)
    assert read_arrays(files[1])["train"].tolist() == [0, -1, 2]
    with pytest.raises(InputError, match="no training row of class 'z'"):
        prepare.split(entry | {"settings": {"name": "b"}}, 0, *files)


def test_roc_auc_needs_two_classes(tmp_path):
    entry = {"function": "jointgraph.data.structure:wine", "measure": "roc_auc"}
    with pytest.raises(InputError, match="needs two classes, but this data set has 3"):
        prepare.load_dataset(entry, *(tmp_path / name for name in "abc"))


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(-1, 1)), min_size=1, max_size=30))
def test_roc_auc_equals_scikit_learns(pairs):
    fifths, y = np.array(pairs).T
    ours = roc.class_auc(roc.margins(np.c_[5 - fifths, fifths] / 5), y)
    if {0, 1} <= set(y):
        assert ours == pytest.approx(roc_auc_score(y[y >= 0], fifths[y >= 0]))
    else:
        assert ours is None


def test_a_network_is_told_its_data_sets_measure(study):
    plan = study("{datasets: [cora, minesweeper], methods: [given], classifiers: [gcn-tuned]}")
    told = [plan.classifiers[name, "gcn-tuned"]["settings"]["measure"] for name in plan.datasets]
    assert told == ["accuracy", "roc_auc"]
