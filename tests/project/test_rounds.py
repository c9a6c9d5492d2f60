"""One project over several rounds, as people really work on it."""

import json
import pickle
import shutil
import sqlite3
from contextlib import closing

import openpyxl
import pandas as pd
import pytest

from jointgraph import label_table
from jointgraph.errors import InputError
from jointgraph.labeling import fitting
from jointgraph.labeling.output.folder import locked
from jointgraph.project.record import Record

pytestmark = pytest.mark.slow


def fill(desk, labels, path=None, change=lambda name, cell: cell):
    """Type into the workbook's first rows. Return the labels by row."""
    book = openpyxl.load_workbook(desk.workbook)
    header, *lines = book.active.iter_rows()
    rows, given = [dict(zip((c.value for c in header), line, strict=True)) for line in lines], {}
    for row, name in zip(rows, labels, strict=False):
        row["label"].value = given[desk.number({"text": row["text"].value})] = name
    for row in rows:
        for name, cell in row.items():
            cell.value = change(name, cell.value)
    book.save(path or desk.workbook)
    return given


def summary(folder):
    return json.loads((folder / "summary.json").read_text())


def test_every_export_is_written_again_from_the_record(desk):
    desk.start(None, "--ignore", "opened", "--probabilities")
    before = desk.contents()
    for name in before.keys() - {"project.sqlite"}:
        (desk.out / name).unlink()
    (desk.folder / "table.csv").unlink()
    desk.run(desk.out)
    assert desk.contents().keys() == before.keys()
    assert desk.contents()["predictions.csv"] == before["predictions.csv"]


def test_a_table_needs_out(desk):
    assert "--out" in desk.run(desk.save(desk.table()), "--label", "label", code=2)


def test_labels_stay_with_their_column(desk, first):
    desk.start()
    desk.give({10: "bug"})
    desk.give({11: "glad", 12: "sad"}, label="mood")
    desk.run(desk.out, "--label", "mood")
    desk.type_in({13: "bug"})
    desk.run(desk.out)
    assert desk.labels() == first | {10: "bug", 13: "bug"}
    assert desk.labels(column="mood") == {11: "glad", 12: "sad"}


def test_a_correction_outlasts_the_file_that_it_corrects_and_can_be_taken_back(desk, first):
    desk.start()
    old = shutil.copy(desk.predictions, desk.folder / "old.csv")
    given = fill(desk, ["bug"] * 3, book := desk.folder / "filled.xlsx")
    desk.run(desk.out, "--labels", book)
    desk.type_in(fixes := {min(given): "Accès", max(given): "", 0: "bug"})
    assert "3 of the table's labels are replaced or removed" in desk.run(desk.out)
    expected = {n: name for n, name in (first | given | fixes).items() if name}
    for file in book, shutil.copy(book, desk.folder / "again.xlsx"), old:
        desk.run(desk.out, "--labels", file)
        assert desk.labels() == expected
    desk.type_in(given | {0: "1.10"})
    desk.run(desk.out)
    assert desk.labels() == first | given
    with closing(Record(desk.out / "project.sqlite")) as record:
        events = [event for _, event in record.events if event.key == desk.read()[0]["row_key"]]
    assert [event.label for event in events] == ["1.10", "bug", "1.10"]


def test_an_export_that_stayed_open_gives_only_what_was_typed(desk, first):
    desk.start()
    rows = desk.read()
    desk.give({0: "bug", 20: "bug"})
    desk.run(desk.out)
    rows[21]["label"] = "Accès"
    desk.save(rows, desk.predictions)
    desk.run(desk.out)
    assert desk.labels() == first | {0: "bug", 20: "bug", 21: "Accès"}


def test_the_workbook_is_merged_in_place_and_counts_as_asked_for(desk, first):
    desk.start()
    given = fill(desk, ["bug", "Accès"] * 3)
    desk.run(desk.out)
    assert desk.labels() == first | given
    assert summary(desk.out)["by_priority"]
    assert not [*desk.out.glob("*edited*")]


