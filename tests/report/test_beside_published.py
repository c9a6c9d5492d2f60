from types import SimpleNamespace

import pandas as pd

from jointgraph.report.published import beside_published

COLUMNS = ["dataset", "features", "split", "method", "classifier", "test_error"]


def table_of(*scores):
    table = beside_published(SimpleNamespace(scores=pd.DataFrame(scores, columns=COLUMNS)))
    return table, [[cell.text + "*" * cell.bold for cell in row] for row in table.rows]


def test_published_accuracies_become_errors_and_a_gap_has_no_mean():
    table, rows = table_of(
        ("cora", "raw", "planetoid", "knn", "ls", 0.3),
        ("cora", "raw", "planetoid", "knn", "ls", 0.4),
        ("wine", "raw", "train-10-val-20", "knn", "ls", 0.01),
    )
    assert table.header == ["Origin", "Model", "cora", "wine", "Mean"]
    assert rows[0] == ["run here", "knn + LS", "35.0", "1.0*", "18.0"]
    assert rows[-2:] == [
        ["quoted", "LGI-LS", "25.0*", "–", "–"],
        ["quoted", "best published", "25.0", "1.8", "13.4"],
    ]
    assert "Jianglin954/LGI-LS" in table.note


def test_a_record_stands_only_beside_its_own_split():
    _, rows = table_of(
        ("hwu64", "ngrams", "5-shot", "none", "logreg", 0.3),
        ("hwu64", "ngrams", "per-class-5", "auto", "own", 0.2),
    )
    assert rows[0] == ["5-shot", "run here", "logreg", "30.0", "30.0"]
    assert ["5-shot", "quoted", "CPFT", "18.0", "18.0"] in rows
    assert [row for row in rows if row[0] != "5-shot"] == [
        ["per-class-5", "run here", "auto", "20.0*", "20.0*"]
    ]
