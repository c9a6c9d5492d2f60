"""The ends and the weight of a link are found wherever they stand, or the file is refused."""

import json

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import io

from jointgraph.errors import InputError
from jointgraph.tables.links import edge_list, table_links
from jointgraph.tables.table import Table

N, RNG = 60, np.random.default_rng(100)
GRAPH = nx.gnm_random_graph(N, 300, seed=100)
WEIGHTS = RNG.integers(2, 9, 300)
nx.set_edge_attributes(GRAPH, dict(zip(GRAPH.edges, WEIGHTS.tolist(), strict=True)), "weight")
ENDS, WEIGHTED = np.array(GRAPH.edges).T, nx.to_numpy_array(GRAPH)


def matrix(given, ids=range(N), told=None):
    table = Table("t.csv", {"id": [*map(str, ids)]}, [*range(len(ids))])
    links = table_links(edge_list(given, table, "id", None, told), table, "id").matrix().toarray()
    return np.maximum(links, links.T)


@settings(max_examples=100)
@given(
    order=st.permutations(["protein_a", "partner", "kind", "year", "Combined Score", "text_score"]),
    delimiter=st.sampled_from(",;\t|"),
    mark=st.sampled_from(["", "#", "# ", "% "]),
    written=st.sampled_from(["{}", "{:.1f}", "{:.18e}", "{:04}", "P{}"]),
)
def test_columns_in_any_order(tmp_path_factory, order, delimiter, mark, written):
    ends = [[*map(written.format, end)] for end in ENDS.tolist()]
    columns = {"protein_a": ends[0], "partner": ends[1], "Combined Score": WEIGHTS}
    columns |= {"kind": np.arange(300) % 3, "year": 1990 + WEIGHTS, "text_score": 0.5}
    path = tmp_path_factory.getbasetemp() / "links"
    path.write_text(mark + pd.DataFrame(columns)[order].to_csv(index=False, sep=delimiter))
    ids = [written.format(n) for n in range(N)] if "P" in written else range(N)
    np.testing.assert_array_equal(matrix(path, ids), WEIGHTED)


