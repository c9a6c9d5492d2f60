"""xlsx and Parquet."""

from datetime import datetime

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest

from jointgraph.errors import InputError, LimitError
from jointgraph.tables.numbers import read_numbers
from jointgraph.tables.read import read_table


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_cells_are_read_as_shown(tmp_path):
    rows = [
        ["Report"],
        [],
        [None, "id", "day", "x", "label"],
        [None, 7, datetime(2025, 1, 31), 1.234, 1.0],
        [None, "008", "=text", 2],
    ]
    book = openpyxl.load_workbook(workbook(tmp_path / "t.xlsx", Data=rows))
    book.active["B4"].number_format = "000"
    book.save(tmp_path / "t.xlsx")
    table = read_table(tmp_path / "t.xlsx", expected=["label"])
    assert table.columns == {
        "id": ["007", "008"],
        "day": ["2025-01-31", "=text"],
        "x": ["1.234", "2"],
        "label": ["1", ""],
    }
    assert table.where(1) == "t.xlsx, row 5"
    assert read_numbers(table, "x").tolist() == [1.234, 2]


def test_the_sheet_is_the_only_one_that_fits_or_the_one_named(tmp_path):
    notes, may, june = [["Read me"]], [["x", "label"], [5, "a"]], [["x", "label"], [6, "a"]]
    one = workbook(tmp_path / "one.xlsx", Notes=notes, May=may)
    two = workbook(tmp_path / "two.xlsx", May=may, June=june)
    assert read_table(one, expected=["label"]).columns["x"] == ["5"]
    assert read_table(two, sheet="june").columns["x"] == ["6"]
    assert read_table(two, sheet="2").columns["x"] == ["6"]
    with pytest.raises(InputError, match=r"May, June\. Choose one with --sheet"):
        read_table(two, expected=["label"])
    with pytest.raises(InputError, match="Did you mean 'June'"):
        read_table(two, sheet="Jnue")


def test_parquet(tmp_path):
    columns = {
        "id": [2**60 + 1, 2],
        "x": pyarrow.array([0.1, None], pyarrow.float32()),
        "ok": [True, False],
        "label": pyarrow.array(["NA", None]).dictionary_encode(),
    }
    pyarrow.parquet.write_table(pyarrow.table(columns), tmp_path / "t.parquet")
    assert read_table(tmp_path / "t.parquet").columns == {
        "id": [str(2**60 + 1), "2"],
        "x": ["0.1", ""],
        "ok": ["true", "false"],
        "label": ["NA", ""],
    }


def test_cut_off_files(tmp_path):
    workbook(tmp_path / "t.xlsx", Data=[["x"], [1]])
    pyarrow.parquet.write_table(pyarrow.table({"x": [1]}), tmp_path / "t.parquet")
    for path in (tmp_path / "t.xlsx", tmp_path / "t.parquet"):
        path.write_bytes(path.read_bytes()[:-50])
        with pytest.raises(InputError, match=f"{path.name} is cut off"):
            read_table(path)


def test_errors_and_formulas_at_the_edge_of_a_sheet(tmp_path):
    path = workbook(tmp_path / "t.xlsx", Data=[["x", "label"], ["#N/A", "a"], ["=) thanks"]])
    assert read_table(path).columns == {"x": ["#N/A", "=) thanks"], "label": ["a", ""]}


@pytest.mark.parametrize(
    ("value", "style", "cell"), [("#N/A", "#,##0.00", "#N/A"), (-5, "000", "-05"), (5, "0.00", "5")]
)
def test_only_a_format_of_zeros_pads_a_cell(tmp_path, value, style, cell):
    book = openpyxl.load_workbook(workbook(tmp_path / "t.xlsx", Data=[["x"], [value]]))
    book.active["A2"].number_format = style
    book.save(tmp_path / "t.xlsx")
    assert read_table(tmp_path / "t.xlsx").columns == {"x": [cell]}


def test_a_stray_cell_far_from_the_table_is_refused_at_once(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "x"
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(LimitError, match="sheet 'Sheet' is past"):
        read_table(tmp_path / "t.xlsx")


@pytest.mark.parametrize("kind", [pyarrow.date32(), pyarrow.timestamp("ms")])
def test_a_parquet_date_out_of_range(tmp_path, kind):
    days = pyarrow.array([2**30 if kind == pyarrow.date32() else 2**52], kind)
    pyarrow.parquet.write_table(pyarrow.table({"due": days}), tmp_path / "t.parquet")
    with pytest.raises(InputError, match=r"t\.parquet: the column 'due' holds a date"):
        read_table(tmp_path / "t.parquet")
