"""Data frames."""

import numpy as np
import pandas as pd
import pytest

from jointgraph.errors import InputError
from jointgraph.tables.labels import with_labels
from jointgraph.tables.read import read_table
from jointgraph.tables.stored import table_from_frame

FRAME = pd.DataFrame(
    {
        "text": ["NA", None],
        "kind": pd.Categorical([None, "a"]),
        "code": pd.Categorical([3, None]),
        "count": pd.array([2**60 + 1, None], "Int64"),
        "ok": pd.array([None, True], "boolean"),
        "x": np.array([0.1, np.nan], np.float32),
        "label": [1.0, np.nan],
        "day": pd.to_datetime(["2025-01-31", None]),
        "vector": [np.array([0.5, 2]), None],
        "about": [{"size": 5}, None],
    },
    index=[7, 3],
)
CELLS = {
    "text": ["NA", ""],
    "kind": ["", "a"],
    "code": ["3", ""],
    "count": [str(2**60 + 1), ""],
    "ok": ["", "true"],
    "x": ["0.1", ""],
    "label": ["1", ""],
    "day": ["2025-01-31", ""],
    "vector": ["[0.5, 2.0]", ""],
    "about.size": ["5", ""],
}


def test_a_frame_gives_the_cells_of_its_parquet_file(tmp_path):
    FRAME.to_parquet(tmp_path / "t.parquet", index=False)
    assert table_from_frame(FRAME).columns == read_table(tmp_path / "t.parquet").columns == CELLS


def test_a_table_in_hand_may_have_no_label_yet():
    table = table_from_frame(FRAME)
    data = with_labels(table, table.find("Label"), table.columns[table.find("Label")], (), "1")
    assert (data.label, data.classes, data.y.tolist()) == ("label", [], [-1, -1])


def test_columns_need_names_of_their_own():
    assert [*table_from_frame(pd.DataFrame(np.eye(2))).columns] == ["0", "1"]
    with pytest.raises(InputError, match="two columns named 'x'"):
        table_from_frame(FRAME[["x", "x"]])
