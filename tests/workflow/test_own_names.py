import csv

import pytest

pytestmark = pytest.mark.slow


def test_a_study_of_things_called_none_and_politics(project):
    rows = [f"{i % 2 + i / 100},{'None' if i < 6 else 'ab'[i % 2]}" for i in range(46)]
    (project.folder / "rows.csv").write_text("\n".join(["x,null", *rows]))
    project.configure("""
        datasets: [None, politics]
        unlabeled: [0.5]
        methods: [knn]
        showcase: {dataset: None}
        data_dir: nowhere
        catalog:
          datasets:
            None: &own
              function: jointgraph.data.own:table
              files: {file: rows.csv}
              settings: {label: "null", unlabeled_marker: None, sheet: absent}
              features: [raw]
            politics: *own
    """)
    datasets = "{None: {settings: {sheet: null}}, politics: {settings: {sheet: None}}}"
    scores = project.scores("--config", "data_dir=null", f"catalog={{datasets: {datasets}}}")
    assert {row["dataset"] for row in csv.DictReader(scores.splitlines())} == {"None", "politics"}
    with next(project.results.glob("runs/None/**/predictions.csv")).open() as file:
        assert [row["role"] for row in csv.DictReader(file)].count("unlabeled") == 6
