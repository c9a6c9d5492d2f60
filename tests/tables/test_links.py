"""Edge lists, as people and programs write them."""

import gzip
import io
import json
from decimal import Decimal

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jointgraph.errors import InputError, LimitError
from jointgraph.tables import edge_list, links
from jointgraph.tables.links import table_links
from jointgraph.tables.spreadsheet import write_csv
from jointgraph.tables.table import Table

NUMBERS = ["0", "1", "2", "3", "007"]


def read(given, ids=NUMBERS, told=None, **columns):
    table = Table("t.csv", {"id": ids, **columns}, [*range(2, len(ids) + 2)])
    return table_links(links.edge_list(given, table, "id", None, told), table, "id")


def listed(links):
    return [" ".join(link) for link in zip(*links.columns().values(), strict=True)]


@pytest.fixture
def file(tmp_path):
    def file(content):
        (tmp_path / "e").write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / "e"

    return file


WRITERS = {
    "csv": lambda frame, file, header: frame.to_csv(file, index=False, header=header),
    "tsv": lambda frame, file, header: frame.to_csv(file, index=False, header=header, sep="\t"),
    "spaces": lambda frame, file, header: frame.to_csv(file, index=False, header=header, sep=" "),
    "german": lambda frame, file, header: frame.to_csv(
        file, index=False, header=header, sep=";", decimal=",", encoding="utf-16"
    ),
    "index": lambda frame, file, header: frame.to_csv(file),
    "jsonl": lambda frame, file, header: frame.to_json(file, orient="records", lines=True),
    "parquet": lambda frame, file, header: frame.to_parquet(file),
    "xlsx": lambda frame, file, header: frame.to_excel(file, index=False, header=header),
}
IDS = [*NUMBERS, "7", "a b", "Total", "kg", "#12", "@Łódź", "x,y", "NA", "-1", "source", '5"']


@settings(max_examples=150)
@given(
    links=st.lists(
        st.tuples(*[st.sampled_from(IDS)] * 2, st.sampled_from([0.25, 1, 3, 12.5])), max_size=12
    ),
    kind=st.sampled_from([*WRITERS]),
    names=st.sampled_from([None, ["source", "target"], ["citing", "cited"]]),
    width=st.sampled_from([2, 3]),
    pack=st.sampled_from([bytes, gzip.compress]),
)
def test_an_edge_list_reads_back_whole(tmp_path_factory, links, kind, names, width, pack):
    links, path = [*links, ("1", "2", 2)], tmp_path_factory.getbasetemp() / "edges"
    frame = pd.DataFrame(links, columns=[*(names or ["u", "v"]), "weight"]).iloc[:, :width]
    WRITERS[kind](frame, content := io.BytesIO(), bool(names))
    path.write_bytes(pack(content.getvalue()))
    found = read(path, IDS)
    assert listed(found) == [" ".join([a, b, f"{w:g}"][:width]) for a, b, w in links]
    assert found.unknown == 0
    write_csv(path, found.columns() | {"score": ["0.5000"] * len(links)})
    assert listed(read(path, IDS)) == listed(found)


@pytest.mark.parametrize(
    ("text", "links"),
    [
        ("0,1\n2,3\n", ["0 1", "2 3"]),
        ('# A 5" graph\n# FromNodeId\tToNodeId\n0\t1\n2\t3\n', ["0 1", "2 3"]),
        ("% sym\r  0   1\r2 \t3 \r", ["0 1", "2 3"]),
        (",0,1,2\n0,2,3,0.5\n", ["2 3 0.5"]),
        ("#,source,target\n1,2,3\n", ["2 3"]),
        ("Source,Target,Type,Id,Weight\n0,1,Directed,2,3.0\n", ["0 1 3"]),
        ("weight,to,from\n1,2,3\n", ["3 2 1"]),
        ("year,citing,cited\n1999,2,007\n", ["2 007"]),
        ("My links\nExported,today\n\nsource,target\n0,1\nsource,target\n2,3\n", ["0 1", "2 3"]),
        ('"from" "to"\n"1" "2" "3"\n', ["2 3"]),
        ("0,1,1\n2,3,-1\n", ["0 1 1", "2 3 0"]),
        ("sep=:\n0:1:1,5\n", ["0 1 1.5"]),
        ("source,target,weight\n0,1,\n2,3\n", ["0 1", "2 3"]),
    ],
)
def test_layouts(file, text, links):
    found = read(file(text))
    assert (listed(found), found.unknown) == (links, 0)


@pytest.mark.parametrize("write", [nx.write_edgelist, nx.write_weighted_edgelist])
def test_what_networkx_writes(tmp_path, write):
    edges = [(0, 1, {"kind": "a b", "weight": np.float64(2.5)}), (2, 3, {"weight": 1})]
    write(nx.Graph(edges), tmp_path / "e")
    assert listed(read(tmp_path / "e")) == ["0 1 2.5", "2 3 1"]