@pytest.mark.parametrize("layout", ["ijw", "wij", "tij", "ikj", "ijwt", "ijs", "tijkk"])
def test_columns_without_names(tmp_path, layout):
    columns = {"i": ENDS[0], "j": ENDS[1], "w": WEIGHTS, "k": np.arange(300) % 3}
    columns |= {"t": np.arange(300) // 2 * 20, "s": 1_700_000_000 + RNG.integers(10**6, size=300)}
    columns["k"] = np.array([*"abc"])[columns["k"]] if "kk" in layout else columns["k"]
    np.savetxt(tmp_path / "links", np.transpose([columns[name] for name in layout]), "%s")
    expected = WEIGHTED if "w" in layout else WEIGHTED > 0
    np.testing.assert_array_equal(matrix(tmp_path / "links"), expected)


def node_link(key):
    return lambda graph, path: path.write_text(
        json.dumps(nx.node_link_data(graph, edges=key), indent=1)
    )


@pytest.mark.parametrize("name", [int, "nœud {}".format])
@pytest.mark.parametrize(
    "write", [nx.write_graphml, nx.write_gml, nx.write_gexf, node_link("links"), node_link("edges")]
)
def test_graph_files_go_by_their_nodes_names(tmp_path, write, name):
    graph, ids = nx.Graph(), [*map(name, range(N))]
    graph.add_weighted_edges_from((ids[a], ids[b], w) for a, b, w in GRAPH.edges(data="weight"))
    write(graph, tmp_path / "links")
    np.testing.assert_array_equal(matrix(tmp_path / "links", ids), WEIGHTED)


def test_graphs_and_matrices_in_python(tmp_path):
    ids = [f"n{n}" for n in range(N)]
    named = nx.Graph(GRAPH)
    nx.set_node_attributes(named, dict(enumerate(ids)), "name")
    for given_ in named, pd.DataFrame(WEIGHTED, ids, ids).iloc[::-1]:
        np.testing.assert_array_equal(matrix(given_, ids), WEIGHTED)
    io.mmwrite(tmp_path / "links.mtx", nx.to_scipy_sparse_array(GRAPH), symmetry="symmetric")
    for first in 0, 1:
        found = matrix(tmp_path / "links.mtx", range(first, N + first))
        np.testing.assert_array_equal(found, WEIGHTED)


def test_a_sif_line_may_have_several_targets(tmp_path):
    lines = (" ".join(map(str, [node, "pp", *GRAPH[node]])) for node in GRAPH)
    (tmp_path / "links.sif").write_text("\n".join(lines))
    np.testing.assert_array_equal(matrix(tmp_path / "links.sif"), WEIGHTED > 0)


@pytest.mark.parametrize(
    ("name", "signs"),
    [
        ("sign", [1, -1]),
        ("sign", [1, 0]),
        ("polarity", "+-"),
        ("x", ["trusts", "distrusts"]),
        ("rating", [1, -3]),
    ],
)
def test_distrust_is_no_link(name, signs):
    frame = pd.DataFrame({"a": ENDS[0], "b": ENDS[1], name: [signs[w % 2] for w in WEIGHTS]})
    np.testing.assert_array_equal(matrix(frame), (WEIGHTED > 0) & (WEIGHTED % 2 == 0))


@pytest.mark.parametrize("shift", [1, -1])
def test_ids_that_are_off_by_one_are_refused_with_the_way_out(shift):
    frame, ids = pd.DataFrame(ENDS.T + 1), range(1 + shift, N + 1 + shift)
    with pytest.raises(InputError, match="off by one") as error:
        matrix(frame, ids)
    np.testing.assert_array_equal(matrix(frame, ids, str(error.value).split("'")[2]), WEIGHTED > 0)


def test_row_numbers_are_not_taken_for_ids_but_a_part_of_a_graph_is_read():
    with pytest.raises(InputError, match="seems to count the rows"):
        matrix(pd.DataFrame(ENDS.T), range(0, 2 * N, 2))
    np.testing.assert_array_equal(matrix(GRAPH, range(1, 40)), WEIGHTED[1:40, 1:40])


@pytest.mark.parametrize(
    ("names", "things"),
    [(["user", "movieId"], N), (["reader_id", "zine_id"], 55), ([0, 1], 20), ([0, 1], 150)],
)
def test_users_and_items_are_refused_unless_the_columns_are_named(names, things):
    rng = np.random.default_rng(100)
    frame = pd.DataFrame(rng.integers([N, things], size=(900, 2)), columns=names)
    with pytest.raises(InputError, match=r"two kinds of thing.*--link-columns"):
        matrix(frame)
    assert matrix(frame, told="1,2").any()


@pytest.mark.parametrize(
    "names", [["user_id", "friend_id"], ["paper_id", "cited_article_id"], [0, 1]]
)
def test_two_ends_of_one_kind_are_not(names):
    np.testing.assert_array_equal(matrix(pd.DataFrame(ENDS.T, columns=names)), WEIGHTED > 0)


@pytest.mark.parametrize(
    "more",
    [
        {"strand": WEIGHTS % 2 * 2 - 1, "is_final": WEIGHTS % 2, "source_count": WEIGHTS - 2},
        {"from": WEIGHTS, "to": WEIGHTS + 1},
        {"confidence": [None, *[1] * 299]},
    ],
)
def test_other_columns_take_no_link_away(more):
    frame = pd.DataFrame({"person1": ENDS[0], "person2": ENDS[1]} | more)
    np.testing.assert_array_equal(matrix(frame), WEIGHTED > 0)


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"a": ENDS[0], "b": ENDS[1], "x": WEIGHTS % 2 * 2 - 1}, "may tell trust from distrust"),
        ({"user_id": ENDS[0], "item_id": "I1", "plays": ENDS[1]}, "Only one of its two ends"),
        (dict(enumerate([*ENDS, WEIGHTS, WEIGHTS[::-1]])), "several columns that may be"),
    ],
)
def test_columns_that_may_mean_two_things_are_refused(columns, message):
    with pytest.raises(InputError, match=message):
        matrix(pd.DataFrame(columns))


def test_json_as_cytoscape_writes_it(tmp_path):
    (tmp_path / "links").write_text(json.dumps(nx.cytoscape_data(nx.relabel_nodes(GRAPH, str))))
    np.testing.assert_array_equal(matrix(tmp_path / "links"), WEIGHTED)
