"""A file or a frame gives what a person changed in it, and nothing that it merely still shows."""

import shutil

import pandas as pd
import pytest

from jointgraph import label_table

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("new", ["Acces", "accès", "Accés"])
def test_a_correction_of_an_accent_or_a_capital_counts(desk, first, new):
    desk.start()
    desk.type_in(fixes := {1: new, 4: new})
    desk.run(desk.out)
    assert desk.labels() == first | fixes


def test_a_label_that_is_typed_on_a_rejected_row_counts(desk):
    rows = [row | {"answer": "accept" * bool(row["label"])} for row in desk.table(labeled=9)]
    rows[8]["answer"] = "reject"
    desk.start(rows)
    assert label_table(desk.out).summary["labels"] == 8
    desk.type_in({8: "Accès"})
    assert label_table(desk.out).summary["labels"] == 9


@pytest.mark.parametrize("name", ["table.csv", "Table.csv", "renamed.csv"])
def test_a_cell_of_the_table_that_has_not_changed_overrules_nothing(desk, first, name):
    desk.start()
    desk.give({0: "bug"})
    rows = desk.table()
    rows[1]["label"], rows[2]["label"] = "bug", ""
    (desk.folder / "table.csv").unlink()
    desk.run(desk.save(rows, name), "--label", "label", "--out", desk.out)
    del first[2]
    assert desk.labels() == first | {0: "bug", 1: "bug"}


def test_a_table_that_is_made_anew_without_labels_removes_none(desk, first):
    desk.start()
    desk.start(desk.table(labeled=0))
    assert desk.labels() == first


def test_a_colleagues_copy_gives_only_what_it_got_since(desk, first):
    desk.start()
    theirs = shutil.copytree(desk.out, desk.folder / "theirs")
    rows = desk.read()
    rows[1]["label"], rows[2]["label"], rows[20]["label"] = "bug", "", "bug"
    desk.save(rows, theirs / "predictions.csv")
    desk.run(theirs)
    desk.give({0: "bug", 21: "Accès"})
    del first[2]
    for _ in range(2):
        desk.run(desk.out, "--labels", theirs)
        assert desk.labels() == first | {0: "bug", 1: "bug", 20: "bug", 21: "Accès"}


def test_a_copy_does_not_undo_what_another_copy_gave(desk, first):
    desk.start()
    desk.give({20: "bug"})
    desk.run(desk.out)
    one, other = (shutil.copytree(desk.out, desk.folder / name) for name in ("one", "other"))
    rows = desk.read()
    rows[20]["label"] = "Accès"
    desk.save(rows, one / "predictions.csv")
    desk.give({21: "bug"})
    for copy in one, other:
        desk.run(copy, "--out", desk.out)
    assert desk.labels() == first | {20: "Accès", 21: "bug"}


def test_a_label_that_is_older_than_the_projects_is_named(desk, first):
    desk.start()
    old = desk.save([{"id": desk.id(n), "label": "bug"} for n in (9, 10)], "old.csv")
    desk.run(desk.out, "--labels", old)
    desk.give({9: "1.10"})
    printed = " ".join(desk.run(desk.out, "--labels", old).split())
    assert "1 labels are not taken" in printed
    assert "line 2 is now '1.10'" in printed


def test_a_frame_that_is_edited_and_passed_again_replaces_what_it_gave(desk, first):
    rows = label_table(pd.DataFrame(desk.table()), "label").predictions
    for name in "bug", "Accès", first[0]:
        rows.loc[[0, 20], "label"] = name
        label_table(rows).save(desk.out)
        assert desk.labels() == first | {0: name, 20: name}


def test_a_part_of_a_frame_drops_no_label_of_its_folder(desk, first):
    (result := label_table(pd.DataFrame(desk.table()), "label")).save(desk.out)
    desk.give({25: "bug"})
    rows = result.predictions.head(20).copy()
    rows.loc[10, "label"] = "Accès"
    label_table(rows).save(desk.out)
    assert desk.labels() == first | {10: "Accès", 25: "bug"}


def test_a_label_column_of_categories_takes_a_new_class(desk, first):
    frame = pd.DataFrame(desk.table()).replace("", None).astype({"label": "category"})
    more = pd.DataFrame({"id": [desk.id(9)], "label": ["other"]})
    found = label_table(frame, "label", labels=more).predictions.label.dropna()
    assert found.to_dict() == first | {9: "other"}


@pytest.mark.parametrize("suffix", [".xlsx", ".ods"])
def test_an_export_that_was_saved_in_another_format_is_named(desk, first, suffix):
    desk.start()
    rows = pd.DataFrame(desk.read())
    rows.loc[20, "label"] = "bug"
    rows.to_excel(path := desk.predictions.with_suffix(suffix), index=False)
    assert "give it to --labels" in " ".join(desk.run(desk.out).split())
    assert "no export" not in desk.run(desk.out, "--labels", path)
    assert desk.labels() == first | {20: "bug"}
