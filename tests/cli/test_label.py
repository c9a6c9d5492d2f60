"""`jointgraph label` on files as people save, edit and reuse them."""

import csv
import json

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest

from jointgraph.labeling import result
from jointgraph.labeling.reading import room


@pytest.fixture
def priced(tickets):
    return [row | {"price": 1000 + 7 * number % 31 / 4} for number, row in enumerate(tickets)]


def test_every_format_gives_the_clean_files_predictions(label, priced, tmp_path):
    with (tmp_path / "t.csv").open("w", encoding="utf-16", newline="") as file:
        file.write("Tickets, first quarter\r\n\r\n")
        writer = csv.writer(file, delimiter=";")
        writer.writerow(f" {name.title()}" for name in priced[0])
        for number, row in enumerate(priced):
            typed = {
                "price": f"{row['price']:,}".translate(str.maketrans(".,", ",.")),
                "text": row["text"].replace(". ", ".\r\n"),
                "label": row["label"].upper() + " " if number % 10 == 1 else row["label"],
            }
            writer.writerows([(row | typed).values(), []])
    book = openpyxl.Workbook()
    for cells in [priced[0], *(row.values() for row in priced)]:
        book.active.append(list(cells))
    book.save(tmp_path / "t.xlsx")
    (tmp_path / "t.jsonl").write_text("\n".join(map(json.dumps, priced)))
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(priced), tmp_path / "t.parquet")

    clean = label(priced)
    assert "price (numeric)" in clean.printed
    for name in ("t.csv", "t.xlsx", "t.jsonl", "t.parquet"):
        assert label(tmp_path / name).predictions == clean.predictions, name


def test_predictions_can_be_edited_and_fed_back(label, tickets):
    first = label(tickets)
    assert label(first.out / "predictions.csv").rows == first.rows
    edited = first.rows
    row = first.column("review_priority").index("1")
    edited[row]["label"] = tickets[row]["label"] = "bug"
    assert label(edited).rows == label(tickets).rows


def test_the_input_is_never_overwritten(label, save, tickets, tmp_path):
    path = save(tickets, "predictions.csv")
    (tmp_path / "link").symlink_to(tmp_path)
    before = path.read_bytes()
    for out in (tmp_path, tmp_path / "link", tmp_path / "new" / "..", path):
        run = label(path, out=out)
        assert (run.code, path.read_bytes()) == (2, before)
        assert "Choose another --out" in run.printed


def test_a_rerun_loses_nothing(label, tickets, monkeypatch):
    def contents():
        return {path.name: path.read_bytes() for path in out.iterdir()}

    def full_disk(*_):
        raise OSError(28, "No space left on device")

    out = label(tickets).out
    label(tickets, out=out)
    assert sorted(contents()) == [
        "model.npz",
        "next-rows.xlsx",
        "predictions.csv",
        "project.sqlite",
        "report.html",
        "summary.json",
    ]
    (out / "predictions.csv").write_text("an afternoon's labels")
    (out / "summary.json").write_text("another program's")
    before = contents()
    with monkeypatch.context() as patch:
        patch.setattr(result, "save_model", full_disk)
        assert label(tickets, out=out).code == 1
    assert contents() == before
    label(tickets, out=out)
    assert contents()["predictions.edited-1.csv"] == b"an afternoon's labels"
    assert contents()["summary.edited-1.json"] == b"another program's"


def test_cells_become_neither_formulas_nor_markup(label, tickets):
    names = {"billing": "=1+1", "bug": "<b>{{ 7 * 7 }}", "account": "007", "delivery": "-1", "": ""}
    rows = [
        {"id": f"{n:05}", "@<i>": "=A1 <img src=x> " + row["text"], "label": names[row["label"]]}
        for n, row in enumerate(tickets)
    ]
    run = label(rows)
    assert set(run.column("predicted_label")) == {"'=1+1", "<b>{{ 7 * 7 }}", "007", "-1"}
    assert run.column("'@<i>") == ["'" + row["@<i>"] for row in rows]
    assert run.column("id") == [row["id"] for row in rows]
    page = (run.out / "report.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;{{ 7 * 7 }}" in page
    assert not any(tag in page for tag in ("<b>", "<i>", "<img"))


def test_a_leak_is_reported_on_the_terminal_and_in_the_report(label, tickets):
    run = label([row | {"team": row["label"][:3]} for row in tickets], "--quiet")
    assert "warning: The column 'team' may give the label away" in run.printed
    assert "may give the label away" in (run.out / "report.html").read_text(encoding="utf-8")
    assert "[1/3]" not in run.printed


def test_no_warning_advises_ignoring_the_only_feature(label, tickets):
    texts = [f"{row['label']} {row['text']}" for row in tickets]
    run = label({"text": texts, "label": [row["label"] for row in tickets]})
    assert "spells out" in run.printed
    assert "--ignore" not in run.printed


def test_a_mistake_gives_a_message_and_no_folder(label, tickets):
    run = label(tickets, "--text", "txet")
    assert run.code == 2
    assert "error: table.csv has no column 'txet'" in run.printed
    assert not run.out.exists()


def test_a_long_table_is_refused_if_it_is_also_wide(label, tickets, monkeypatch):
    monkeypatch.setattr(room, "ANY_WIDTH_ROWS", 100)
    monkeypatch.setattr(room, "MAX_VALUES", 120 * 150)
    run = label(tickets)
    assert (run.code, run.out.exists()) == (2, False)
    assert "has 150 rows, and with about 13" in run.printed
    assert label(tickets[:110]).code == 0
