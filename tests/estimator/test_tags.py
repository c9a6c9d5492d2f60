"""A rows × tags y."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.linear_model import Ridge
from sklearn.metrics import f1_score
from sklearn.model_selection import cross_val_score

from jointgraph import JointGraphClassifier, LabeledKFold
from jointgraph.errors import InputError
from jointgraph.estimator.storage import from_arrays, to_arrays
from jointgraph.methods.tags.regressions import _ridge
from jointgraph.methods.tags.scores import f1_scores
from jointgraph.methods.tags.vote import Choice

pytestmark = pytest.mark.slow

RNG = np.random.default_rng(100)
TRUTH = (RNG.random((400, 4)) < 0.3).astype(int)
X = RNG.normal(size=(400, 12)) + 3.5 * TRUTH @ np.eye(4, 12)
Y = np.where(np.arange(400)[:, None] < 80, TRUTH, -1)


def fit(X, Y, **more):
    return JointGraphClassifier(random_state=0).fit(X, Y, **more)


def f1(predicted, rows=slice(80, None)):
    return f1_score(TRUTH[rows], predicted[rows], average="micro")


@pytest.fixture(scope="module")
def model():
    return fit(X, Y)


def test_labels_stay_and_the_rest_is_predicted(model):
    assert np.array_equal(model.transduction_[:80], TRUTH[:80])
    assert np.array_equal(model.label_distributions_[:80], TRUTH[:80])
    assert f1(model.transduction_) > 0.85
    assert model.held_out_.micro_f1 == pytest.approx(f1(model.transduction_), abs=0.07)
    np.testing.assert_allclose(
        model.predict_proba(X[80:]), model.label_distributions_[80:], 0, 1e-3
    )
    assert model.score(X[80:], TRUTH[80:]) == pytest.approx(f1(model.predict(X)))


def test_a_combination_without_a_label_is_predicted():
    both = (TRUTH[:, 0] & TRUTH[:, 1]) == 1
    predicted = fit(X, np.where(both[:, None], -1, Y)).transduction_
    assert predicted[both, :2].all(axis=1).mean() > 0.15


@pytest.mark.parametrize(
    "form",
    [
        sparse.csr_array,
        np.ndarray.tolist,
        lambda Y: np.where(Y < 0, np.nan, Y),
        lambda Y: np.ma.masked_less(Y, 0),
        lambda Y: pd.DataFrame(Y).mask(Y < 0).astype("boolean"),
    ],
)
def test_each_form_of_y_gives_the_same_tags(model, form):
    assert np.array_equal(fit(X, form(Y)).transduction_, model.transduction_)


def test_frames_go_by_their_names(model):
    rows, tags = pd.DataFrame(X).rename(index="r{}".format), pd.DataFrame(Y, columns=[*"abcd"])
    tags.index = rows.index
    fitted = fit(rows, tags[:80][::-1])
    assert fitted.classes_.tolist() == [*"abcd"]
    assert np.array_equal(fitted.transduction_, model.transduction_)
    assert fitted.score(rows, tags[[*"dcba"]]) == fitted.score(rows, tags)


def test_the_order_of_the_rows_changes_nothing(model):
    order = RNG.permutation(400)
    np.testing.assert_allclose(
        fit(X[order], Y[order]).label_distributions_, model.label_distributions_[order], atol=1e-6
    )


def test_an_unknown_cell_is_no_zero():
    hidden = (np.arange(400) % 3 > 0)[:, None] & (np.arange(4) == 0)
    predicted = fit(X, np.where(hidden, -1, TRUTH)).transduction_
    assert f1_score(TRUTH[hidden], predicted[hidden]) > 0.85


@pytest.mark.parametrize("features", [X[:, 4:], None])
def test_a_graph_alone_brings_the_tags_to_new_nodes_too(features):
    links = sparse.csr_array(1.0 * (RNG.random((400, 400)) < 0.005 + 0.1 * TRUTH @ TRUTH.T))
    links = links + links.T
    old, new = (None, None) if features is None else (features[:340], features[340:])
    fitted = fit(old, Y[:340], graph=links[:340, :340])
    predicted = np.r_[fitted.transduction_, fitted.predict(new, graph=links[340:, :340])]
    assert min(f1(predicted, slice(80, 340)), f1(predicted, slice(340, None))) > 0.85
    stored = from_arrays(to_arrays(fitted)).predict(new, graph=links[340:, :340])
    assert np.array_equal(stored, predicted[340:])


@pytest.mark.parametrize("by_groups", [False, True])
def test_copies_and_groups_do_not_vouch_for_each_other(by_groups):
    rng, groups = np.random.default_rng(100), np.arange(240) // 3
    rows = rng.normal(size=(80, 60))[groups] + 0.4 * by_groups * rng.normal(size=(240, 60))
    tags = (rng.random((80, 6)) < 0.2).astype(int)[groups]
    assert fit(rows, tags, groups=groups if by_groups else None).held_out_.micro_f1 < 0.42


def test_it_is_saved_and_a_damaged_copy_is_refused(model):
    arrays = to_arrays(model)
    assert np.array_equal(from_arrays(arrays).predict_proba(X), model.predict_proba(X))
    with pytest.raises(InputError, match="damaged"):
        from_arrays(arrays | {"tags/linear/weights": arrays["tags/linear/weights"][:, 1:]})


def test_it_is_cross_validated_on_the_labeled_rows():
    scores = cross_val_score(JointGraphClassifier(random_state=0), X, Y, cv=LabeledKFold(2))
    assert scores.min() > 0.75


@pytest.mark.parametrize(
    ("y", "more", "message"),
    [
        (np.maximum(Y, 0), {}, "rows of zeros"),
        (2 * TRUTH - 1, {}, "has no 0"),
        (TRUTH * np.arange(4), {}, r"column \d holds [23]"),
        (np.where(Y < 0, -1, 0), {}, "differ in their tags"),
        (Y, {"hints": TRUTH}, "one class a row"),
    ],
)
def test_unclear_tags_are_refused(y, more, message):
    with pytest.raises(InputError, match=message):
        fit(X, y, **more)


@pytest.mark.parametrize("rows", [8, 60])
def test_each_column_is_a_ridge_regression_of_its_known_cells(rows):
    tags = np.where(np.arange(rows * 4).reshape(-1, 4) % 7 == 0, -1, TRUTH[:rows])
    for weights, y in zip(_ridge(X[:rows], tags, 2).T, tags.T, strict=True):
        expected = Ridge(2).fit(X[:rows][y >= 0], y[y >= 0]).coef_
        np.testing.assert_allclose(weights, expected, atol=1e-6)


def test_the_scores_are_scikit_learns():
    found = f1_scores(predicted := X[:, :4] > 1, TRUTH)
    for average in "micro", "macro":
        assert found[f"{average}_f1"] == pytest.approx(f1_score(TRUTH, predicted, average=average))


def test_no_cut_has_a_higher_expected_f1():
    P = np.random.default_rng(0).beta(0.3, 2, (200, 5))

    def expected(cut):
        return 2 * P[cut <= P].sum() / (np.sum(cut <= P) + P.sum())

    assert expected(Choice.best(P, False).cut) == pytest.approx(max(map(expected, P.ravel())))
