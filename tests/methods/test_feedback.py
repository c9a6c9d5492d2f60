from itertools import pairwise

import numpy as np
import pytest
from sklearn.datasets import load_digits
from sklearn.linear_model import Ridge

from jointgraph.graphs.search.neighbors import nearest, nearest_among
from jointgraph.joint.feedback import LeftOut
from jointgraph.joint.pseudo_labels import PSEUDO_RIDGE
from jointgraph.methods.joint_feedback import joint_feedback
from jointgraph.methods.memo import Memo


def test_left_out_predictions_are_those_of_refitting_without_the_point():
    rng = np.random.default_rng(100)
    points, targets = rng.normal(size=(30, 6)), rng.normal(size=(30, 3))
    model = Ridge(PSEUDO_RIDGE * np.sum(points**2) / 6, fit_intercept=False)
    refitted = [
        model.fit(np.delete(points, i, 0), np.delete(targets, i, 0)).predict(points[[i]])[0]
        for i in range(30)
    ]
    np.testing.assert_allclose(LeftOut(points)(targets)[1], refitted)


@pytest.mark.parametrize("fixed_graph", [False, True])
def test_each_round_moves_theta_and_but_for_the_control_the_graph(fixed_graph):
    X, truth = (part[:300] for part in load_digits(return_X_y=True))
    y = np.where(np.arange(300) < 20, truth, -1)
    rounds = list(joint_feedback(X, y, Memo(), k=16, degree=10, rounds=3, fixed_graph=fixed_graph))
    for before, after in pairwise(rounds):
        assert not np.array_equal(before.projection.theta, after.projection.theta)
        assert ((before.graph != after.graph).nnz == 0) == fixed_graph
    # Θ lacks only the correction for a point's own pseudo-label.
    assert np.sum(rounds[-1].projection(X) * rounds[-1].embedding, axis=1).mean() > 0.98


def test_a_pool_that_holds_the_nearest_neighbours_gives_them():
    points = np.random.default_rng(100).normal(size=(70, 5))
    indices, distances = nearest_among(points, 4, nearest(points, 12)[0][:, ::-1])
    np.testing.assert_array_equal(indices, nearest(points, 4)[0])
    np.testing.assert_allclose(distances, nearest(points, 4)[1], rtol=1e-5)
