"""`fit(X, y, hints=H)`."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn.datasets import make_blobs
from sklearn.linear_model import Ridge

from jointgraph import JointGraphClassifier
from jointgraph.data.hinted import simulated_column
from jointgraph.errors import InputError
from jointgraph.estimator.storage import from_arrays, to_arrays
from jointgraph.files import read_arrays, write_arrays
from jointgraph.joint.pseudo_labels import PSEUDO_RIDGE
from jointgraph.methods.hints.expert import HintProblem
from jointgraph.methods.hints.matrix import as_hints

pytestmark = pytest.mark.slow

N, NAMES = 900, np.array(["ant", "bee", "cat", "dog"])
RNG = np.random.default_rng(0)
TRUTH = np.arange(N + 300) % 4
X_ALL = RNG.normal(size=(len(TRUTH), 40)) + 2.2 * np.eye(4, 40)[TRUTH]
X_ALL[:, 4:] *= 1.5
H_ALL = simulated_column(TRUTH)
X, H, Y = X_ALL[:N], H_ALL[:N], np.where(np.arange(N) < 20, TRUTH[:N], -1)


def fit(X=X, y=Y, hints=H, **more):
    return JointGraphClassifier(random_state=0).fit(X, y, hints=hints, **more)


def right(model):
    return np.mean(model.transduction_[20:] == TRUTH[20:N])


@pytest.fixture(scope="module")
def model():
    return fit()


@pytest.fixture(scope="module")
def plain():
    return fit(hints=None)


def test_it_beats_both_the_column_and_the_labels_on_old_rows_and_new(model, plain):
    better = max(right(plain), np.mean(H_ALL[:, 0] == TRUTH))
    assert right(model) > better + 0.1
    assert model.score(X_ALL[N:], TRUTH[N:], hints=H_ALL[N:]) > better + 0.1
    np.testing.assert_array_equal(model.transduction_[:20], TRUTH[:20])
    np.testing.assert_array_equal(model.held_out_.rows, np.arange(20))


def test_a_shuffled_column_costs_little(plain):
    assert right(fit(hints=RNG.permutation(H))) > right(plain) - 0.02


def test_a_column_holds_where_the_features_tell_nothing():
    assert right(fit(RNG.normal(size=X.shape))) > np.mean(H[:, 0] == TRUTH[:N]) - 0.04


def test_labels_of_one_class_neither_refute_nor_outvote_the_others():
    y = np.where((TRUTH[:N] == 1) & (np.arange(N) < 200), 1, -1)
    model = JointGraphClassifier(unlabeled=-1, random_state=0).fit(X, y, hints=H)
    assert right(model) > right(fit(y=np.full(N, -1))) - 0.01
    with pytest.raises(InputError, match="unlabeled=-1"):
        fit(y=y)


def test_y_is_checked_and_keeps_its_type_as_without_hints():
    with pytest.raises(InputError, match="unless '' marks those"):
        fit(y=np.where(Y < 0, "", NAMES[Y]), hints=NAMES[H])
    assert fit(hints=np.where(H == 2, np.nan, H)).classes_.dtype == Y.dtype


def test_rows_without_hints_gain_too_and_are_told_the_cost(model, plain):
    with pytest.warns(UserWarning, match=r"lack 1 of .* right with their hints, and .* with none"):
        score = model.score(X_ALL[N:], TRUTH[N:])
    assert score > plain.score(X_ALL[N:], TRUTH[N:]) + 0.05


def test_without_labels_the_hints_give_the_classes_and_no_accuracy():
    model = fit(y=np.full(N, -1))
    assert model.classes_.tolist() == [0, 1, 2, 3]
    assert model.held_out_ is None
    assert right(model) > np.mean(H[:, 0] == TRUTH[:N])
    assert len(model.transform(X)) == N


def test_a_class_without_labels_is_predicted_unless_the_labels_refute_it():
    model = fit(y=np.where(Y == 0, -1, Y))
    assert np.mean(model.transduction_[TRUTH[:N] == 0] == 0) > 0.5
    junk = np.where(np.arange(N)[:, None] % 3, H, 9)
    with pytest.warns(UserWarning, match=r"no opinion: \[9\]"):
        assert fit(hints=junk).classes_.tolist() == [0, 1, 2, 3]


def test_labels_learned_by_heart_earn_no_accuracy():
    """Each labeled row has an opinion of its own, which only its label could explain."""
    rng = np.random.default_rng(1)
    y, own = np.full(N, -1), np.full((N, 200), -1)
    y[:200], own[range(200), range(200)] = rng.integers(4, size=(2, 200))
    assert fit(y=y, hints=own).held_out_.accuracy < 0.35


def test_names_gaps_and_frames_give_the_same_result(model):
    y = [None if c < 0 else NAMES[c] for c in Y]
    index = [f"row {n}" for n in range(N)]
    hints = pd.DataFrame({"llm": NAMES[H[:, 0]], "idle": None}, index)
    named = fit(frame := pd.DataFrame(X, index), y, hints[::-1])
    np.testing.assert_allclose(named.label_distributions_, model.label_distributions_, atol=1e-5)
    expected = model.predict_proba(X, hints=H)
    found = named.predict_proba(frame, hints=hints[["idle", "llm"]])
    np.testing.assert_allclose(found, expected, atol=1e-5)


def test_the_order_of_the_rows_changes_nothing(model):
    order = RNG.permutation(N)
    found = fit(X[order], Y[order], H[order]).label_distributions_
    np.testing.assert_allclose(found, model.label_distributions_[order], atol=1e-6)


def test_class_weights_apply_to_the_whole_vote(model):
    weighted = JointGraphClassifier(random_state=0, class_weight={0: 5}).fit(X, Y, hints=H)
    expected = model.label_distributions_ * [5, 1, 1, 1]
    expected /= expected.sum(axis=1, keepdims=True)
    np.testing.assert_allclose(weighted.label_distributions_, expected, atol=1e-6)


@pytest.mark.parametrize("kind", ["dense", "wide", "no labels", "graph alone"])
def test_it_is_saved_with_its_hints(kind, tmp_path):
    wide = sparse.hstack([sparse.csr_array(X), sparse.random(N, 2000, 0.002, rng=0)], format="csr")
    data, more = {"wide": wide, "graph alone": None}.get(kind, X), {}
    if data is None:
        more["graph"] = sparse.csr_array(
            (RNG.random((N, N)) < 0.02) * np.equal.outer(*[TRUTH[:N]] * 2)
        )
    model = fit(data, np.full(N, -1) if kind == "no labels" else Y, **more)
    write_arrays(tmp_path / "model.npz", to_arrays(model))
    loaded = from_arrays(read_arrays(tmp_path / "model.npz"))
    found, expected = (each.predict_proba(data, hints=H, **more) for each in (loaded, model))
    np.testing.assert_array_equal(found, expected)
    assert np.mean(found.argmax(axis=1) == TRUTH[:N]) > 0.7


@pytest.mark.parametrize(
    ("hints", "said"),
    [
        (H[:5], "needs 900 rows"),
        (sparse.csr_array(H), "is sparse"),
        (NAMES[H], "mix strings"),
        (H + 10, "but y's classes are"),
    ],
)
def test_bad_hints_are_refused(hints, said):
    with pytest.raises(InputError, match=said):
        fit(hints=hints)


def test_predict_refuses_hints_that_do_not_fit(model, plain):
    with pytest.raises(InputError, match="has 2 columns"):
        model.predict(X, hints=np.c_[H, H])
    with pytest.raises(InputError, match="mix strings"):
        model.predict(X, hints=NAMES[H])
    with pytest.raises(InputError, match="fitted without hints"):
        plain.predict(X, hints=H)


def test_a_row_is_judged_by_a_regression_that_leaves_it_out():
    points, target = X[:60, :5].astype(np.float32), RNG.normal(size=60)
    problem = HintProblem(points, as_hints(H[:60]), 4)
    own = problem.leverage[:, 0]
    found = (points @ problem.inverse @ points.T @ target - own * target) / (1 - own)
    ridge = Ridge(PSEUDO_RIDGE * np.mean(points**2) * 60, fit_intercept=False)
    expected = ridge.fit(points[1:], target[1:]).predict(points[:1])
    assert found[0] == pytest.approx(expected[0], abs=1e-4)


@pytest.mark.filterwarnings("ignore::UserWarning")
@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.integers(6, 60), st.integers(0, 14), st.integers(1, 4), st.floats(0, 1))
def test_any_small_input_gives_probabilities_and_keeps_its_labels(n, labels, sources, silence):
    rng = np.random.default_rng(n)
    points, truth = make_blobs(n, random_state=n)
    y = np.where(np.arange(n) < labels, truth, -1)
    hints = np.where(rng.random((n, sources)) < silence, -1, rng.integers(3, size=(n, sources)))
    hints[-2:] = [[0], [1]]
    y[:2] = [0, 1] if labels else -1
    model = fit(points, y, hints)
    for found in model.label_distributions_, model.predict_proba(points, hints=hints):
        np.testing.assert_allclose(found.sum(axis=1), 1)
    np.testing.assert_array_equal(model.transduction_[y >= 0], y[y >= 0])
