"""Files that hold more than a table, or less than they seem to."""

import gzip
import io
import json
import random
import re
import tarfile
import zipfile

import openpyxl
import pandas as pd
import pyarrow
import pyarrow.parquet
import pytest

from jointgraph.errors import InputError, LimitError
from jointgraph.tables import table as limits
from jointgraph.tables.labels import read_labeled_table
from jointgraph.tables.read import read_table

ROWS = [[f"item {row}", f"{1100 + row}.50", str(row), "ab"[row % 2]] for row in range(10)]
HEADER = ["item", "amount", "speed", "label"]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "t"


@pytest.fixture
def read(path):
    def read(content):
        if isinstance(content, list):
            content = pd.DataFrame(content).to_csv(index=False, header=False)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, expected=["label"])

    return read


def zipped(**members):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


@pytest.mark.parametrize("start", ["BMI", "MZ", "ID3", "GIF89a", "RIFF", "OggS", "FLV"])
def test_windows_1252_that_starts_like_a_binary_file(read, start):
    assert read(f"{start};label\n1;café\n".encode("cp1252")).columns == {
        start: ["1"],
        "label": ["café"],
    }


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16", "utf-16-le"])
@pytest.mark.parametrize("padding", [2, 8, 4096])
def test_padding_at_the_end(read, encoding, padding):
    content = ("text,label\n" + "we met at the café,a\n" * 20).encode(encoding) + bytes(padding)
    assert read(content).columns["text"] == ["we met at the café"] * 20


@pytest.mark.parametrize(
    ("above", "below", "cause"),
    [
        ([["", "lbs", "km/h", ""]], [], "line 2 holds units"),
        ([["", "m2", "per hour", ""]], [], "line 2 holds units"),
        ([["What?", "How much?", "How fast?", "Which topic?"]], [], "line 2 is a further header"),
        ([["Which?", "Rate it from 1 to 10", "How fast?", "Why?"]], [], "line 2 is a further"),
        ([["string", "int", "int", "string"]], [], "line 2 is a further header"),
        ([["", "l/100km", "10^3/µl", ""]], [], "line 2 holds units"),
        ([["Item", "Amount", "Speed, at most", ""]], [], "line 2 is a further header"),
        ([["x", "1. Sum", "2. Pace", "y"], ['{"ImportId":"Q1"}'] * 4], [], "line 3 is a further"),
        ([], [["Total", "11,050.00", "", ""]], "line 12 holds totals"),
        ([], [["Summe:", "11.050,00 €", "", ""]], "line 12 holds totals"),
        ([], [["", "Total", "45", ""]], "line 12 holds totals"),
    ],
)
def test_rows_that_cannot_be_data_are_left_out_and_named(read, caplog, above, below, cause):
    rows = [[item, amount.replace(".", ","), *rest] for item, amount, *rest in ROWS]
    rows = rows if "Summe" in str(below) else ROWS
    assert read([HEADER, *above, *rows, *below]).columns == read([HEADER, *rows]).columns
    assert cause in caplog.text


def test_answers_that_recur_and_totals_that_do_not_add_up_stay(read, caplog):
    first, later = ["a", "refused", "unsure", "a"], [["b", "refused", "unsure", "b"]]
    assert len(read([HEADER, first, *ROWS * 3, *later, ["Total", "7", "", ""]])) == 33
    assert "line 34 may hold totals" in caplog.text


@pytest.mark.parametrize("delimiter", ",\t;")
def test_no_row_vanishes_between_stray_quotation_marks(read, caplog, delimiter):
    """Each file has all its rows, or a message names the line where one went missing."""
    for seed in range(150):
        rng, lines = random.Random(seed), []
        is_ragged = seed % 2
        for row in range(count := rng.randint(5, 40)):
            text = rng.choices(['"{}', '{} 27"', 'a "{}" b', "{}"], [1, 1, 1, 12])[0]
            label = rng.choice(["", "a", "b"])
            lines.append(
                text.format(f"row {row}") + (delimiter + label) * bool(label or not is_ragged)
            )
        caplog.clear()
        try:
            found, said = read("\n".join([f"text{delimiter}label", *lines])).lines, caplog.text
        except InputError as error:
            assert lines[int(re.search(r"line (\d+)", str(error))[1]) - 2].startswith('"'), seed
            continue
        if missing := sorted({*range(2, count + 2)} - {*found}):
            assert f"line {missing[0] - 1}: a quotation mark joins" in said, seed


def test_cells_with_line_breaks_of_their_own_are_quiet(read, caplog):
    texts = ["Hello,\nmy card was charged twice\nThanks", "Hi,\nthanks", "one\ntwo", "plain"]
    assert len(read([["text", "label"], *([text, "a"] for text in texts * 5)])) == 20
    assert not caplog.text


@pytest.mark.parametrize("engine", ["openpyxl", "odf"])
def test_a_cell_that_is_merged_down_counts_in_each_row(read, engine):
    frame = pd.DataFrame(ROWS, columns=HEADER).sort_values("label")
    frame.set_index(["label", "item"]).to_excel(file := io.BytesIO(), engine=engine)
    assert read(file.getvalue()).columns["label"] == frame.label.tolist()


