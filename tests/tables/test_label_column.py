import json
import logging

import pytest

from jointgraph.errors import InputError, LimitError
from jointgraph.tables.labels import read_labeled_table
from jointgraph.tables.own_columns import OWN_COLUMNS, with_own_columns
from jointgraph.tables.spreadsheet import write_csv


@pytest.fixture
def read(tmp_path, caplog):
    caplog.set_level(logging.INFO)

    def read(labels, name="label", **options):
        write_csv(tmp_path / "t.csv", {"x": ["1"] * len(labels), name: labels})
        return read_labeled_table(tmp_path / "t.csv", name.strip().lower(), **options)

    return read


def test_classes_survive_as_typed(read):
    typed = ["NA", "None", "-1", "007", "7", "nan", "=x", "1.10", "1.1"]
    data = read([*typed, "", " "])
    assert [data.classes[number] for number in data.y[:-2]] == typed
    assert data.y[-2:].tolist() == [-1, -1]


def test_spellings_are_merged_into_the_commonest_with_a_notice(read, caplog):
    data = read(["bug ", "Bug", "Bug", "1.0", "1", "1", "café", "cafe\u0301"], name=" LABEL")
    assert (data.classes, data.y.tolist()) == (["1", "Bug", "café"], [1, 1, 1, 0, 0, 0, 2, 2])
    assert "Labels merged into 'Bug': 'bug '" in caplog.text
    assert "'label' is taken to mean the column 'LABEL'" in caplog.text


def test_marker(read, caplog):
    assert read(["a", "b", "-1", "-1.0", ""], unlabeled_marker="-1").y.tolist() == [
        0,
        1,
        -1,
        -1,
        -1,
    ]
    assert "counts as a class" not in caplog.text
    assert read(["-1", "+1"]).classes == ["+1", "-1"]
    assert "--unlabeled-marker='-1'" in caplog.text


def test_a_likely_typo_is_pointed_out_and_kept(read, caplog):
    assert "biling" in read(["billing"] * 3 + ["biling", "bug"]).classes
    assert "line 5: the rare label 'biling'" in caplog.text


def test_too_few_or_too_many_classes(read):
    with pytest.raises(InputError, match="has no labels"):
        read(["", ""]).require_two_classes()
    with pytest.raises(InputError, match="only one class, 'a'"):
        read(["a", "A", ""]).require_two_classes()
    with pytest.raises(LimitError, match="201 different labels"):
        read([f"c{row}" for row in range(201)])


def test_a_users_column_with_one_of_our_names_survives_the_round_trip(read, tmp_path):
    table = read(["a", "b"], name="flag").table
    columns = with_own_columns(table, {name: ["ours"] * 2 for name in OWN_COLUMNS})
    assert (columns["flag (input)"], columns["flag"]) == (["a", "b"], ["ours"] * 2)
    write_csv(tmp_path / "back.csv", columns)
    assert read_labeled_table(tmp_path / "back.csv", "flag").table.columns == table.columns


def annotation(*classes, **more):
    return {"id": 1, "result": [{"type": "choices", "value": {"choices": classes}}], **more}


@pytest.mark.parametrize("write", [json.dumps, str])
@pytest.mark.parametrize("wrap", [lambda label: label, annotation])
def test_labels_in_lists_and_annotations(read, write, wrap):
    cells = [[wrap("bug")], [], [wrap("zoo"), wrap("zoo")], [annotation("zoo", was_cancelled=True)]]
    data = read([*(write(json.loads(json.dumps(cell))) for cell in cells), "bug"])
    assert (data.classes, data.y.tolist()) == (["bug", "zoo"], [0, -1, 1, -1, 0])


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        (json.dumps([annotation("a"), annotation("b")]), "line 3: .* disagree: a, b"),
        ('[{"start": 0, "end": 4, "label": "PER"}]', "line 3: .* Export the labels as CSV"),
    ],
)
def test_a_cell_that_is_not_one_class(read, cell, message):
    with pytest.raises(InputError, match=message):
        read(["[]", cell])


def test_brackets_that_are_no_list_of_labels_stay(read):
    assert read(["[0, 10]", "[urgent]", "(10, 20]"]).classes == ["(10, 20]", "[0, 10]", "[urgent]"]


@pytest.mark.parametrize("marker", ["-1", "-1.0", "-1,0"])
def test_minus_one_is_a_marker_or_a_class_or_refused(read, marker):
    assert read(["0", "1", "2", *[marker] * 4]).classes == ["0", "1", "2"]
    assert marker in read(["0", "1", "2", *[marker] * 4, ""]).classes
    assert marker in read(["1", marker, marker]).classes
    for labels in ["0", "1", marker, marker, marker], ["0", "1", "2", marker]:
        with pytest.raises(InputError, match="unlabeled_marker"):
            read(labels)
        assert marker in read(labels, unlabeled_marker="").classes


@pytest.mark.parametrize("marker", ["NA", "?", "NULL", "unlabeled"])
def test_what_most_rows_have_in_place_of_a_gap_is_no_class(read, marker):
    assert read(["a", "b", *[marker] * 3]).classes == ["a", "b"]
