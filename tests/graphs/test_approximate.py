import logging

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans

from jointgraph.graphs.log_degree import solve
from jointgraph.graphs.search import inverted_file, neighbors
from jointgraph.graphs.search.kmeans import STEPS, kmeans
from jointgraph.graphs.search.neighbors import is_exact, nearest
from jointgraph.threads import limit_threads

POINTS = np.random.default_rng(100).normal(size=(4000, 10))


@pytest.fixture(autouse=True)
def index_small_data(monkeypatch):
    monkeypatch.setattr(neighbors, "_MIN_INDEXED_POINTS", 100)
    monkeypatch.setattr(inverted_file, "PROBES", 12)


def recall(found, true):
    return (found[:, :, None] == true[:, None, :]).any(axis=2).mean()


@pytest.mark.parametrize("queries", [None, POINTS[:1], POINTS[:500] + 0.3])
@pytest.mark.parametrize("far", [0, 1e30])
def test_most_neighbours_are_found_at_their_true_distances(queries, far):
    points = POINTS.copy()
    points[-1] += far
    indices, distances = nearest(points, 10, queries, exact=False)
    assert recall(indices, nearest(points, 10, queries, exact=True)[0]) >= 0.9
    asked = points if queries is None else queries
    np.testing.assert_allclose(distances, ((asked[:, None] - points[indices]) ** 2).sum(axis=2))
    assert (np.diff(distances, axis=1) >= 0).all()


def test_the_search_finds_the_nearest_points_of_the_nearest_cells():
    search = inverted_file.InvertedFile(POINTS, POINTS, 10)
    points = search.points[search.query_places]
    cells = np.argsort(cdist(points, search.centres), axis=1)
    visited = np.argsort(cells, axis=1) < inverted_file.PROBES
    distances = np.where(visited[:500, cells[:, 0]], cdist(points[:500], points), np.inf)
    ours = search.shortlist(np.arange(500))[1].reshape(-1, 10)
    assert recall(ours, np.argsort(distances, axis=1)[:, :10]) > 0.999


def test_the_centres_are_scikit_learns_from_the_same_start():
    points = POINTS.astype(np.float32)
    library = KMeans(20, init=points[::200], max_iter=STEPS, tol=0).fit(points)
    np.testing.assert_allclose(kmeans(points, 20), library.cluster_centers_, atol=1e-4)


@pytest.mark.parametrize(
    "points",
    [
        np.ones((1000, 3)),
        np.vstack([POINTS[:500], np.zeros((3000, 10))]),
        POINTS.round()[:, :2],
        1e-7 * POINTS + np.arange(4000)[:, None] % 2,
        np.random.default_rng(100).standard_cauchy((3000, 2)),
    ],
)
@pytest.mark.parametrize("probes", [1, 12])
def test_awkward_data_gets_k_distinct_other_points(monkeypatch, points, probes):
    monkeypatch.setattr(inverted_file, "PROBES", probes)
    indices, distances = nearest(points, 15, exact=False)
    with_self = np.sort(np.column_stack([indices, np.arange(len(points))]), axis=1)
    assert (np.diff(with_self, axis=1) > 0).all() and np.isfinite(distances).all()


@pytest.mark.parametrize("setting", [{"beta": 0.1}, {"degree": 10, "local_scaling": True}])
def test_an_approximate_graph_says_so_and_is_close_to_the_exact_one(caplog, setting):
    with caplog.at_level(logging.INFO):
        graph = solve(POINTS, exact=False, **setting)
    exact = solve(POINTS, **setting)
    assert "approximate" in caplog.text
    np.testing.assert_allclose(graph.multipliers * graph.weights.sum(axis=1), 1, atol=1e-9)
    assert abs(graph.weights - exact.weights).sum() < 0.15 * exact.weights.sum()


def test_a_rough_solve_keeps_its_looser_promise():
    graph = solve(POINTS, degree=10, rough=True)
    np.testing.assert_allclose(graph.multipliers * graph.weights.sum(axis=1), 1, atol=1e-3)
    assert graph.weights.nnz / len(POINTS) == pytest.approx(10, rel=0.17)


def test_only_large_searches_are_approximate_by_default():
    assert is_exact(20_000) and is_exact(1_000_000, 50) and is_exact(10**6, exact=True)
    assert not is_exact(50_000) and not is_exact(1_000_000, 20_000)


@pytest.mark.parametrize("exact", [True, False])
def test_threads_do_not_change_the_graph(exact):
    graphs = []
    for n_jobs in 1, 2:
        with limit_threads(n_jobs):
            graphs.append(solve(POINTS, beta=0.1, exact=exact).weights)
    assert (graphs[0] != graphs[1]).nnz == 0


def test_a_rough_search_visits_fewer_cells(monkeypatch):
    monkeypatch.setattr(inverted_file, "ROUGH_PROBES", 6)
    true = nearest(POINTS, 10, exact=True)[0]
    rough, fine = (nearest(POINTS, 10, exact=False, rough=rough)[0] for rough in (True, False))
    assert 0.75 < recall(rough, true) < recall(fine, true)


def test_cells_that_are_ranked_by_region_lose_few_neighbours(monkeypatch):
    monkeypatch.setattr(inverted_file, "ROUGH_PROBES", 6)
    true, among_all = (nearest(POINTS, 10, exact=exact, rough=True)[0] for exact in (True, False))
    monkeypatch.setattr(inverted_file, "_REGIONS", 20)
    monkeypatch.setattr(inverted_file, "_CELLS_NEAR_A_REGION", 20)
    by_region = nearest(POINTS, 10, exact=False, rough=True)[0]
    assert (by_region != among_all).any()
    assert recall(by_region, true) > recall(among_all, true) - 0.05
