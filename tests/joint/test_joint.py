from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist, pdist, squareform
from sklearn.decomposition import PCA

from jointgraph.errors import InputError
from jointgraph.graphs.knn import knn_graph
from jointgraph.graphs.radial import radial_graph
from jointgraph.joint.alternation import JointProblem
from jointgraph.joint.descent import descend
from jointgraph.joint.graph_terms import Entropy, LogDegree
from jointgraph.joint.objective import ThetaObjective
from jointgraph.joint.representations import Linear
from jointgraph.joint.triplets import Triplets, nearest_triplets, random_triplets
from jointgraph.methods.joint import joint as joint_rounds
from jointgraph.methods.memo import Memo

seeds = st.integers(0, 10_000)


def sample(seed, n=45, d=5):
    rng = np.random.default_rng(seed)
    X, y = rng.normal(size=(n, d)) + 3, np.arange(n) % 3
    X[:, 0] += y
    y[30:] = -1
    return X, y, rng


def problem(X, y, term, alpha=0.5):
    triplets = Triplets.from_rows(nearest_triplets(X, y))
    return JointProblem(Linear(X), triplets, term, alpha, margin=0.3, steps=10)


@given(seeds, st.sampled_from(["mean", "sum"]))
def test_value_and_gradient_equal_autograd_on_the_papers_formulas(seed, scaling):
    X, y, rng = sample(seed)
    rows, W, theta = nearest_triplets(X, y), knn_graph(X, 4), rng.normal(size=(3, 5))
    objective = ThetaObjective(
        Linear(X), Triplets.from_rows(rows), margin=0.3, graph=W, alpha=0.7, scaling=scaling
    )
    value, gradient = objective(theta)

    variable = torch.tensor(theta, requires_grad=True)
    points = torch.tensor(X) @ variable.T
    squares = (points[:, None] - points[None]).square().sum(-1)
    Z = squares / getattr(torch.pdist(points).square(), scaling)()
    i, j, k = rows.T
    expected = (Z[i, j] - Z[i, k] + 0.3).relu().sum() + 0.7 * (torch.tensor(W.toarray()) * Z).sum()
    expected.backward()
    assert value == pytest.approx(expected.item())
    np.testing.assert_allclose(gradient, variable.grad.numpy(), rtol=1e-7, atol=1e-10)


@given(seeds, st.integers(3, 120))
def test_nearest_triplets_are_the_nearest_targets_and_impostors(seed, n_labels):
    rng = np.random.default_rng(seed)  # large classes and small ones, which search differently
    X, y = rng.normal(size=(130, 5)), np.full(130, -1)
    y[-n_labels:] = rng.choice(3, n_labels, p=[0.7, 0.2, 0.1])
    labeled, expected = np.flatnonzero(y >= 0), set()
    for i, order in zip(
        labeled, labeled[cdist(X[labeled], X[labeled]).argsort(axis=1)], strict=True
    ):
        targets = [j for j in order if j != i and y[j] == y[i]][:3]
        impostors = [k for k in order if y[k] != y[i]][:8]
        expected |= {(i, j, k) for j in targets for k in impostors}
    assert sorted(map(tuple, nearest_triplets(X, y))) == sorted(expected)


@given(seeds)
def test_random_triplets_are_six_different_valid_ones_a_point(seed):
    _, y, _ = sample(seed)
    rows = random_triplets(y, seed)
    i, j, k = rows.T
    assert len(np.unique(rows, axis=0)) == 6 * 30
    assert np.all((y[i] == y[j]) & (i != j) & (y[i] != y[k]) & (y[k] != -1))


def test_triplets_use_the_targets_that_there_are():
    X = np.arange(5.0)[:, None]
    assert nearest_triplets(X, np.array([0, 0, 1, -1, -1])).tolist() == [[0, 1, 2], [1, 0, 2]]
    assert len(Triplets.from_rows(nearest_triplets(X, np.array([0, 1, 2, -1, -1])))) == 0


def test_the_start_is_pca_clipped_to_the_rank():
    X, _, rng = sample(0, d=3)
    X = X @ rng.normal(size=(3, 8))
    directions = Linear(X).principal_directions(64)
    np.testing.assert_allclose(np.abs(directions), np.abs(PCA(3).fit(X).components_), atol=1e-9)


@pytest.mark.parametrize("term", [LogDegree(beta=0.1), Entropy(gamma=3.0)])
@pytest.mark.parametrize("scaling", ["mean", "sum"])
def test_rounds_report_the_papers_terms(term, scaling):
    X, y, _ = sample(1)
    joint = replace(problem(X, y, term), scaling=scaling)
    rounds = list(joint.alternate(joint.first_round(np.eye(5)), rounds=3))
    assert [r.number for r in rounds] == [1, 2, 3]
    last = rounds[-1]
    squares = pdist(last.embedding, "sqeuclidean")
    Z = squareform(squares / getattr(squares, scaling)())
    i, j, k = nearest_triplets(X, y).T
    if isinstance(term, Entropy):
        W = last.graph
        np.testing.assert_allclose(W, np.exp(-3 * Z) - np.eye(len(Z)), atol=1e-12)
        f2 = np.sum(W * (-3 * Z - 1)) / 3
    else:
        W = last.graph.toarray()
        f2 = 0.1 * np.sum(W**2) - np.log(W.sum(axis=1)).sum()
    expected = [np.maximum(Z[i, j] - Z[i, k] + 0.3, 0).sum(), f2, np.sum(W * Z)]
    assert [last.f1, last.f2, last.f3] == pytest.approx(expected)


def test_round_one_ignores_alpha_and_the_graph_term():
    X, y, _ = sample(2)
    a = problem(X, y, LogDegree(beta=0.1), alpha=0.001).first_round(np.eye(5))
    b = problem(X, y, Entropy(gamma=1.0), alpha=1.0).first_round(np.eye(5))
    np.testing.assert_array_equal(a.theta, b.theta)


@given(seeds)
def test_the_theta_step_lowers_the_loss_whatever_the_basis_and_scale(seed):
    X, y, rng = sample(seed)
    moved = 1e3 * X @ np.linalg.qr(rng.normal(size=(5, 5)))[0] + 50
    losses = []
    for points in (X, moved):
        joint = problem(points, y, LogDegree(beta=0.1))
        start, loss = joint.representation.principal_directions(3), joint.objective(None)
        losses.append(loss(descend(loss, start, 10))[0])
        assert losses[-1] < loss(start)[0]
    assert losses[0] == pytest.approx(losses[1], rel=1e-6)


@pytest.mark.parametrize(
    "wrong", [{"k": 0}, {"k": 2.5}, {"steps": -1}, {"alpha": -1}, {"margin": "wide"}, {"rounds": 0}]
)
def test_a_setting_out_of_range_is_named(wrong):
    X, y, _ = sample(0)
    settings = {"k": 2, "alpha": 1, "margin": 0.1, "steps": 5, "rounds": 2, "beta": 0.1} | wrong
    with pytest.raises(InputError, match=f"^{next(iter(wrong))} must be"):
        next(joint_rounds(X, y, 0, Memo(), **settings))


@pytest.mark.parametrize(("build", "value"), [(knn_graph, 0), (knn_graph, 2.5), (radial_graph, -4)])
def test_a_baselines_setting_out_of_range_is_refused(build, value):
    with pytest.raises(InputError, match=f"must be .*, not {value}"):
        build(sample(0)[0], value)
