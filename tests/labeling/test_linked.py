"""How links bear on the priority, on unfamiliar rows and on the verdict."""

import numpy as np
import pytest
from scipy import sparse

from jointgraph.data.splits import only
from jointgraph.graphs.given import undirected
from jointgraph.labeling.round.labeling_round import label_rows
from jointgraph.labeling.round.linked import LinkGain

N, CLASSES = 240, 4
TRUTH = np.arange(N) % CLASSES


def links(within, seed=100):
    """Each row links to four others, which are of its class with the probability `within`."""
    rng, sources = np.random.default_rng(seed), np.repeat(np.arange(N), 4)
    targets = rng.integers(N, size=len(sources))
    alike = rng.random(len(sources)) < within
    targets[alike] += TRUTH[sources[alike]] - TRUTH[targets[alike]]
    return undirected(sparse.csr_array((np.ones(len(sources)), (sources, targets)), shape=(N, N)))


def features(apart):
    return apart * np.eye(12)[TRUTH] + np.random.default_rng(100).normal(size=(N, 12))


@pytest.mark.parametrize("X", [np.empty((N, 0)), features(0), np.arange(N)[:, None] // 120.0])
def test_the_first_rows_come_from_every_community(X):
    order = label_rows(X, np.full(N, -1), links=links(0.95)).order
    assert set(TRUTH[order[:CLASSES]]) == set(TRUTH)
    assert np.bincount(TRUTH[order[:40]]).min() >= 7


def test_useless_links_leave_the_first_rows_as_they_were():
    X, y = features(3), np.full(N, -1)
    assert label_rows(X, y, links=links(0)).order.tolist() == label_rows(X, y).order.tolist()


def test_the_order_of_the_rows_does_not_change_the_first_rows():
    X, y, G = np.empty((N, 0)), np.full(N, -1), links(0.9)
    moved = np.random.default_rng(0).permutation(N)
    order = label_rows(X, y, links=G[moved][:, moved], ranks=moved).order
    assert moved[order].tolist() == label_rows(X, y, links=G, ranks=np.arange(N)).order.tolist()


def test_a_well_linked_row_is_not_unfamiliar_for_its_features():
    X, y, G = features(1), only(TRUTH, np.arange(60)), links(0.95).tolil()
    X[[200, 204]] = 30 * np.eye(12)[[10, 11]]
    G[[200, 204]] = G[:, [200, 204]] = 0
    G[200, [0, 4, 8]] = G[[0, 4, 8], 200] = 1
    done = label_rows(X, y, links=(G := sparse.csr_array(G)))
    assert done.unfamiliar[[200, 204]].tolist() == [False, not done.unreached[204]]
    _, unfamiliar = done.labeler(X[[200, 204]], np.ones(2, dtype=bool), G[[200, 204]])
    assert unfamiliar.tolist() == [False, True]


def test_a_community_without_a_label_is_unfamiliar_though_its_features_are_not():
    y = only(TRUTH, np.flatnonzero(TRUTH[:80] < 3))
    unfamiliar = label_rows(features(1), y, links=links(0.95)).unfamiliar
    assert unfamiliar[TRUTH == 3].mean() > 0.7
    assert unfamiliar[TRUTH < 3].mean() < 0.05


@pytest.mark.parametrize(
    ("mended", "spoiled", "helped"),
    [(0, 0, None), (5, 0, None), (6, 0, True), (30, 20, None), (1, 8, False)],
)
def test_the_verdict_is_a_sign_test(mended, spoiled, helped):
    assert LinkGain(0.8, 0.7, mended, spoiled).helped is helped
