import hashlib
import os

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.metrics import f1_score

pytestmark = pytest.mark.slow


def test_own_features_graph_and_fixed_split(project):
    roles = ["train", "validation", "test", "test"] * 2
    pd.DataFrame({"kind": ["=a"] * 4 + ["NA"] * 4, "split": roles}).to_csv(
        project.folder / "my rows.csv", index=False
    )
    np.save(project.folder / "X.npy", np.random.default_rng(0).normal(size=(8, 3)))
    sparse.save_npz(project.folder / "W.npz", sparse.block_diag([np.ones((4, 4))] * 2))
    project.configure("""
        datasets: [mine]
        methods: [given]
        classifiers: [ls]
        catalog:
          splits:
            fixed: {function: "jointgraph.data.own:fixed_split", files: {file: my rows.csv}}
          datasets:
            mine:
              function: jointgraph.data.own:table
              files: {file: my rows.csv, features: X.npy, graph: W.npz}
              settings: {label: kind, unlabeled_marker: ""}
              features: [raw]
              unlabeled: []
              splits: [fixed]
    """)
    row = project.scores().splitlines()[1]
    assert row.startswith("mine,raw,fixed,0.75,100,given,ls,")
    assert row.endswith(",0.0,0.0,1.0,1.0,3.0,1.0,1.0,2,1.0,1.0")
    (file,) = project.results.glob("runs/**/predictions.csv")
    assert file.read_text().splitlines()[4:6] == ["4,test,'=a,'=a", "5,train,NA,NA"]

    assert project.pending("results/tiny/scores.csv") == []
    np.save(project.folder / "X.npy", np.zeros((8, 3)))
    os.utime(project.folder / "X.npy", (0, 0))  # as `cp -p` leaves an older file
    assert {"load", "propagate", "merge"} <= set(project.pending_rules("results/tiny/scores.csv"))


def test_own_edge_list_and_what_it_lost(project):
    rows = pd.DataFrame({"id": [f"0{n}" for n in range(40)], "kind": [*"a" * 20, *"b" * 20]})
    rows.to_csv(project.folder / "rows.csv", index=False)
    links = [f"0{i} 0{j}" for i in range(40) for j in range(i) if i // 20 == j // 20]
    (project.folder / "links.txt").write_text("\n".join([*links, "07 7"]))
    printed = project.configure("""
        datasets: [mine]
        unlabeled: [0.5]
        methods: [auto-given]
        classifiers: [own]
        catalog:
          datasets:
            mine:
              function: jointgraph.data.own:table
              files: {file: rows.csv, links: links.txt}
              settings: {label: kind, id: id}
              features: [raw]
    """).run("results/tiny/scores.csv")
    assert "Warning: 1 of the 381 links name an unknown id" in printed
    assert pd.read_csv(project.results / "scores.csv").test_error.tolist() == [0]


def test_an_own_classifier_is_split_by_grid_point_and_named_in_the_report(project):
    module = project.folder / "mine.py"
    module.write_text(
        "from jointgraph.classifiers.spreading import label_spreading\n"
        "def spread(graph, y, a):\n"
        "    return label_spreading(graph, y, [a])[0]\n"
    )
    project.configure("""
        methods: [knn]
        classifiers: [ls, mine]
        points_per_job: 2
        protocol: Five <b>shots</b>.
        tables: [results]
        figures: []
        catalog:
          methods: {knn: {grid: {k: [3, 10]}, classifiers: [ls, mine]}}
          classifiers:
            ls: {grid: {trade_off: [0.1, 0.5, 0.9]}}
            mine: {function: "mine:spread", grid: {a: [0.1, 0.5]}, label: My own}
    """).run()
    project.configure("catalog: {classifiers: {mine: {grid: {a: [0.1, 0.5, 0.9]}}}}")
    assert project.pending_rules()["classify"] == 1
    project.run()
    tried = pd.read_csv(project.results / "candidates.csv")
    mine, ls = (tried[tried.classifier == name] for name in ("mine", "ls"))
    assert (len(mine), len(ls)) == (6, 2)  # `ls` screens, and shows only its best for each graph
    best = mine.groupby(mine.params.str.extract(r'"k": (\d+)')[0]).val_error.min()
    assert sorted(best) == sorted(ls.val_error)
    assert mine.test_error[mine.selected].item() == ls.test_error[ls.selected].item()
    page = (project.results / "report/index.html").read_text()
    checksum = hashlib.sha256(module.read_bytes()).hexdigest()
    assert all(text in page for text in ("Five &lt;b&gt;shots", "knn, My own", checksum))


def test_own_table_with_several_labels_a_row(project):
    rng = np.random.default_rng(0)
    tags = rng.random((120, 3)) < 0.4
    cells = [";".join(np.array(["=a", "b", "c"])[row]) or "(none)" for row in tags]
    rows = pd.DataFrame((rng.normal(size=tags.shape) + 5 * tags).round(2)).add_prefix("x")
    rows.assign(kind=cells).to_csv(project.folder / "rows.csv", index=False)
    project.configure("""
        datasets: [mine]
        methods: [knn, joint, auto, logreg-tags]
        classifiers: [ls, logreg]
        tables: [results, metrics]
        figures: [figure3, figure4]
        showcase: {dataset: mine}
        catalog:
          datasets:
            mine:
              function: jointgraph.data.own:table
              files: {file: rows.csv}
              settings: {label: kind}
              features: [raw]
              unlabeled: [0.6]
    """)
    project.run()
    scores = pd.read_csv(project.results / "scores.csv").set_index("method")
    (file,) = project.results.glob("runs/**/predictions.csv")
    test = pd.read_csv(file).query("role == 'test'")
    assert len(scores) == 5
    for method, classifier in scores.classifier.items():
        predicted = [
            [name in cell for name in ("=a", "b", "c")] for cell in test[f"{method}+{classifier}"]
        ]
        expected = f1_score(tags[test.row - 1], predicted, average="micro")
        assert scores.micro_f1[method] == pytest.approx(expected, abs=1e-5)
        assert expected > 0.8
    assert "accuracy is the micro-F1" in (project.results / "tables/results.md").read_text()
    assert (project.results / "figures/figure4.png").exists()
    assert "f1_gain" in pd.read_csv(project.results / "significance.csv")