@pytest.mark.parametrize("kind", ["another table", "shifted table", "shifted ids"])
def test_a_workbook_of_other_rows_is_refused(desk, new_desktop, kind):
    desk.start()
    other, rows, before = new_desktop(), desk.table(), desk.contents()
    for n, row in enumerate(rows):
        row |= {
            "another table": {"text": f"some other thing w{n}x"},
            "shifted table": {"id": desk.id(n + 1)},
        }.get(kind, {})
    other.start(rows)
    shifts = kind == "shifted ids"
    fill(
        other,
        ["bug"] * 9,
        change=lambda name, cell: str(int(cell) - 1) if name == "id" and shifts else cell,
    )
    assert "shifted" in desk.run(desk.out, "--labels", other.workbook, code=2)
    assert desk.contents() == before


def test_an_export_that_was_sorted_without_its_keys_is_refused(desk):
    desk.start()
    rows = desk.read()
    desk.save(
        [a | {"row_key": b["row_key"]} for a, b in zip(rows[::-1], rows, strict=True)],
        desk.predictions,
    )
    assert "keys have shifted" in desk.run(desk.out, code=2)


def test_a_label_that_may_be_either_of_two_classes_is_not_guessed(desk, first):
    desk.start([row | {"label": row["label"].replace("bug", "1.1")} for row in desk.table()])
    desk.type_in({10: "1.10", 11: "Accès"})
    desk.predictions.write_bytes(desk.predictions.read_bytes().replace(b",1.10,", b",1.1,"))
    assert "1 labels are not taken" in desk.run(desk.out)
    assert desk.labels() == first | {2: "1.1", 5: "1.1", 11: "Accès"}
    assert (desk.out / "predictions.edited-1.csv").exists()


def test_edits_to_other_cells_are_counted_kept_and_taken_by_add(desk, first):
    desk.start()
    rows = [row | {"id": f"{float(row['id']):.5E}"} for row in desk.read()[:-1]]
    rows[7] |= {"text": "a whole new text w7x", "label": "bug"}
    desk.save(rows, desk.predictions)
    printed = desk.run(desk.out)
    assert "30 cells outside the label column differ" in printed
    assert "lacks 1 rows" in printed
    assert [row["text"] for row in desk.read()] == [row["text"] for row in desk.table()]
    desk.run(desk.out, "--add", desk.out / "predictions.edited-1.csv")
    fixed = desk.save([{"id": desk.id(8), "text": "and another w8x"}], "fixed.csv")
    desk.run(desk.out, "--add", fixed)
    assert [row["text"] for row in desk.read()[7:9]] == ["a whole new text w7x", "and another w8x"]
    assert [row["id"] for row in desk.read()] == [row["id"] for row in desk.table()]
    assert desk.labels() == first | {7: "bug"}


def test_a_correction_in_the_wrong_column_is_kept_and_named(desk):
    desk.start()
    desk.type_in({20: "mine"}, "predicted_label")
    assert "1 cells of predicted_label were changed" in desk.run(desk.out)
    assert "mine" in (desk.out / "predictions.edited-1.csv").read_text()


@pytest.mark.parametrize("has_id", [True, False])
def test_the_first_table_grows_is_typed_into_and_saved_by_a_spreadsheet(desk, first, has_id):
    desk.start(desk.table(has_id=has_id))
    keys = [row["row_key"] for row in desk.read()]
    desk.give({0: "bug", 20: "bug", 21: "Accès"})
    rows = desk.table(40, has_id=has_id)
    rows[10]["label"], rows[1]["label"] = "bug", ""
    del rows[21:23]
    desk.start([row | {"opened": f"1/{int(row['opened'][-2:])}/2025"} for row in rows[::-1]])
    del first[1]
    assert desk.labels() == first | {0: "bug", 10: "bug", 20: "bug", 21: "Accès"}
    now = {desk.number(row): row["row_key"] for row in desk.read()}
    assert [*now] == [*map(desk.number, rows[::-1]), 21]
    assert [now[n] for n in range(22)] == keys[:22]
    assert [each["labels"] for each in summary(desk.out)["history"]] == [6, 8]


