"""The workbook of the next rows, and --labels."""

import openpyxl
import pandas as pd
import pytest

import jointgraph

pytestmark = pytest.mark.slow


def filled(workbook, labels, path):
    """Fill in the first rows as a spreadsheet would, and return their row numbers."""
    book = openpyxl.load_workbook(workbook)
    header, *lines = book.active.iter_rows()
    place = [cell.value for cell in header].index("label")
    for line, name in zip(lines, labels, strict=False):
        line[place].value = name
    book.save(path)
    return [int(line[0].value) - 1 for line in lines[: len(labels)]]


@pytest.mark.parametrize("has_id", [True, False])
def test_the_workbook_goes_round(label, command, tickets, tmp_path, has_id):
    table = [{name: row[name] for name in row if has_id or name != "id"} for row in tickets]
    for row in table[::2]:
        row["text"] = '=1+1 \x07"\n' + row["text"]
    first = label(table)
    book = openpyxl.load_workbook(first.out / "next-rows.xlsx")
    assert {cell.data_type for line in book.active.iter_rows() for cell in line if cell.value} == {
        "s"
    }
    assert book.active.data_validations.dataValidation[0].formula1 == "Classes!$A$1:$A$4"
    assert [cell.value for (cell,) in book["Classes"]] == ["account", "billing", "bug", "delivery"]

    rows = filled(first.out / "next-rows.xlsx", ["bug", "007", None, "BUG"], tmp_path / "a.xlsx")
    assert [first.rows[row]["review_priority"] for row in rows] == [*"1234"]
    second = command("label", first.out, "--labels", tmp_path / "a.xlsx")
    assert [second.rows[row]["label"] for row in rows] == ["bug", "007", "", "bug"]
    assert second.summary["labels"] == first.summary["labels"] + 3

    backwards = label(table[::-1], "--labels", tmp_path / "a.xlsx")
    assert backwards.column("label") == second.column("label")[::-1]


def test_files_that_disagree_are_reported(label, save, tickets):
    a, b = [row["id"] for row in tickets if not row["label"]][:2]
    old = next(row["id"] for row in tickets if row["label"] == "bug")
    files = [
        save({"id": [a, b, old], "label": ["bug", "bug", "billing"]}, "one.csv"),
        save({"ID": [b, a], "Label": ["account", "Bug"]}, "two.csv"),
    ]
    run = label(tickets, "--labels", files[0], "--labels", files[1])
    labels = {row["id"]: row["label"] for row in run.rows}
    assert (labels[a], labels[b], labels[old]) == ("bug", "", "billing")
    assert f"'bug' in {files[0]}, line 3 but 'account' in {files[1]}, line 2" in run.printed
    assert "disagree on 1 rows" in run.report
    assert "1 of the table's labels are replaced" in run.printed


@pytest.mark.parametrize(
    ("file", "message"),
    [
        ({"id": ["T-9999"], "label": ["bug"]}, "'T-9999' in the column 'id' names no rows"),
        ({"row": ["0"], "label": ["bug"]}, "'0' in the column 'row' names no rows"),
        ({"note": ["x"], "label": ["bug"]}, "does not say which rows"),
        ({"id": ["T-0001"], "note": ["odd"]}, "has no column 'label'"),
    ],
)
def test_labels_that_cannot_be_placed_are_refused(label, save, tickets, file, message):
    run = label(tickets, "--labels", save(file, "more.csv"))
    assert (run.code, run.out.exists()) == (2, False)
    assert message in run.printed


def test_labels_may_be_a_data_frame(tickets):
    result = jointgraph.label_table(
        tickets, "label", labels=pd.DataFrame({"row": [1], "label": ["new"]})
    )
    assert result.predictions.label[0] == result.predictions.predicted_label[0] == "new"


@pytest.mark.parametrize("options", [[], ["--label", "topic"]])
def test_a_table_with_no_label_column_is_sent_to_review(command, save, tickets, options):
    run = command("label", save(tickets), *options)
    assert run.code == 2
    assert "jointgraph review" in run.printed


def test_dates_in_another_form_are_still_compared(label, save, tickets):
    table = [{name: row[name] for name in row if name != "id"} for row in tickets]
    dates = pd.to_datetime([row["opened"] for row in table]).strftime("%m/%d/%Y")
    for order, code in (1, 0), (-1, 2):
        file = save({"opened": dates[::order], "label": ["bug", "other"] * 75}, "more.csv")
        assert label(table, "--labels", file).code == code


def test_our_flags_are_not_taken_for_a_label_column_of_that_name(command, save, tickets):
    table = save([{"id": row["id"], "text": row["text"], "flag": row["label"]} for row in tickets])
    first = command("label", table, "--label", "flag")
    second = command("label", table, "--label", "flag", "--labels", first.out)
    assert second.column("flag (input)") == [row["label"] for row in tickets]


def test_a_tools_file_with_ids_and_a_label_column_of_its_own(label, save, tickets):
    texts = [row["text"] for row in tickets]
    rows = [row for row in tickets if not row["label"] and texts.count(row["text"]) == 1][:12]
    classes = ["bug", "billing", "account"] * 4
    ids = [row["id"] for row in tickets[:12]]
    file = save({"id": ids, "text": [row["text"] for row in rows], "choice": classes}, "tool.csv")
    found = {row["id"]: row["label"] for row in label(tickets, "--labels", file).rows}
    given = {row["id"]: name for row, name in zip(rows, classes, strict=True)}
    assert found == {row["id"]: row["label"] for row in tickets} | given


def test_a_marker_holds_in_further_files_and_rounds(label, save):
    def table(labels):
        return {
            "id": [*range(60)],
            "x": [n % 3 + n / 999 for n in range(60)],
            "label": [n % 3 if n in labels else -1 for n in range(60)],
        }

    out = label(table(range(12))).out
    assert label(table(range(45)), out=out).summary["labels"] == 45
    gaps = table(range(12)) | {"label": [*"012012"] + [""] * 54}
    more = save(
        {"id": [*range(60)], "annotator": [1, 2] * 30, "class": table(range(20))["label"]},
        "more.csv",
    )
    assert [each["labels"] for each in label(gaps, "--labels", more).summary["classes"]] == [
        7,
        7,
        6,
    ]