def test_equal_numbers_match_where_that_joins_no_two_ids(file, caplog):
    frame = pd.DataFrame([[1, 2.0, 0.5], [Decimal("3.0"), 0, 2], [7, 1, 1], [None, 1, 1]])
    assert listed(read(frame)) == ["1 2 0.5", "3 0 2", "007 1 1"]
    assert "1 of the 4 links name an unknown id" in caplog.text
    assert listed(read(file("1,2.0\n1.0E+00,02\n"))) == ["1 2"] * 2
    assert read(file("007,1\n7,2\n")).unknown == 1
    assert read(file("7.0,1\n7,2\n"), [*NUMBERS, "7"]).unknown == 1
    assert read(file("1.0e+17,1\n2,1\n"), [*NUMBERS, str(10**17)]).unknown == 1


@pytest.mark.parametrize("first", ["T-8,T-9", "x,T-1", "x,y,2"])
def test_a_first_link_to_unknown_ids_is_counted(file, first):
    links = read(file(f"{first}\nT-1,T-2,1\n"), ["T-1", "T-2"])
    assert (listed(links), links.unknown) == (["T-1 T-2 1"], 1)


def test_the_sheet_of_links_is_found_beside_the_table(tmp_path):
    with pd.ExcelWriter(tmp_path / "b.xlsx") as book:
        pd.DataFrame({"id": [1, 2], "size": [2, 3]}).to_excel(book, sheet_name="a", index=False)
        pd.DataFrame({"From": [3], "To": [1]}).to_excel(book, sheet_name="b", index=False)
    assert listed(read(tmp_path / "b.xlsx")) == ["3 1"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        *((f"0,1,1\n2,3,{w}\n", f"line 2: '{w}' is not a weight") for w in ("inf", "x", "")),
        ("0,1,2,3\n", "--link-columns"),
        ("0,1\n1,2\n0,1,2,3\n", "line 3 has 4 cells, where a link has 3"),
        ("a,b,score,strength\n1,2,0.5,0.5\n", "several columns that may be the links' weight"),
        ("1,i1\n2,i1\n", "Only one of its two ends"),
        ("%%MatrixMarket matrix coordinate real general\n2 3 1\n1 3 1\n", "a matrix of 2 × 3"),
        ("<graphml><graph>", "cut off or damaged"),
        ("a,b,c\n1,2,3\n", "do not show a link's two ends"),
        ("source,target\n", "holds no links"),
        ("0,0,1\n1,2,0\n", "every link has the weight 0, or leads from a row to itself"),
        ("1->2\n", "Each line needs two ids"),
        ("p1,p2\np2,p3\n", "did you mean --id 'key'"),
        ("x1,x2\nx2,x3\n", "names 'x2', 'x3'.*known ids are like '0', '1', '2'"),
        (json.dumps({"nodes": [], "links": [], "graph": 1}), "holds no links"),
    ],
)
def test_refusals(file, text, message):
    with pytest.raises(InputError, match=message):
        read(file(text), key=[f"p{n}" for n in range(5)])


def test_a_frame_that_lost_its_first_link_is_refused(file):
    with pytest.raises(InputError, match="header=None"):
        read(pd.read_csv(file("2,3\n0,1\n")))


def test_repeated_ids_are_refused_and_missing_ones_are_not(file, caplog):
    with pytest.raises(InputError, match=r"t\.csv, lines 2, 4 have the same id 'a'"):
        read(file("a,b\n"), ["a", "b", " a"])
    assert listed(read(file("a,b\n,b\n"), ["a", "", "b", ""])) == ["a b"]
    assert "line 3 has no id" in caplog.text


@pytest.mark.parametrize("kind", ["csv", "jsonl", "parquet", "xlsx"])
def test_the_limit(tmp_path, monkeypatch, kind):
    frame = pd.DataFrame({"source": ["1"] * 50, "target": "2"})
    with (tmp_path / "e").open("wb") as file:
        WRITERS[kind](frame, file, True)
    monkeypatch.setattr("jointgraph.tables.table.MAX_ROWS", 5)
    monkeypatch.setattr(edge_list, "MAX_LINKS", 50)
    assert len(listed(read(tmp_path / "e"))) == 50
    for limit in (49, 5):
        monkeypatch.setattr(edge_list, "MAX_LINKS", limit)
        with pytest.raises(LimitError, match=f"limit of {limit} links"):
            read(tmp_path / "e")


@pytest.mark.parametrize("header", ["# source target time", "#source,target,time"])
def test_column_names_in_a_comment_count(file, header):
    assert listed(read(file(f"# from 0 to 3\n{header}\n0,1,2024\n2,3,2025\n"))) == ["0 1", "2 3"]


def test_unnamed_row_numbers_are_not_taken_for_sources(file):
    with pytest.raises(InputError, match="--link-columns"):
        read(file("0,1,3\n1,2,3\n2,0,1\n3,0,2\n"))