def test_a_far_cell_matters_only_in_the_sheet_that_is_needed(read, caplog):
    book = openpyxl.Workbook()
    for row in HEADER, *ROWS:
        book.active.append(row)
    book.create_sheet("lookup")["T900000"] = "x"
    book.save(file := io.BytesIO())
    assert len(read(file.getvalue())) == 10
    assert "sheet 'lookup' is past the limit" in caplog.text


def test_a_far_cell_in_ods_is_refused_before_it_is_loaded(read):
    pd.DataFrame(ROWS, columns=HEADER).to_excel(file := io.BytesIO(), engine="odf", index=False)
    parts = {name: zipfile.ZipFile(file).read(name) for name in zipfile.ZipFile(file).namelist()}
    gap = b'<table:table-row table:number-rows-repeated="1048000">'
    gap += b"<table:table-cell/></table:table-row>"
    far = (
        b'<table:table-row><table:table-cell table:number-columns-repeated="51"/><table:table-cell '
        b'office:value-type="float" office:value="1"/></table:table-row>'
    )

    def with_rows(rows):
        content = parts["content.xml"].replace(b"</table:table>", rows + b"</table:table>")
        return zipped(**parts | {"content.xml": content})

    assert len(read(with_rows(gap))) == 10
    with pytest.raises(LimitError, match="row 1,048,012 and column 52"):
        read(with_rows(gap + far))


def test_archives(read):
    csv = "x,label\n1,a\n"
    for name in "licenses.csv", "licenses.txt", "readme_ratings.tsv":
        assert len(read(zipped(**{name: csv}))) == 1
    assert len(read(zipped(**{"licenses.csv": csv, "LICENSE.csv": "", "README.json": ""}))) == 1
    for names in ("export.2024", "export.2025"), ("a.csv", "a.json"), ("a.csv", "licenses.csv"):
        with pytest.raises(InputError, match=f"holds {names[0]}, {names[1]}. Choose one"):
            read(zipped(**dict.fromkeys(names, csv)))
    for mode in "w", "w:gz", "w:bz2", "w:xz":
        with tarfile.open(fileobj=(file := io.BytesIO()), mode=mode) as archive:
            archive.addfile(tarfile.TarInfo("t.csv"))
        with pytest.raises(InputError, match="is a tar archive"):
            read(file.getvalue())


@pytest.mark.slow
def test_the_limits_count_what_a_small_file_unpacks_to(read, monkeypatch):
    with pytest.raises(LimitError, match="1,000,000 rows"):
        read(gzip.compress(b"x,label\n" + b"1,a\n" * 1_000_001))
    repeated = pyarrow.table({"text": ["x" * 1000] * 5000, "label": ["a"] * 5000})
    pyarrow.parquet.write_table(repeated, file := io.BytesIO())
    assert len(read(file.getvalue())) == 5000
    monkeypatch.setattr(limits, "MAX_BYTES", 1_000_000)
    with pytest.raises(LimitError, match="1,000,000 bytes"):
        read(file.getvalue())


def labels_of(path, records):
    path.write_text("\n".join(map(json.dumps, records)))
    data = read_labeled_table(path, "label")
    return [([*data.classes, ""])[number] for number in data.y]


@pytest.mark.parametrize(
    ("column", "good", "bad", "unseen"),
    [
        ("answer", "accept", "reject", None),
        ("answer", "accept", "ignore", None),
        ("status", "submitted", "discarded", "pending"),
        ("label.responses.status", ["submitted"], ["discarded"], None),
        ("review", "approved", "rejected", None),
    ],
)
def test_rejected_labels_are_no_labels(path, caplog, column, good, bad, unseen):
    marked = [("a", good), ("b", bad), ("b", good), (None, unseen), (None, unseen)]
    records = [{"text": "t", "label": label, column: mark} for label, mark in marked]
    assert labels_of(path, records) == ["a", "", "b", "", ""]
    assert f"{column!r} marks 1 labels as rejected" in caplog.text


def test_a_discarded_response_is_no_label(path, caplog):
    answers = [[{"value": "a", "status": status}] for status in ("submitted", "discarded")]
    assert labels_of(path, [{"text": "t", "label": each} for each in answers]) == ["a", ""]
    assert "line 2" in caplog.text


@pytest.mark.parametrize("unlabeled", [0, 4])
def test_a_loan_that_was_rejected_keeps_its_label(path, caplog, unlabeled):
    labels = [*"abab", *[""] * unlabeled]
    states = ["approved", "rejected"] * 4
    records = [
        {"status": state, "label": label} for label, state in zip(labels, states, strict=False)
    ]
    assert labels_of(path, records) == labels
    assert not caplog.text