@pytest.mark.parametrize("has_id", [True, False])
def test_add_repeats_no_row_and_its_rows_outlast_the_first_command(desk, first, has_id):
    desk.start(desk.table(has_id=has_id))
    new = desk.save([desk.row(n, "bug" * (n == 32), has_id) for n in range(25, 35)], "new.csv")
    for _ in range(2):
        desk.run(desk.out, "--add", new)
    desk.start(desk.table(has_id=has_id))
    assert [*map(desk.number, desk.read())] == [*range(35)]
    assert desk.labels() == first | {32: "bug"}


def test_new_rows_that_take_old_ids_are_refused(desk):
    desk.start()
    rows = [desk.row(100 + n) | {"id": desk.id(n)} for n in range(10)]
    assert "ids of their own" in desk.run(desk.out, "--add", desk.save(rows, "new.csv"), code=2)


def test_added_numbers_keep_their_own_decimal_mark(desk):
    desk.start([row | {"kg": f"{n}.5"} for n, row in enumerate(desk.table())])
    (new := desk.folder / "new.csv").write_text("text;kg\nlate w40x;1,250\nsoon w41x;2,5\n")
    assert label_table(desk.out, add=new).predictions.kg.tolist()[-2:] == ["1.25", "2,5"]


@pytest.mark.parametrize("only_copy", [None, "page", "export", "table is gone"])
def test_another_table_replaces_a_project_only_if_no_label_is_lost(desk, only_copy):
    desk.start()
    rows = [
        row | {"text": f"some other thing {n % 2} w{n}x"}
        for n, row in enumerate(desk.table(labeled=9))
    ]
    other = desk.save(rows, "other.csv")
    {
        "page": lambda: desk.give({20: "bug"}),
        "export": lambda: desk.type_in({20: "bug"}),
        "table is gone": (desk.folder / "table.csv").unlink,
    }.get(only_copy, lambda: None)()
    before = desk.contents()
    desk.run(other, "--label", "label", "--out", desk.out, code=2 if only_copy else 0)
    assert (desk.contents() == before) == bool(only_copy)
    if only_copy:
        with pytest.raises(InputError, match="only copy"):
            label_table(other, "label").save(desk.out)


def test_a_copy_keeps_the_keys_and_its_own_later_labels(desk, first):
    desk.start()
    before = desk.contents()
    desk.run(desk.out, "--out", copy := desk.folder / "copy")
    assert desk.contents() == before
    rows = desk.read(copy / "predictions.csv")
    assert rows == desk.read()
    rows[0]["label"] = rows[20]["label"] = "bug"
    desk.save(rows, copy / "predictions.csv")
    desk.give({21: "Accès"})
    desk.run(desk.out, "--out", copy)
    assert desk.labels(copy) == first | {0: "bug", 20: "bug", 21: "Accès"}
    desk.run(desk.out, "--labels", copy)
    assert desk.labels() == desk.labels(copy)


def test_a_moved_folder_has_its_links_and_those_of_rows_to_come(desk):
    links = desk.save(
        [{"source": desk.id(n), "target": desk.id(n + 3)} for n in range(30)], "e.csv"
    )
    desk.start(None, "--links", links, "--id", "id")
    before = desk.read()
    links.unlink()
    moved = desk.out.rename(desk.folder / "moved")
    desk.run(moved)
    assert desk.read(moved / "predictions.csv") == before
    desk.run(moved, "--add", desk.save([desk.row(30)], "new.csv"))
    assert summary(moved)["links"]["used"] == 28


def test_pictures_are_named_when_they_are_missing_and_added_from_anywhere(
    desk, photos, image_model
):
    new = desk.folder / "new"
    new.mkdir()
    (photos / "red 19.png").rename(new / "red 19.png")
    desk.run(photos, "--image-encoder", image_model, "--out", desk.out)
    for _ in range(2):
        desk.run(desk.out, "--add", new)
    assert [(row["predicted_label"], row["flag"]) for row in desk.read()[39:]] == [("red", "")]
    photos.rename(photos.with_name("elsewhere"))
    assert f"no longer in {photos}" in desk.run(desk.out, code=2)


