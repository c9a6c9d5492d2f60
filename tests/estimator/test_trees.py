import numpy as np
import pytest

from jointgraph import JointGraphClassifier
from jointgraph.errors import InputError
from jointgraph.estimator.storage import from_arrays, to_arrays
from jointgraph.methods.auto import auto
from jointgraph.methods.committee import preparing


def table(n, seed=100):
    """The class says whether one of two columns is far from 0. Ten more are noise."""
    X = np.random.default_rng(seed).normal(size=(n, 12))
    return X, (abs(X[:, :2]).max(axis=1) > 1.05).astype(int)


@pytest.fixture(scope="module")
def model():
    X, y = table(600)
    return JointGraphClassifier(random_state=0).fit(X, np.where(np.arange(600) < 300, y, -1))


def test_new_rows_get_the_accuracy_that_the_trees_earned(model):
    assert model.settings_["weights"]["trees"] > 0.3
    assert model.score(*table(1000, seed=101)) > model.held_out_.accuracy - 0.06 > 0.8


def test_rows_outside_the_sample_get_it_too(monkeypatch):
    monkeypatch.setattr(preparing, "MIN_ROWS", 500)
    X, y = table(1500)
    fitted = JointGraphClassifier(random_state=0).fit(X, np.where(np.arange(1500) < 300, y, -1))
    assert np.mean(fitted.transduction_[300:] == y[300:]) > fitted.held_out_.accuracy - 0.04


def test_saved_trees_predict_the_same_and_damaged_ones_are_refused(model):
    X, arrays = table(50, seed=101)[0], to_arrays(model)
    np.testing.assert_array_equal(from_arrays(arrays).predict_proba(X), model.predict_proba(X))
    for name in ("forest/roots", "forest/children", "forest/columns"):
        for wrong in (arrays[name] + 10**6, arrays[name].astype(float)):
            with pytest.raises(InputError, match="leads nowhere"):
                from_arrays(arrays | {name: wrong})
    with pytest.raises(InputError, match="leads nowhere"):  # a loop
        from_arrays(arrays | {"forest/children": np.zeros_like(arrays["forest/children"])})


def test_an_embedding_gets_no_trees_and_many_labels_get_fewer_folds(model):
    X, y = np.random.default_rng(100).normal(size=(80, 120)), np.arange(80) % 3 - 1
    wide = JointGraphClassifier(random_state=0).fit(X, y)
    assert "trees" not in wide.settings_["weights"]
    assert [len(set(each.held_out_.folds)) for each in (wide, model)] == [5, 3]


def test_an_ablation_cannot_name_an_expert_that_is_not_asked():
    with pytest.raises(InputError, match="There is no expert 'graph of the input'"):
        auto(*table(40), 0, without="graph of the input")
