import numpy as np
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from jointgraph.data import own
from jointgraph.data.checksums import content_checksum
from jointgraph.data.corpora import newsgroups, trec
from jointgraph.data.splits import by_count, by_ratio, per_class
from jointgraph.errors import InputError


@pytest.fixture(scope="module")
def catalog(root):
    return yaml.safe_load((root / "workflow/catalog/data.yaml").read_text())["catalog"]


@pytest.mark.parametrize(("name", "size"), [("comp", 1945), ("rel", 1796), ("sports", 1993)])
def test_the_newsgroup_pairs_have_the_papers_sizes(shared_data, catalog, name, size):
    data = newsgroups(shared_data / "20news-bydate.tar.gz", **catalog["datasets"][name]["settings"])
    assert len(data.inputs) == len(data.labels) == size


def test_trec_has_the_posters_size_and_classes(shared_data, catalog):
    file = shared_data / "train_5500.label"
    data = trec(file)
    assert (len(data.inputs), data.classes) == (5452, ["ABBR", "DESC", "ENTY", "HUM", "LOC", "NUM"])
    assert not any(text.startswith(tuple(f"{c}:" for c in data.classes)) for text in data.inputs)
    assert content_checksum(file) == catalog["sources"]["trec-questions"]["content_checksum"]


@given(
    st.lists(st.integers(12, 80), min_size=2, max_size=5), st.floats(0.2, 0.9), st.integers(0, 99)
)
def test_a_ratio_split_is_a_stratified_partition(sizes, ratio, seed):
    labels = np.concatenate([np.repeat(np.arange(len(sizes)), sizes), [-1, -1]])
    split = by_ratio(labels, [str(size) for size in sizes], seed, ratio)
    assert sorted([*split.train, *split.validation, *split.test]) == list(range(sum(sizes)))
    train, validation, test = (np.bincount(labels[rows]) for rows in vars(split).values())
    assert np.abs(train - (1 - ratio) * np.array(sizes)).max() <= 0.5
    assert np.abs(validation - test).max() <= 1
    assert abs(validation.sum() - test.sum()) <= 1


def test_a_ratio_that_leaves_a_class_without_labels_is_refused():
    with pytest.raises(InputError, match="class 'rare'"):
        by_ratio(np.repeat([0, 1], [100, 3]), ["common", "rare"], 0, 0.9)


@given(
    st.lists(st.integers(40, 80), min_size=2, max_size=5), st.integers(10, 30), st.integers(0, 20)
)
def test_a_count_split_is_a_stratified_partition(sizes, count, held_out):
    labels = np.concatenate([np.repeat(np.arange(len(sizes)), sizes), [-1, -1]])
    split = by_count(labels, [str(size) for size in sizes], 0, count, held_out)
    assert sorted([*split.train, *split.validation, *split.test]) == list(range(sum(sizes)))
    assert (len(split.train), len(split.validation)) == (count, held_out)
    quotas = count * np.array(sizes) / sum(sizes)
    assert np.abs(np.bincount(labels[split.train]) - quotas).max() < 1.5


def test_counts_reach_every_class():
    labels, classes = np.repeat([0, 1], [500, 9]), ["common", "rare"]
    assert np.bincount(labels[by_count(labels, classes, 0, 5).train]).tolist() == [4, 1]
    split = by_count(labels, classes, 0, 2, 3, per_class=True)
    counts = [np.bincount(labels[rows]).tolist() for rows in vars(split).values()]
    assert counts == [[2, 2], [3, 3], [495, 4]]
    with pytest.raises(InputError, match="from 2, not 1"):
        by_count(labels, classes, 0, 1)
    with pytest.raises(InputError, match="Choose a lower count"):
        by_count(labels, classes, 0, 500, 500)


@pytest.fixture
def table(tmp_path):
    (tmp_path / "t.csv").write_text(
        "size,kind,part\n1.5,a,Train\n2.5,b,train\n3.5,a, TEST\n4.5,,\n"
    )
    return tmp_path / "t.csv"


def test_own_features_graph_and_split(table, tmp_path):
    W = sparse.csr_array(1 - np.eye(4))
    np.save(tmp_path / "X.npy", np.eye(4))
    sparse.save_npz(tmp_path / "W.npz", W)
    data = own.table(table, "kind", features=tmp_path / "X.npy", graph=tmp_path / "W.npz")
    assert (data.labels.tolist(), data.classes) == ([0, 1, 0, -1], ["a", "b"])
    assert np.array_equal(data.inputs, np.eye(4))
    assert np.array_equal(data.graph.toarray(), W.toarray())
    split = own.fixed_split(data.labels, table, "part")
    assert [rows.tolist() for rows in vars(split).values()] == [[0, 1], [], [2]]


@pytest.mark.parametrize(
    ("role", "array", "message"),
    [
        ("features", np.eye(3), "has 3"),
        ("features", np.full((4, 2), np.nan), "row 1, column 1"),
        ("features", np.array([{}] * 4), "pickled objects are not read"),
        ("graph", np.eye(3), "4 rows"),
    ],
)
def test_a_bad_array_file_is_named(table, tmp_path, role, array, message):
    np.save(tmp_path / "bad.npy", array)
    with pytest.raises(InputError, match=f"bad.npy.*{message}"):
        own.table(table, "kind", **{role: tmp_path / "bad.npy"})


def test_a_graph_whose_edges_go_one_way_is_read_as_undirected(table, tmp_path):
    np.save(tmp_path / "graph.npy", np.triu(np.ones((4, 4))))
    graph = own.table(table, "kind", graph=tmp_path / "graph.npy").graph
    np.testing.assert_array_equal(graph.toarray(), 1 - np.eye(4))


def test_per_class_can_deal_half_of_the_other_points_to_validation():
    labels = np.repeat([0, 1], [12, 22])
    split = per_class(labels, ["a", "b"], 0, count=2, validation=True)
    parts = split.train, split.validation, split.test
    assert [np.bincount(labels[rows]).tolist() for rows in parts] == [[2, 2], [5, 10], [5, 10]]
    assert sorted(np.concatenate(parts)) == list(range(34))
