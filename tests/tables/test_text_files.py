"""CSV, TSV and JSON Lines as people save them."""

import csv
import io
import logging
import re

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from jointgraph.errors import InputError, LimitError
from jointgraph.tables import table as limits
from jointgraph.tables.read import read_table
from jointgraph.tables.spreadsheet import spreadsheet_safe, write_csv

COLUMNS = {
    "id": [f"00{row}" for row in range(8)],
    "text": ['a "café", €5; ok', "two\nlines", "", "NA", "x|y", "it's", "5 o'clock", "end"],
    "amount": ["1", "2", "3", "4", "5", "6", "7", "8"],
    "label": ["NA", "None", "", "-1", "007", "", "", ""],
}


def as_text(delimiter=",", end="\n", **options):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator=end, **options)
    writer.writerows([list(COLUMNS), *zip(*COLUMNS.values(), strict=True)])
    return text.getvalue()


CLEAN = as_text()
SAVED = {
    "clean": CLEAN,
    "semicolons": as_text(";"),
    "tabs": as_text("\t"),
    "bars": as_text("|"),
    "crlf": as_text(end="\r\n"),
    "old mac": as_text(end="\r", quoting=csv.QUOTE_ALL),
    "no last line end": CLEAN.rstrip(),
    "excel's hint": "sep=;\n" + as_text(";"),
    "title": "Tickets, by label, March\n\n" + CLEAN,
    "padded title": "Tickets;;;\nlabel;all;;\n;;;\n" + as_text(";"),
    "blank rows": CLEAN.replace("\n003", "\n\n  \n,,,\n003") + ",,,\n\n",
    "empty last column": as_text(end=",\n", quoting=csv.QUOTE_ALL),
    "spaces in the header": CLEAN.replace("id,text,amount", " id , text\u00a0,amount\u200b"),
    "two files joined": CLEAN.replace("\n004", "\nID,Text,amount,label\n004"),
    "units": CLEAN.replace("\n000", "\n,,[kg],\n000"),
    "totals": CLEAN + "Total,,36,\n",
    "footnote": CLEAN + "Exported on Monday\n",
    "code fence": f"```csv\n{CLEAN}```\n",
    "stray nul": CLEAN.replace("end", "end\0"),
} | {
    encoding: CLEAN.encode(encoding)
    for encoding in ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
}


@pytest.fixture
def read(tmp_path):
    def read(content, name="t.csv", **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, expected=["label"], **options)

    return read


@pytest.mark.parametrize("how", SAVED)
def test_gives_the_cells_of_the_clean_file(read, how):
    assert read(SAVED[how]).columns == COLUMNS


def test_rows_know_their_line_in_the_file(read):
    assert read(SAVED["title"]).lines[:3] == [4, 5, 7]


def test_a_row_that_is_left_out_is_named(read, caplog):
    with caplog.at_level(logging.WARNING):
        read(SAVED["totals"])
    assert "line 11 holds totals" in caplog.text


def test_short_last_texts_are_data(read):
    texts = [f"text number {row}" for row in range(8)] + ["total", "one more text"]
    assert read("text,label\n" + ",\n".join(texts) + ",\n").columns["text"] == texts


def test_semicolons_win_over_commas_in_every_row(read):
    table = read("size, cm;label\n1,5;a\n2,5;b\n")
    assert table.columns == {"size, cm": ["1,5", "2,5"], "label": ["a", "b"]}


def test_one_column_of_texts_keeps_its_commas(tmp_path):
    (tmp_path / "t.csv").write_text('text\nHi, it broke\n"Yes, twice"\nNo; once\n')
    texts = read_table(tmp_path / "t.csv", expected=["text"]).columns["text"]
    assert texts == ["Hi, it broke", "Yes, twice", "No; once"]


def test_tsv_without_quoting_keeps_its_quotation_marks(read):
    texts = ['"open', '"so" he said', 'a 12"']
    assert read("text\tlabel\n" + "\ta\n".join(texts) + "\ta\n").columns["text"] == texts


def test_unnamed_and_repeated_columns_are_kept(read):
    assert [*read(",x,x,label\n0,1,2,a\n").columns] == ["column 1", "x", "x (3)", "label"]


