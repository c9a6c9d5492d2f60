import numpy as np
import pytest
from sklearn.datasets import make_moons

from jointgraph.classifiers.inputs import one_hot
from jointgraph.classifiers.logistic import logistic_regression
from jointgraph.classifiers.self_tuning import best_setting, knn_poisson, knn_spreading, logistic
from jointgraph.errors import InputError


def few(truth, count):
    return np.where(np.arange(len(truth)) < count, truth, -1)


def test_a_setting_is_judged_on_labels_that_it_did_not_see():
    truth = np.arange(30) % 3
    faint = 0.3 + 0.1 * one_hot(truth)

    def classify(known):
        return {"memory": one_hot(known, 3), "faint": faint, "sure": one_hot(truth)}

    assert best_setting(classify, few(truth, 10)) == "sure"
    with pytest.raises(InputError, match="two labels"):
        best_setting(classify, few(truth, 3))


@pytest.mark.parametrize(
    ("classifier", "settings"), [(knn_spreading, {"trade_off": [0.5, 0.99]}), (knn_poisson, {})]
)
def test_the_one_graph_that_parts_the_moons_is_chosen(classifier, settings):
    X, truth = make_moons(200, noise=0.04, random_state=0)
    scores = classifier(X, few(truth, 30), [150, 6], ["cosine", "euclidean"], **settings)
    assert np.array_equal(scores.argmax(axis=1), truth)


def test_a_penalty_that_leaves_only_the_majority_is_not_chosen():
    truth = (np.arange(60) % 4 == 0).astype(int)
    X, y = np.random.default_rng(0).normal(6 * truth[:, None], size=(60, 2)), few(truth, 20)
    np.testing.assert_array_equal(logistic(X, y, [1e-6, 1]), logistic_regression(X, y, 1))
