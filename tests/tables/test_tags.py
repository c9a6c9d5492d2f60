"""Cells of several labels."""

import csv
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jointgraph.errors import InputError
from jointgraph.tables.labels import read_labeled_table
from jointgraph.tables.tags import LIST, TagSyntax

ROWS = [["bug"], ["bug", "billing"], ["billing"], ["ui", "bug", "billing"], ["ui"]]
TAGS = [[0, 1, 0], [1, 1, 0], [1, 0, 0], [1, 1, 1], [0, 0, 1]]


@pytest.fixture
def read(tmp_path):
    def read(cells, more=None, **options):
        columns = {"n": range(len(cells)), "label": cells, **(more or {})}
        with (tmp_path / "t.csv").open("w", newline="") as file:
            csv.writer(file).writerows([columns, *zip(*columns.values(), strict=True)])
        return read_labeled_table(tmp_path / "t.csv", "label", **options)

    return read


def annotation(tags):
    return {"was_cancelled": False, "result": [{"value": {"choices": tags}}] * bool(tags)}


@pytest.mark.parametrize(
    ("write", "separator"),
    [
        *((mark.join, mark) for mark in (";", "; ", ",", ", ", "|", "#", "\n")),
        (" | ".join, "| "),
        (lambda tags: "".join(f"{tag.upper()[0]}{tag[1:]};" for tag in tags), ";"),
        (lambda tags: " ".join(f"#{tag}" for tag in tags), "#"),
        (json.dumps, LIST),
        (repr, LIST),
        (lambda tags: repr(tags).replace(",", ""), LIST),
        (lambda tags: json.dumps({"choices": tags}) if tags[1:] else tags[0], LIST),
        (lambda tags: json.dumps([annotation(tags)]), LIST),
        (lambda tags: json.dumps([annotation(tags), annotation(tags[::-1])]), LIST),
    ],
)
def test_every_way_to_write_tags_gives_the_same_matrix(read, write, separator):
    data = read([*map(write, ROWS), "", "(None)"])
    assert [name.lower() for name in data.classes] == ["billing", "bug", "ui"]
    assert data.tags.tolist() == [*TAGS, [-1] * 3, [0] * 3]
    assert data.syntax.separator == separator


@pytest.mark.parametrize(
    "classes",
    [
        ["card, lost", "card, stolen", "phone, lost", "phone, stolen"],
        ["Science, Technology", "Science", "Sport"],
        ["billing|refund", "billing|invoice", "billing"],
        ["C#", "C", "C# basics", "F#"],
        ["Ticket #1", "Ticket #2", "Ticket"],
        ["1", "1,5", "2", "2,5", "3", "4,5", "4", "5"],
        ["[0, 10]", "[10, 20]"],
        ["yes", "no", "(none)", "yes; with changes"],
        ['["A, B"]', '["A"]', '["B"]'],
    ],
)
def test_a_class_with_a_mark_in_its_name_stays_one(read, classes):
    data = read([*classes, ""])
    assert data.tags is None
    assert len(data.classes) == len(classes)


def test_the_options_overrule_the_cells(read):
    assert read(["a;b", "a", "b", ""], multi_label=False).classes == ["a", "a;b", "b"]
    assert read(["a, b", "c, d", ""], multi_label=True).classes == [*"abcd"]


def test_another_separator_parts_only_known_tags(read):
    data = read(["a;b", "b;c", "a", "card, lost", "a, c", "b|new", ""])
    assert data.classes == ["a", "b", "c", "card, lost", "new"]
    assert data.names[3:6] == ["card, lost", "a;c", "b;new"]


def test_numbered_tags_are_no_decimals(read):
    assert read(["0,1", "2,3,0", "1", "2", "3", "1,0", ""]).names[-2] == "0,1"


def test_a_name_may_end_on_a_separator(read):
    assert read(["C#, Go", "C, Go", "Go", "C#", "C", "C#,Go", ""]).names[-2] == "C#, Go"


@pytest.mark.parametrize(
    ("cells", "classes"),
    [
        (["[1 2]", "[1]"], "12"),
        (["[1, 2]", "[1, 2, 3]"], "123"),
        (["""["it's" 'b, c']"""], ["b, c", "it's"]),
    ],
)
def test_lists_as_numpy_prints_them(read, cells, classes):
    assert read([*cells, ""]).classes == [*classes]


def test_label_studio_nests_only_the_rows_with_several(tmp_path):
    rows = [{"n": 1, "topic": "a"}, {"n": 2, "topic": {"choices": ["a", "b"]}}, {"n": 3}]
    (path := tmp_path / "min.json").write_text(json.dumps(rows))
    assert read_labeled_table(path, "topic").tags.tolist() == [[1, 0], [1, 1], [-1, -1]]


def test_an_empty_list_is_unlabeled_unless_a_tool_says_that_it_was_read(read):
    cells = ['["a", "b"]', "[]", "[]", json.dumps([annotation([])]), '["a"]']
    assert read(cells).names[1:4] == ["", "", "(none)"]
    answers = {"answer": ["accept", "accept", "ignore", "accept", "reject"]}
    assert read(cells, answers).names[1:] == ["(none)", "", "(none)", ""]


def test_annotators_who_disagree_give_no_tags(read):
    with pytest.raises(InputError, match=r"line 2: .* disagree: a, b"):
        read([json.dumps([annotation(["a"]), annotation(["b"])]), '["a", "b"]'])


@given(
    st.sets(st.sampled_from(["a", "b c", "é", "1", "0", "x.y", '"q"', "=1+1"])),
    st.sampled_from([";", "; ", ",", ", ", "|", "#", LIST]),
)
def test_what_is_joined_is_split_again(tags, separator):
    syntax = TagSyntax(separator)
    assert {*syntax.split(syntax.written(syntax.join(tags)))} == tags
