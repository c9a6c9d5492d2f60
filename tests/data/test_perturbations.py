from collections import Counter
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from scipy import sparse, stats

from jointgraph.data.perturbations import (
    add_edges,
    drop_edges,
    feature_noise,
    label_noise,
    shuffle_nodes,
)
from jointgraph.errors import InputError

KARATE = nx.to_scipy_sparse_array(nx.karate_club_graph(), dtype=float)  # 78 weighted edges


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def edges(graph):
    assert (graph != graph.T).nnz == 0
    return set(nx.from_scipy_sparse_array(graph).edges(data="weight"))


@pytest.mark.parametrize(("level", "count"), [(0.001, 0), (0.5, 39), (1, 78)])
def test_edges_are_added_and_dropped_in_the_stated_number(rng, level, count):
    true = edges(KARATE)
    more, fewer = (edges(change(KARATE, level, rng)["graph"]) for change in (add_edges, drop_edges))
    assert fewer <= true <= more
    assert len(more) - 78 == 78 - len(fewer) == count
    assert all(i != j and weight in KARATE.data for i, j, weight in more)
    assert count == 0 or len({weight for *_, weight in more - true}) > 3


@pytest.mark.parametrize("level", [0.1, 0.5, 1])
def test_shuffled_nodes_keep_the_shape_and_only_that_share_moves(rng, level):
    own_weights = sparse.diags_array([np.arange(1.0, 200) ** 2], offsets=[1], shape=(200, 200))
    path = sparse.csr_array(own_weights + own_weights.T)
    shuffled = shuffle_nodes(path, level, rng)["graph"]
    assert nx.is_isomorphic(nx.Graph(shuffled), nx.Graph(path))
    assert 200 * level - 5 <= np.sum(shuffled.sum(axis=1) != path.sum(axis=1)) <= 200 * level


def test_every_unjoined_pair_is_as_likely_to_be_added(rng):
    path = nx.to_scipy_sparse_array(nx.path_graph(6), dtype=float)
    drawn = Counter(
        edge[:2] for _ in range(200) for edge in edges(add_edges(path, 0.6, rng)["graph"] - path)
    )
    assert set(drawn) == {(i, j) for i, j in combinations(range(6), 2) if j > i + 1}
    assert stats.chisquare(list(drawn.values())).pvalue > 0.05


def test_edges_are_added_to_a_graph_with_more_pairs_than_memory_holds(rng):
    path = sparse.eye_array(200_000, k=1, format="csr")
    assert add_edges(path + path.T, 1, rng)["graph"].nnz == 4 * 199_999


@pytest.mark.parametrize("shape", [(2000, 5), (2000, 2, 5)])
def test_feature_noise_takes_values_from_the_same_column(rng, shape):
    X = rng.normal(size=shape)
    noisy = feature_noise(X, 0.3, rng)["X"]
    assert np.mean(noisy != X) == pytest.approx(0.3, abs=0.02)
    columns = zip(noisy.reshape(2000, -1).T, X.reshape(2000, -1).T, strict=True)
    assert all(np.isin(ours, theirs).all() for ours, theirs in columns)


def test_label_noise_changes_known_labels_alone_and_loses_no_class(rng):
    y = np.array([0] * 10 + [1] * 9 + [2] + [-1] * 20)
    validation = np.array([-1] * 20 + [0, 1] * 5 + [-1] * 10)
    for _ in range(20):
        noisy = label_noise(y, validation, 0.8, rng)
        assert [np.sum(noisy["y"] != y), np.sum(noisy["validation"] != validation)] == [16, 8]
        assert set(noisy["y"][noisy["y"] == y]) == {-1, 0, 1, 2}
        assert np.array_equal(noisy["y"] < 0, y < 0)
        assert np.array_equal(noisy["validation"] < 0, validation < 0)


def test_what_cannot_be_perturbed_is_refused(rng):
    with pytest.raises(InputError, match="3 new edges, but only 0 pairs"):
        add_edges(sparse.csr_array(1 - np.eye(3)), 1, rng)
    with pytest.raises(InputError, match="no features"):
        feature_noise(np.zeros((3, 0)), 0.5, rng)
    with pytest.raises(InputError, match="changes 2 training labels, but only 1"):
        label_noise(np.array([0, 0, 1]), np.full(3, -1), 0.6, rng)
