"""A file that is read in parts gives what it gives whole."""

import csv
import gzip
import io
import json

import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from jointgraph.errors import InputError
from jointgraph.tables import parts
from jointgraph.tables.numbers import read_numbers
from jointgraph.tables.read import read_table

CELLS = st.sampled_from(["", "plain", 'a "b"', "two\nlines", "a,b;c", "é😀", "x\ny\n\nz", "7"])


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(parts, "PART_BYTES", 600)
    monkeypatch.setattr(parts, "_BLOCK", 37)


def joined(path, most_rows=9, **options):
    found = [*parts.read_parts(path, most_rows, expected=["n"], **options)]
    names = found[-1].columns
    columns = {n: [c for t in found for c in t.columns.get(n, [""] * len(t))] for n in names}
    return columns, [line for table in found for line in table.lines], found


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.tuples(CELLS, CELLS), min_size=12, max_size=120),
    st.sampled_from(",;\t"),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from([bytes, gzip.compress]),
)
def test_csv(tmp_path, rows, delimiter, ending, encoding, pack):
    writer = csv.writer(text := io.StringIO(), delimiter=delimiter, lineterminator=ending)
    writer.writerows([["n", "a", "b"], *([n, *row] for n, row in enumerate(rows))])
    (path := tmp_path / "t.csv").write_bytes(pack(text.getvalue().encode(encoding)))
    columns, lines, found = joined(path)
    assert [*zip(columns["a"], columns["b"], strict=True)] == rows
    assert lines == read_table(path, expected=["n"]).lines
    assert len(found) > 1


def test_a_title_and_units_are_left_out_only_at_the_top(tmp_path):
    rows = [f"{n},{n}.5" for n in range(40)]
    (path := tmp_path / "t.csv").write_text("\n".join(["Report", "", "n,x", ",kg", *rows, "", ""]))
    assert joined(path, 20)[0] == read_table(path, expected=["n"]).columns


def test_json_lines_may_bring_a_key_late(tmp_path):
    records = [{"n": n} | ({"late": "x"} if n == 25 else {}) for n in range(40)]
    (path := tmp_path / "t.jsonl").write_text("\n".join(map(json.dumps, records)))
    whole = read_table(path)
    assert joined(path)[:2] == (whole.columns, whole.lines)


def test_a_json_list_is_cut_once_it_is_read(tmp_path):
    (path := tmp_path / "t.json").write_text(json.dumps([{"n": n} for n in range(99)], indent=1))
    assert [*map(len, joined(path)[2])] == [9] * 11


def test_parquet(tmp_path):
    pd.DataFrame({"n": range(500), "x": "a"}).to_parquet(path := tmp_path / "t.parquet")
    columns, lines, found = joined(path, 130)
    assert (columns, lines) == (read_table(path).columns, [*range(1, 501)])
    assert max(map(len, found)) <= 130


def test_an_earlier_part_settles_the_decimal_mark(tmp_path):
    (path := tmp_path / "t.csv").write_text("n;x\n0;2,5\n" + "1;1.250\n" * 30)
    assert read_numbers(joined(path)[2][-1], "x")[-1] == 1250


@pytest.mark.parametrize(
    ("line", "fault"),
    [(b"1,2,3", "has 3 cells"), (b'1,"a', "quotation"), (b"1,\xe9x", "not utf-8")],
)
def test_a_fault_in_a_late_part_names_its_line(tmp_path, line, fault):
    (path := tmp_path / "t.csv").write_bytes(b"n,x\n" + b"1,2\n" * 300 + line + b"\n1,2" * 30)
    with pytest.raises(InputError, match=f"line 302.*{fault}"):
        joined(path)
