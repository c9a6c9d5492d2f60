"""When a fit with a graph asks its network, and what that brings."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from jointgraph import JointGraphClassifier, label_table
from jointgraph.methods.auto import auto_given
from jointgraph.methods.experts import NETWORK
from jointgraph.methods.given.network import MAX_NODES, can_pay

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def mines():
    """A game of Minesweeper with half of its cells labeled. Each cell shows the mines around it."""
    rng, line = np.random.default_rng(100), nx.path_graph(45)
    A = nx.to_scipy_sparse_array(nx.strong_product(line, line), dtype=float)
    truth = (rng.random(45**2) < 0.25).astype(int)
    return (A @ truth)[:, None], np.where(rng.random(45**2) < 0.5, truth, -1), truth, A


@pytest.fixture(scope="module")
def model(mines):
    X, y, _, A = mines
    return JointGraphClassifier(random_state=100, n_jobs=2).fit(X, y, graph=A)


def test_it_finds_the_mines_that_the_trees_miss(mines, model, error):
    X, y, truth, A = mines
    control = auto_given(X, y, 100, A, without=NETWORK.name).scores.argmax(axis=1)
    assert model.settings_["weights"][NETWORK.name] > 0.5
    assert error(model, y, truth) < np.mean((control != truth)[y == -1]) / 2


def test_the_held_out_labels_do_not_flatter_it(mines, model, error):
    _, y, truth, _ = mines
    assert 1 - model.held_out_.accuracy > error(model, y, truth)


def test_new_rows_are_promised_only_what_the_imitation_keeps(mines):
    """The fit is about ten points better than `predict`, which cannot follow the network."""
    X, y, truth, A = mines
    new, (i, j) = np.random.default_rng(101).random(len(y)) < 0.12, A.nonzero()
    rows = pd.DataFrame({"id": np.arange(len(y)), "count": X[:, 0]})
    links = pd.DataFrame({"source": i, "target": j})
    table = rows.assign(label=np.array(["safe", "mine", None])[y])[~new]
    model = label_table(table, label="label", id="id", links=links[~new[i] & ~new[j]]).model
    found = model.predict(rows[new], links=links[new[i] & ~new[j]], accept=0.95)
    right = (found.predicted_label == "mine") == truth[new]
    assert right[found.prediction_accepted].mean() > 0.94
    assert found.attrs["accuracy"] == pytest.approx(right.mean(), abs=0.04)


def test_one_thread_and_another_order_give_the_same(mines, model):
    X, y, _, A = mines
    order = np.random.default_rng(100).permutation(len(y))
    again = JointGraphClassifier(random_state=100, n_jobs=1)
    again.fit(X[order], y[order], graph=A[order][:, order])
    assert np.array_equal(again.label_distributions_, model.label_distributions_[order])


def test_it_is_not_asked_where_smoothing_explains_the_graph(hide):
    G = nx.planted_partition_graph(3, 400, 0.015, 0.004, seed=100)
    truth = np.arange(1200) // 400
    X = np.random.default_rng(100).normal(size=(1200, 8)) + np.eye(3, 8)[truth]
    model = JointGraphClassifier(random_state=100).fit(X, hide(truth, 0.4), graph=G)
    assert NETWORK.name not in model.settings_["weights"]


@pytest.mark.parametrize(
    ("n", "labels", "asked"), [(900, 299, False), (900, 300, True), (MAX_NODES + 1, 300, False)]
)
def test_it_needs_many_labels_and_a_graph_of_bounded_size(n, labels, asked):
    y = np.where(np.arange(n) < labels, 0, -1)
    assert can_pay(sparse.eye_array(n, k=1), y, trees_share=1) is asked