def test_json_lines_and_a_json_list_agree(read):
    records = [
        '{"id": 7, "m": {"x": 0.5}, "label": 1.0}',
        '{"ID": "007", "label": NaN, "t": "a\u2028\\ud83d"}',
    ]
    expected = {"id": ["7", "007"], "m.x": ["0.5", ""], "label": ["1", ""], "t": ["", "a\u2028�"]}
    assert read("\r\n\r\n".join(records), "t.jsonl").columns == expected
    assert read(f"[{','.join(records)}]", "t.txt").columns == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "t.csv is empty"),
        ("a,label\n", "no rows below"),
        ("a,label\n1,x\nHi, you,y\n3,z\n", "line 3 has 3 cells, but line 1 names 2"),
        ("a,label\n1,x\nHi, you,\n3,z\n", "line 3 has 3 cells"),
        ('a,label\n1,x\n"open,y\n3,z\n', "line 3: a quotation mark opens"),
        ('a,label\n"open,y\n2,x\n"b",z\n', "line 2: a quotation mark opens"),
        ("label,a,label\nx,1,y\n", "line 1: two columns are named 'label'"),
        (CLEAN.encode("utf-16")[:-1], "line 10 is cut off, binary data or not utf-16 text"),
        (b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x01", "binary data"),
        ("<!DOCTYPE html><html>", "an HTML or XML page"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "locked by a password or not a workbook"),
        ('{"a": 1}\n{"a": 2', "line 2 is cut off or is not JSON"),
        ('{"a": 1}\n\n[1, 2]\n', "line 3 holds [1, 2]"),
    ],
)
def test_errors_name_the_line_and_the_cause(read, content, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read(content)


def test_a_misspelt_file_or_column_gets_a_suggestion(read, tmp_path):
    with pytest.raises(
        InputError, match=r"columns are: id, text, amount, label\. Did you mean 'label'"
    ):
        read(CLEAN, "tickets.csv").find("lable")
    with pytest.raises(InputError, match=r"Did you mean 'tickets\.csv'"):
        read_table(tmp_path / "ticket.csv")


@pytest.mark.parametrize(
    ("limit", "value"), [("MAX_ROWS", 7), ("MAX_COLUMNS", 3), ("MAX_CELLS", 31), ("MAX_BYTES", 99)]
)
def test_limits(read, monkeypatch, limit, value):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(LimitError, match=f"limit of {value} "):
        read(CLEAN)


@pytest.mark.parametrize("cell", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=A1", " =A1", "- item"])
def test_formulas_are_disarmed(cell):
    assert spreadsheet_safe(cell) == "'" + cell


@pytest.mark.parametrize("cell", ["-1", "+1", "-1,5", "-2.5e-3", "-", "007", "a=b", "'tis", ""])
def test_other_cells_stay_as_typed(cell):
    assert spreadsheet_safe(cell) == cell


@given(st.lists(st.text('=+-@,;"\t\r\n aé1', max_size=6), min_size=1, max_size=6))
def test_what_is_written_reads_back(tmp_path_factory, cells):
    path = tmp_path_factory.mktemp("round") / "t.csv"
    columns = {"label": ["x"] * len(cells), "=text": cells, "z": ["q,"] * len(cells)}
    write_csv(path, columns)
    assert read_table(path, expected=["label"]).columns == columns


@pytest.mark.parametrize("index", [False, True])
def test_one_column_as_pandas_writes_it(tmp_path, index):
    texts = ["Hello,\nmy card was charged twice\nThanks", "", "my parcel is late", ""]
    pd.DataFrame({"text": texts}).to_csv(tmp_path / "t.csv", index=index)
    assert read_table(tmp_path / "t.csv", expected=["text"]).columns["text"] == texts


def test_a_row_of_dashes_for_units_is_left_out(tmp_path):
    (tmp_path / "t.csv").write_text("x,y,label\n-,-,\n" + "1,2,a\n" * 6)
    assert read_table(tmp_path / "t.csv", expected=["label"]).columns["x"] == ["1"] * 6


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1250", "przesyłka do Łodzi ma opóźnienie; proszę dziś o doręczenie"),
        ("cp1251", "посылка до сих пор не пришла"),
        ("cp1252", "I don’t know why £20 left my card at the café"),
        ("cp932", "荷物がまだ届いていません"),
        ("gb18030", "我的包裹还没有到"),
    ],
)
def test_older_encodings_are_read_as_typed_and_named(read, caplog, encoding, text):
    table = read(f"text,label\n{text},a\n{text},b\n".encode(encoding))
    assert (table.columns["text"], table.encoding) == ([text] * 2, encoding)
    assert f"t.csv is read as {encoding}" in caplog.text


@pytest.mark.parametrize("name", ["temp °C", "µg", "café", "Müller", "don’t", "€"])
def test_windows_1252_with_one_accent_and_few_words(read, name):
    rows = "".join(f"{37 * row}.50,yes\n" for row in range(60))
    assert [*read(f"{name},label\n{rows}".encode("cp1252")).columns] == [name, "label"]


def test_the_warning_shows_more_than_the_first_accent(read, caplog):
    read(("text,label\n" + "we met at the café today,a\n" * 9 + "la piñata,b\n").encode("cp1252"))
    assert re.search("café.*piñata.*--encoding cp1252", caplog.text)


@pytest.mark.parametrize("start", ["BMI", "<meta charset=windows-1251>"])
def test_utf_8_that_starts_like_something_else(read, start):
    assert read(f"{start},label\n1,café\n").columns["label"] == ["café"]


def test_a_named_encoding_overrules(read):
    content = "x,label\n1,Müller\n".encode("cp850")
    assert read(content, encoding="IBM850").columns["label"] == ["Müller"]
    with pytest.raises(InputError, match=r"line 2 .* not utf-8 text"):
        read(content, encoding="utf8")
    with pytest.raises(InputError, match="'polish' is not an encoding"):
        read(content, encoding="polish")


@pytest.mark.parametrize("last", ["new release", "Total", "total,5"])
@pytest.mark.parametrize("more", ["", ",size"])
def test_a_last_row_that_may_be_data_stays(read, last, more):
    rows = "".join(f"v1.{row},a{more}\n" for row in range(9))
    assert len(read(f"text,label{more}\n{rows}{last}\n")) == 10


def test_a_named_column_is_never_taken_for_ids_above_a_note(tmp_path):
    rows = "".join(f"E{row},a,1\n" for row in range(9))
    (tmp_path / "t.csv").write_text(f"text,label,size\n{rows}new error,,\n")
    assert len(read_table(tmp_path / "t.csv", expected=["text", "label"])) == 10


def test_one_column_may_hold_its_own_name(read):
    assert read("label\nbug\nLabel\n").columns == {"label": ["bug", "Label"]}


def test_a_first_row_that_may_be_data_stays(read):
    assert len(read("x,y,label\nabout 3,tbd,\n" + "1,2,a\n" * 9)) == 10


@pytest.mark.parametrize(("figure", "rows"), [(18, 9), (17, 10)])
def test_a_total_below_texts_is_left_out_only_if_it_adds_up(read, figure, rows):
    assert len(read("word,count,label\n" + "late,2,a\n" * 9 + f"Total,{figure},\n")) == rows
