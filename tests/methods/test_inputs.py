"""The one contract for methods, and the cache that it owns."""

from dataclasses import fields, replace
from functools import wraps

import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import make_blobs

from jointgraph.graphs.knn import knn_graph
from jointgraph.methods.experts import EXPERTS
from jointgraph.methods.inputs import Inputs, run_method
from jointgraph.methods.joint import joint
from jointgraph.methods.memo import Memo
from jointgraph.study.planning.catalog import OFFERED

X, TRUTH = make_blobs(60, 12, cluster_std=6, random_state=100)
Y = np.where(np.arange(60) < 36, TRUTH, -1)
CACHING = {
    expert.name: expert
    for experts in EXPERTS.values()
    for expert in experts
    if "memo" in expert.method.__code__.co_varnames
}


def test_the_planner_offers_what_the_inputs_hold():
    assert OFFERED["methods"] == {field.name for field in fields(Inputs)} - {
        "groups",
        "audited",
        "reweigh",
    }


def test_a_subset_takes_features_labels_and_edges_alike():
    W, rows = sparse.csr_array(np.arange(3600.0).reshape(60, 60)), np.array([7, 2, 40])
    layers, odd = X.reshape(60, 3, 4), np.arange(60) % 2
    whole = Inputs(X, Y, TRUTH, 5, W, layers, odd, odd > 0, 3)
    part = whole.rows(rows)
    for name in "X", "y", "validation", "layers", "domains", "unseen":
        np.testing.assert_array_equal(getattr(part, name), getattr(whole, name)[rows])
    np.testing.assert_array_equal(part.graph.toarray(), W.toarray()[np.ix_(rows, rows)])
    assert (part.seed, part.degree) == (5, 3)


def test_only_other_labels_for_the_same_rows_share_the_label_free_work():
    inputs = Inputs(X, Y)
    inputs.memo.label_free.once("free", lambda: "first")
    inputs.memo.once("labeled", lambda: "first")
    fold = inputs.with_labels(TRUTH).memo
    assert (fold.label_free.once("free", str), fold.once("labeled", str)) == ("first", "")
    for other in inputs.rows(np.arange(9)), replace(inputs, X=2 * X):
        assert other.memo.label_free.once("free", str) == ""


def test_a_method_keeps_its_own_degree_and_gets_one_if_it_has_none():
    assert Inputs(X).call(lambda degree=5: degree, {}) == 5
    assert Inputs(X).call(lambda degree: degree, {}) == 10
    assert Inputs(X, degree=7).call(lambda degree=5: degree, {}) == 7


def test_a_wrapper_that_passes_for_a_built_in_still_gets_copies():
    @wraps(knn_graph)
    def careless(X, k):
        X[:, 0] = 0
        return knn_graph(X, k)

    inputs = Inputs(X.copy())
    next(run_method(careless, inputs, {"k": 3}))
    np.testing.assert_array_equal(inputs.X, X)


def outcome(expert, memo, X, y):
    inputs = Inputs(X, y, graph=knn_graph(X, 3), layers=X.reshape(60, 2, -1), degree=5)
    _, last = next(run_method(expert.method, inputs, expert.settings, last_only=True, memo=memo))
    return last.scores if last.graph is None else last.graph.toarray()


@pytest.mark.parametrize("name", CACHING)
def test_a_memo_that_is_handed_on_with_other_data_forgets_the_first(name):
    memo, edited = Inputs(X, Y).memo, X.copy()
    for change in "nothing", "width", "labels", "in place":
        if change == "in place":
            edited[:, 0] *= 5
        data = (X[:, :4] if change == "width" else edited), (Y[::-1] if change == "labels" else Y)
        expected = outcome(CACHING[name], Memo(), *data)
        np.testing.assert_array_equal(outcome(CACHING[name], memo, *data), expected)


def test_a_memo_serves_a_copy_of_the_same_data_but_not_another_seed():
    memo, settings = Memo(), {**EXPERTS["joint"][0].settings, "degree": 5, "triplets": "random"}
    first, again, other = (next(joint(X.copy(), Y, s, memo, **settings)) for s in (0, 0, 1))
    assert again.graph is first.graph
    assert (other.graph != first.graph).nnz
