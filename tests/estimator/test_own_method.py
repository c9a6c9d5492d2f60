"""A method named as `module:function` meets the same terms as in a study."""

import sys
from types import SimpleNamespace

import numpy as np
import pytest

from jointgraph import JointGraphClassifier
from jointgraph.errors import InputError
from jointgraph.graphs.knn import knn_graph
from jointgraph.joint.projection import Projection
from jointgraph.methods import auto
from jointgraph.methods.candidate import Candidate, Expert


@pytest.fixture
def fit(monkeypatch, blobs):
    def fitted(method, **others):
        monkeypatch.setitem(sys.modules, "own", SimpleNamespace(method=method, **others))
        return JointGraphClassifier(method="own:method", random_state=0).fit(*blobs[:2])

    return fitted


def bare(X):
    return knn_graph(X, 5)


def negative_scores(X, y):
    centres = np.stack([X[y == label].mean(axis=0) for label in range(y.max() + 1)])
    return Candidate(None, scores=-np.linalg.norm(X[:, None] - centres, axis=2))


@pytest.mark.parametrize(
    "method", [bare, negative_scores, lambda X: Candidate(bare(X).toarray().tolist(), X[:, :2])]
)
def test_a_graph_or_any_scores_are_enough(fit, blobs, method):
    X, _, truth = blobs
    model = fit(method)
    assert model.settings_["weights"][model.settings_["representation"]] > 0.3
    assert model.graph_.shape == (120, 120)
    np.testing.assert_array_equal(model.predict(X + 0.01), truth)


def test_a_method_may_name_all_that_a_study_offers(fit):
    def method(X, y, validation, seed, graph, layers, domains, unseen, degree, memo):
        assert (graph, domains, unseen, degree) == (None, None, None, 10)
        assert (validation == -1).all()
        np.testing.assert_array_equal(layers, X[:, None])
        return bare(X)

    np.testing.assert_array_equal(fit(method).label_distributions_, fit(bare).label_distributions_)


def test_a_lazy_graph_is_built_for_the_last_round_alone(fit):
    def method(X):
        yield Candidate(lambda: 1 / 0)
        yield Candidate(lambda: bare(X))

    assert fit(method).n_iter_ == 2


def test_a_built_in_function_stands_for_its_method(blobs):
    by_name, by_function = (
        JointGraphClassifier(method=method, random_state=0).fit(*blobs[:2]).settings_
        for method in ("joint-plus", "jointgraph.methods.joint_plus:joint_plus")
    )
    assert by_name == by_function


def test_a_method_may_edit_its_arguments(fit):
    def careless(X, y):
        graph = bare(X)
        X[:], y[:] = 0, 0
        return graph

    np.testing.assert_array_equal(
        fit(careless).label_distributions_, fit(bare).label_distributions_
    )


def test_a_modules_experts_stand_only_for_a_function_among_them(fit):
    experts = [Expert("listed", bare)]
    assert set(fit(bare, EXPERTS=experts).settings_["weights"]) == {"listed"}
    assert "method" in fit(negative_scores, EXPERTS=experts).settings_["weights"]


@pytest.mark.parametrize(
    ("method", "message"),
    [
        (3, "must be a function"),
        (lambda X, k: None, "missing a required argument: 'k'"),
        (lambda X: None, "returned None"),
        (lambda X: iter([]), "yielded none"),
        (lambda X: bare(X[:50]), "50 points, but the data has 120"),
        (lambda X: Candidate(bare(X) * np.nan), "NaN"),
        (lambda X: Candidate(None, scores=X), r"shape \(120, 3\)"),
        (lambda X: Candidate(None, scores=X[:, :3] * np.nan), "NaN"),
        (lambda X: Candidate(bare(X), projection=np.eye(5)), "must be a Projection"),
        (lambda X: Candidate(bare(X), projection=Projection.linear(np.eye(4))), "k × 5"),
    ],
)
def test_a_fault_is_named(fit, method, message):
    with pytest.raises(InputError, match=message):
        fit(method)


def test_a_modules_experts_may_be_built_in_functions(fit):
    experts = [Expert("wide", knn_graph, {"k": 30}), *auto.EXPERTS[-1:]]
    model = fit(knn_graph, EXPERTS=experts)
    assert list(model.settings_["weights"]) == [expert.name for expert in experts]
    assert model.graph_.nnz >= 30 * model.graph_.shape[0]


def test_without_validation_labels_that_argument_keeps_its_none(fit):
    seen = []

    def method(X, validation=None):
        seen.append(validation)
        return knn_graph(X, 5)

    fit(method)
    assert set(seen) == {None}