def test_a_second_writer_is_told(desk):
    desk.start()
    result = label_table(desk.out)
    with locked(desk.out):
        assert "is open on" in desk.run(desk.out, code=2)
        with pytest.raises(InputError, match="is open on"):
            result.save(desk.out)
        desk.run(desk.out, "--out", desk.folder / "copy")


def test_what_is_typed_during_a_fit_is_merged_too(desk, first, monkeypatch):
    desk.start()
    typing, fit = [lambda: desk.type_in({20: "bug"})], fitting.label_rows
    monkeypatch.setattr(
        fitting, "label_rows", lambda *a, **k: [fit(*a, **k), typing and typing.pop()()][0]
    )
    desk.run(desk.out)
    assert desk.labels() == first | {20: "bug"}


def test_a_round_that_fails_stores_nothing(desk):
    desk.start()
    before = desk.contents()
    desk.run(desk.out, "--add", desk.save([desk.row(40)], "new.csv"), "--numeric", "text", code=2)
    assert desk.contents() == before


def test_a_record_that_cannot_be_read_is_named_and_can_be_done_without(desk, first):
    desk.start(None, "--ignore", "opened")
    keys, whole = (
        [row["row_key"] for row in desk.read()],
        (path := desk.out / "project.sqlite").read_bytes(),
    )
    with closing(sqlite3.connect(path)) as later:
        later.execute("PRAGMA user_version = 99")
    assert "later jointgraph" in desk.run(desk.out, code=2)
    for content in whole[: len(whole) // 2], b"", b"no database" * 99:
        path.write_bytes(content)
        assert "project.sqlite is damaged" in desk.run(desk.out, code=2)
    path.unlink()
    desk.run(desk.out)
    assert (desk.labels(), [row["row_key"] for row in desk.read()]) == (first, keys)
    assert summary(desk.out)["options"]["ignore"] == ["opened"]


def test_a_frame_carries_the_record_but_not_its_cells(desk, first, tmp_path):
    frame = pd.DataFrame(desk.table()).assign(secret="needle", n=lambda rows: rows.index % 3)
    fix = pd.DataFrame({"id": [desk.id(20)], "label": ["bug"]})
    rows = pickle.loads(pickle.dumps(label_table(frame, "label", labels=fix, seed=3))).predictions
    assert b"needle" not in Record.from_text(rows.attrs["jointgraph"]["record"]).content()
    rows.loc[[20, 0], "label"] = "Accès", None
    rows[::-1].to_parquet(tmp_path / "rows.parquet")
    added = [desk.row(30) | {"n": 7}]
    result = label_table(pd.read_parquet(tmp_path / "rows.parquet"), labels=fix, add=added)
    assert result.summary["options"]["seed"] == 3
    assert result.predictions.n.tolist() == [*frame.n[::-1], 7]
    result.save(desk.out)
    del first[0]
    assert desk.labels() == first | {20: "Accès"}


def test_a_script_that_runs_again_keeps_the_folders_labels(desk, first):
    frame = pd.DataFrame(desk.table())
    label_table(frame, "label").save(desk.out)
    desk.give({0: "bug", 20: "bug"})
    frame.loc[21, "label"] = "Accès"
    label_table(frame, "label").save(desk.out)
    assert desk.labels() == first | {0: "bug", 20: "bug", 21: "Accès"}
    assert summary(desk.out)["labels"] == 8


def test_one_id_on_a_wholly_other_row_is_refused_and_an_edited_cell_is_not(desk, first):
    desk.start()
    rows = [desk.row(n, "bug") for n in range(10, 20)]
    rows[0]["text"] = "something else"
    desk.run(desk.out, "--labels", desk.save(rows, "edited.csv"))
    assert desk.labels() == first | dict.fromkeys(range(10, 20), "bug")
    rows[0]["opened"] = "2020-02-02"
    for option in "--labels", "--add":
        assert "line 2 has" in desk.run(desk.out, option, desk.save(rows, "other.csv"), code=2)
