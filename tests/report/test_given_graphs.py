import pandas as pd
import pytest

from jointgraph.report import published, published_graphs, robustness
from jointgraph.report.results import Results
from jointgraph.study.csv_files import write_rows

COLUMNS = ["dataset", "split", "perturbation", "level", "seed", "test_error"]
SAME = {"features": "raw", "method": "ours", "classifier": "own", "roc_auc": 0.9, "edge_auroc": ""}


@pytest.fixture
def results(tmp_path):
    def results(*rows):
        write_rows(
            path := tmp_path / "a.csv", [SAME | dict(zip(COLUMNS, r, strict=True)) for r in rows]
        )
        return Results.read(path, path, toys=[], baselines=[], by_roc_auc=["tolokers"])

    return results


def texts(table):
    return [[cell.text + "*" * cell.bold for cell in row] for row in table.rows]


def test_each_data_set_stands_beside_the_best_of_its_split_and_measure(results):
    ours = results(
        ("cora", "planetoid", "none", 0, 0, 0.1),
        ("cora", "planetoid", "add-edges", 0.5, 0, 0.9),
        ("cora", "planetoid-train", "none", 0, 0, 0.9),
        ("cornell", "geom-gcn", "none", 0, 0, 0.2),
        ("cornell", "geom-gcn", "none", 0, 1, 0.4),
        ("tolokers", "platonov", "none", 0, 0, 0.5),
    )
    table = published_graphs.beside_published(ours, ["planetoid", "geom-gcn", "platonov"])
    assert texts(table) == [
        ["cora", "90.0*", "GCNII [2] 85.5"],
        ["cornell", "70.0", "GPRGNN [1] 76.8*"],
        ["tolokers (ROC AUC)", "90.0*", "CSNN [3] 85.5"],
        ["mean of 3", "83.3*", "82.6"],
    ]
    assert "Table 2, which probably has the same splits; [2] chennnM/GCNII" in table.note
    assert table.note.count("probably") == 1
    # Cora has published figures with its citations, and others without them.
    without = published.beside_published(ours).data
    assert "kNN-GCN" in {*without.model} - {*table.data.model}
    assert without.query("dataset == 'cora' and source != ''").error.min() > 20


def test_each_level_of_an_attack_has_its_own_figures_and_mean(results):
    sets, levels = (
        ["prognn-cora", "prognn-citeseer", "polblogs"],
        [("none", 0), ("metattack", 0.25)],
    )
    ours = results(
        *((d, "prognn", *x, 0, x[1] + i / 10) for i, d in enumerate(sets) for x in levels)
    )
    table = published_graphs.beside_published(ours, ["prognn"], ["GCN"], "metattack")
    assert texts(table)[4:] == [
        ["metattack 25%", "prognn-cora", "75.0*", "[1] 47.5", "Pro-GNN [1] 69.7"],
        ["metattack 25%", "prognn-citeseer", "65.0", "[1] 56.9", "Pro-GNN [1] 69.0*"],
        ["metattack 25%", "polblogs", "55.0*", "–", "–"],
        ["metattack 25%", "mean of 2", "70.0*", "52.2", "69.3"],
    ]


def test_a_curve_starts_at_the_unperturbed_runs_and_spreads_over_the_seeds(results):
    errors = {("none", 0): [0.1, 0.1], ("add-edges", 0.5): [0.2, 0.4], ("label-noise", 0.2): [0, 0]}
    ours = results(*(("a", "s", *key, *run) for key in errors for run in enumerate(errors[key])))
    assert ours.scores.test_error.tolist() == [0.1, 0.1]
    assert texts(robustness.by_level(ours))[1] == ["a", "add-edges 50%", "70.0 ± 14.1*"]
    assert robustness.added_edges(ours).rows == []
    edges, labels = robustness.curves(ours).axes
    assert edges.lines[0].get_xydata().ravel() == pytest.approx([0, 90, 50, 70])
    assert labels.lines[0].get_xydata().ravel() == pytest.approx([0, 90, 20, 100])
    bar = edges.collections[0].get_segments()[1]
    assert bar[:, 1] == pytest.approx([55.86, 84.14], abs=0.01)


def test_the_packages_figures_are_the_collected_ones(root, shared_data):
    if not (file := shared_data / "published-graphs.csv").exists():
        pytest.skip(f"there is no {file}")
    ours = pd.read_csv(root / "src/jointgraph/report/published_graphs.csv")
    theirs = pd.read_csv(file)[["method", "metric", "accuracy", "source", "same_split"]]
    assert {*map(tuple, ours.iloc[:, 4:].values)} <= {*map(tuple, theirs.values)}