@pytest.mark.parametrize("cell", ["bug#new", "bug and fee", "fee; in part", "bug\nnew", "bug/fee"])
def test_several_labels_in_a_cell_are_named(path, caplog, cell):
    labels_of(path, [{"x": 1, "label": label} for label in ["bug", "fee", cell]])
    assert "1 cells seem to hold several labels" in caplog.text


def test_classes_with_a_comma_or_a_shared_word_are_quiet(path, caplog):
    names = [
        "card, lost",
        "card, stolen",
        "card",
        "good",
        "very good",
        "R&D",
        "1",
        "5",
        "1,5",
        "Accès",
        "Acces",
    ]
    labels_of(path, [{"x": 1, "label": label} for label in names * 3])
    assert not caplog.text


@pytest.mark.parametrize(
    ("name", "encoding"), [("Accès", "cp1252"), ("Счёт", "cp1251"), ("Qualité", "mac_roman")]
)
def test_a_garbled_label_is_of_its_class(path, name, encoding):
    garbled = name.encode().decode(encoding)
    assert (
        labels_of(path, [{"x": 1, "label": each} for each in [name, garbled, garbled]])
        == [name] * 3
    )


@pytest.mark.parametrize(
    "first",
    [
        ["new", "ND", "BDL", "a"],
        ["", "pending", "", ""],
        ["x", "not measured", "broken", "c"],
        ["x", "the scale was not working", "he did not show up", "c"],
        *(["", word, word, ""] for word in ("tbd", "ND", "x", "(refused)")),
        ["Why?", *["it could not be measured"] * 2, "c"],
    ],
)
def test_a_first_row_with_words_for_figures_is_data(read, first):
    assert len(read([HEADER, first, *ROWS])) == 11


def test_a_legend_is_not_read_in_place_of_a_sheet_that_is_too_large(read):
    book = openpyxl.Workbook()
    book.active.append(HEADER)
    book.active["AZ1048574"] = "x"
    book.create_sheet("legend").append(["label", "meaning"])
    book["legend"].append(["a", "first"])
    book.save(file := io.BytesIO())
    with pytest.raises(LimitError, match="sheet 'Sheet'"):
        read(file.getvalue())


def test_stray_quotation_marks_are_seen_among_true_line_breaks(read, caplog):
    lines = [f"my parcel number {row} is late,{'ab'[row % 2]}" for row in range(20)]
    lines[:4] = ['"Hi,\nmy card was charged twice",a'] * 4
    read("\n".join(["text,label", *lines]))
    assert not caplog.text
    lines[8], lines[10], lines[12] = '"' + lines[8], "no comma here", 'my screen of 27",a'
    with pytest.raises(InputError, match="line 14: a quotation mark joins the lines up to 18"):
        read("\n".join(["text,label", *lines]))


@pytest.mark.parametrize(
    ("delimiter", "last"), [(",", 'a 27"'), ("\t", 'a 27"'), ("\t", '27" wide')]
)
def test_a_file_that_never_quotes_keeps_its_quotation_marks(read, delimiter, last):
    texts = [f"parcel {row} is late" for row in range(20)]
    texts[3], texts[9] = '"parcel is late', f"the screen is {last}"
    ends = [delimiter + "ab"[row % 2] if row % 4 or delimiter == "," else "" for row in range(20)]
    lines = map(str.__add__, texts, ends)
    assert read("\n".join([f"text{delimiter}label", *lines])).columns["text"] == texts


def test_stray_marks_and_true_breaks_beside_empty_labels(read):
    labels, texts = ["a", "", "b"] * 7, [f"parcel {row} is very late" for row in range(21)]
    texts[4] = "Dear support team,\nmy card was lost"
    assert read([["text", "label"], *zip(texts, labels, strict=True)]).columns["text"] == texts
    texts[4], texts[8] = '"parcel is very late', 'the screen is a 27"'
    lines = map("{};{}".format, labels, texts)
    assert read("\n".join(["label;text", *lines])).columns["text"] == texts


def test_rejections_hold_when_further_rows_are_labeled(path):
    marked = [("a", "ok"), ("b", "rejected"), *[("b", None)] * 9, (None, None)]
    records = [{"x": 1, "label": label, "check": mark} for label, mark in marked]
    assert labels_of(path, records)[:3] == ["a", "", "b"]


def test_ordinary_columns_reject_nothing(path):
    labels = ["accepted", "rejected", "accepted", "rejected", "", ""]
    assert labels_of(path, [{"first": label, "label": label} for label in labels]) == labels
    labels, answers = ["a", "b", "a", "b", "", ""], ["accept", "reject"] * 3
    records = [{"answer": a, "label": label} for a, label in zip(answers, labels, strict=True)]
    assert labels_of(path, records) == labels


def test_a_parquet_column_of_categories_counts_at_its_full_size(read, monkeypatch):
    frame = pd.DataFrame({"text": pd.Categorical(["x" * 1000] * 5000), "label": "a"})
    monkeypatch.setattr(limits, "MAX_BYTES", 1_000_000)
    with pytest.raises(LimitError):
        read(frame.to_parquet())
