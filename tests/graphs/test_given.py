"""Every form of a given graph gives the same edges."""

import networkx as nx
import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from jointgraph.errors import InputError
from jointgraph.graphs.given import given_edges, links_to_fitted

N = 6
ENDS = st.integers(0, N - 1)


@given(st.lists(st.tuples(ENDS, ENDS, st.integers(1, 3)), min_size=1, max_size=20))
def test_repeats_add_up_the_heavier_direction_counts_and_loops_go(edges):
    directed = np.zeros((N, N))
    for i, j, weight in edges:
        directed[i, j] += weight
    expected = np.maximum(directed, directed.T) * (1 - np.eye(N))

    i, j, weights = np.array(edges).T
    edge_index = np.repeat([i, j], weights, axis=1)
    multigraph = nx.empty_graph(N, nx.MultiDiGraph)
    multigraph.add_weighted_edges_from(edges)
    for graph in (
        directed,
        directed.tolist(),
        sparse.coo_array((weights, (i, j)), shape=(N, N)),
        sparse.lil_matrix(directed),
        torch.tensor(directed).to_sparse(),
        multigraph,
        edge_index,
        torch.tensor(edge_index),
    ):
        np.testing.assert_array_equal(given_edges(graph, N).toarray(), expected)


@pytest.mark.parametrize(
    ("graph", "message"),
    [
        (np.eye(5), r"6 × 6 or a 2 × m edge_index.*\(5, 5\)"),
        ([(0, 1), (1, 2), (2, 3)], "pass its two columns as rows"),
        ([[0, 1], [2, 6]], "names the node 6"),
        ([[0, 1], [2, -1]], "names the node -1"),
        ([[0, 1], [2, 0.5]], "names the node 0.5"),
        (-np.eye(N), "negative weight"),
        (np.full((N, N), np.nan), "NaN"),
        (1j * np.eye(N), "complex"),
        ("edges.csv", "this str is neither"),
        (nx.path_graph(5), "5 nodes.*add_nodes_from"),
        ([[1, 2], [2, 6]], "subtract 1"),
    ],
)
def test_a_graph_that_does_not_fit_is_refused(graph, message):
    with pytest.raises(InputError, match=message):
        given_edges(graph, N)


@pytest.mark.parametrize("graph", [np.ones((5, 5)), np.ones((3, 4)), nx.path_graph(5)])
def test_new_links_must_be_new_rows_by_fitted_rows(graph):
    with pytest.raises(InputError, match=r"here 3 × 5.*A\[new\]\[:, fitted\]"):
        links_to_fitted(graph, 3, 5)
