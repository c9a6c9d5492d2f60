"""Labels stay on their rows where rows are equal, or ids and keys are not what they seem."""

import openpyxl
import pandas as pd
import pytest

from jointgraph import label_table

pytestmark = pytest.mark.slow


def survey(numbers, labeled=()):
    """No id, and only six kinds of row."""
    return [
        {"colour": "rgb"[n % 3], "size": "SL"[n // 3 % 2], "label": "xyz"[n % 3] * (n in labeled)}
        for n in numbers
    ]


def cells(desk, column="label"):
    return [row[column] for row in desk.read()]


def type_at(desk, labels):
    rows = desk.read()
    for number, name in labels.items():
        rows[number]["label"] = name
    desk.save(rows, desk.predictions)
    desk.run(desk.out)


def test_equal_rows_keep_their_own_labels_when_the_table_grows(desk):
    desk.start(survey(range(30), range(6)))
    type_at(desk, {12: "y", 24: "z"})
    labels, keys = cells(desk), cells(desk, "row_key")
    desk.start(survey(range(42), [*range(6), 18, 36]))
    labels[18] = "x"
    assert cells(desk) == labels + ["x" * (n == 36) for n in range(30, 42)]
    assert cells(desk, "row_key")[:30] == keys


def test_equal_rows_of_a_sorted_table_are_told_apart_by_their_labels(desk):
    desk.start(rows := survey(range(30), range(6)))
    type_at(desk, {12: "y"})
    before = sorted(zip(cells(desk, "colour"), cells(desk), strict=True))
    desk.start(sorted(rows, key=lambda row: (row["label"], row["size"])))
    assert sorted(zip(cells(desk, "colour"), cells(desk), strict=True)) == before


def test_new_rows_that_equal_old_ones_are_added_once(desk):
    desk.start(survey(range(30), range(6)))
    before = cells(desk)
    june = desk.save(survey([5, 1, 1, 4, 0, 2, 3, 3], [4]), "june.csv")
    for _ in range(2):
        desk.run(desk.out, "--add", june)
    assert cells(desk) == [*before, "", "", "", "y", "", "", "", ""]


def test_a_frame_with_equal_rows_is_saved_over_its_folder(desk):
    frame = pd.DataFrame(survey(range(30), range(6)))
    label_table(frame, "label").save(desk.out)
    type_at(desk, {12: "y"})
    before = cells(desk)
    label_table(frame, "label").save(desk.out)
    assert cells(desk) == before


def test_added_rows_without_ids_leave_the_others_theirs(desk, first):
    desk.start()
    new = [desk.row(n) | {"id": ""} for n in (30, 31)]
    desk.run(desk.out, "--add", desk.save(new, "new.csv"))
    desk.run(desk.out, "--labels", desk.save([{"id": desk.id(9), "label": "bug"}], "more.csv"))
    assert len(desk.read()) == 32
    assert desk.labels() == first | {9: "bug"}


def test_an_id_that_is_used_again_does_not_inherit_a_label(desk):
    desk.start()
    desk.give({29: "bug"})
    desk.run(desk.out)
    before, rows = desk.contents(), desk.table()
    rows[29] |= {"opened": "2026-06-06", "text": "nothing like it w77x"}
    assert "line 31 has" in desk.start(rows, code=2)
    assert desk.contents() == before


def test_labeled_rows_that_the_table_drops_are_named_and_kept_in_a_copy(desk, first):
    desk.start(desk.table(labeled=9))
    assert "3 labeled rows are no longer in the table" in desk.start(desk.table(33, 9)[3:])
    assert [*desk.labels()] == [*range(3, 9)]
    kept = desk.read(desk.out / "predictions.edited-1.csv")
    assert [row["label"] for row in kept[:3]] == [first[n] for n in range(3)]


@pytest.mark.parametrize("columns", [["label"], ["id", "opened", "text", "label"], ["id"]])
def test_an_export_of_which_some_columns_were_sorted_is_refused(desk, columns):
    desk.start(desk.table(labeled=12))
    rows = desk.read()
    pairs = zip(rows, rows[::-1], strict=True)
    desk.save([a | {name: b[name] for name in columns} for a, b in pairs], desk.predictions)
    before = desk.contents()
    assert "shifted" in desk.run(desk.out, code=2)
    assert desk.contents() == before


def test_a_note_under_the_workbook_is_no_row(desk, first):
    desk.start()
    book = openpyxl.load_workbook(desk.workbook)
    book.active.append({[cell.value for cell in book.active[1]].index("label") + 1: "ask Monday"})
    book.save(desk.workbook)
    desk.run(desk.out)
    assert (len(desk.read()), desk.labels()) == (30, first)
    assert (desk.out / "next-rows.edited-1.xlsx").exists()
