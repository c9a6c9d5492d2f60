import numpy as np
import pandas as pd
import pytest

from jointgraph.data.own import fixed_split, table
from jointgraph.errors import InputError


def test_a_file_of_labels_alone_keeps_its_unlabeled_rows(tmp_path):
    pd.DataFrame({"label": ["a", None, "b", None]}).to_csv(tmp_path / "y.csv", index=False)
    np.save(tmp_path / "X.npy", np.eye(4))
    data = table(tmp_path / "y.csv", "label", features=tmp_path / "X.npy")
    assert data.labels.tolist() == [0, -1, 1, -1]


def test_skipped_rows_are_named_as_the_cause_of_a_mismatch(tmp_path):
    (tmp_path / "s.csv").write_text("label,1\na,train\n,\nb,test\n")
    assert fixed_split(np.zeros(2), tmp_path / "s.csv", column=1).test.tolist() == [1]
    with pytest.raises(InputError, match=r"has 2 rows, but the data set has 3.*add an id column"):
        fixed_split(np.zeros(3), tmp_path / "s.csv", column=1)


def test_the_label_is_never_the_text(tmp_path):
    (tmp_path / "t.csv").write_text("text,label\nup,a\ndown,b\n")
    with pytest.raises(InputError, match="is the label"):
        table(tmp_path / "t.csv", "label", text="Label")


def test_an_edge_list_is_the_graph_and_its_ids_are_no_feature(tmp_path):
    (tmp_path / "t.csv").write_text("2024,label\n30,a\n10,b\n20,\n")
    (links := tmp_path / "e.txt").write_text("10 30 2\n30 10 5\n20 10 1\n20 10 1\n20 20 9\n")
    data = table(tmp_path / "t.csv", "label", links=links, id=2024)
    assert data.graph.toarray().tolist() == [[0, 5, 0], [5, 0, 2], [0, 2, 0]]
    assert data.inputs.shape == (3, 0)
    with pytest.raises(InputError, match="needs the setting `id`"):
        table(tmp_path / "t.csv", "label", links=links)
    with pytest.raises(InputError, match="either as `graph` or as `links`"):
        table(tmp_path / "t.csv", "label", links=links, id=2024, graph=links)
