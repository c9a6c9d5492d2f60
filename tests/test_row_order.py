"""The order of the rows changes nothing."""

import numpy as np
import pandas as pd
import pytest
import sklearn
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn.datasets import load_digits

from jointgraph import JointGraphClassifier, label_table
from jointgraph.methods.committee import preparing

pytestmark = [
    pytest.mark.slow,
    pytest.mark.filterwarnings("ignore::jointgraph.errors.UnreachedWarning"),
]


@settings(max_examples=8)
@given(
    seed=st.integers(100, 200),
    method=st.sampled_from(["auto", "joint", "knn"]),
    kind=st.sampled_from([np.asarray, sparse.csr_array]),
    sample=st.sampled_from([100, 10_000]),
)
def test_a_shuffled_array_gets_the_same_fit(seed, method, kind, sample):
    rng, (X, truth) = np.random.default_rng(seed), load_digits(return_X_y=True)
    rows = rng.integers(150, size=200)  # with copies, and in black and white with many ties
    X, y = (X[rows] > 8) * 1.0, np.where(rng.random(200) < 0.3, truth[rows], -1)
    order = rng.permutation(200)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(preparing, "MIN_ROWS", sample)
        patch.setattr(preparing, "MAX_ROWS", sample)
        first, second = (
            JointGraphClassifier(method=method, random_state=0).fit(kind(X[each]), y[each])
            for each in (np.arange(200), order)
        )
    np.testing.assert_array_equal(second.label_distributions_, first.label_distributions_[order])
    np.testing.assert_array_equal(second.predict_proba(X + 0.1), first.predict_proba(X + 0.1))
    assert second.settings_ == first.settings_
    places = np.argsort(order[second.held_out_.rows])
    np.testing.assert_array_equal(order[second.held_out_.rows][places], first.held_out_.rows)
    np.testing.assert_array_equal(
        second.held_out_.probabilities[places], first.held_out_.probabilities
    )


@pytest.fixture(scope="module")
def tickets(root):
    rng, frame = np.random.default_rng(100), pd.read_csv(root / "examples/tickets.csv")[:200]
    frame.loc[170:, "text"] = frame.text[:30].to_numpy()
    frame["paid"] = rng.choice(10**6, 200, replace=False)
    return frame.assign(place=rng.normal(size=(200, 3)).tolist())


@pytest.mark.parametrize(
    ("by", "options"),
    [
        ("paid", {}),
        ("text", {"ignore": ["paid", "place", "channel"]}),
        ("label", {"classes": ["account", "billing", "bug", "delivery", "other"]}),
    ],
)
def test_a_sorted_table_gets_the_same_predictions_and_priorities(tickets, by, options):
    first, second = (
        label_table(frame, "label", probabilities=True, **options)
        for frame in (tickets, tickets.sort_values(by))
    )
    pd.testing.assert_frame_equal(
        second.predictions.loc[tickets.index], first.predictions, rtol=1e-9
    )
    assert second.accuracy == pytest.approx(first.accuracy)


def test_a_table_with_no_labels_is_ranked_alike(tickets):
    bare = tickets[["id", "text"]].assign(label=None)
    first, second = (label_table(frame, "label").predictions for frame in (bare, bare[::-1]))
    assert list(second.review_priority[::-1]) == list(first.review_priority)


@pytest.mark.skipif("sparse_interface" not in sklearn.get_config(), reason="an old scikit-learn")
def test_sparse_arrays_from_scikit_learn_change_nothing_either(tickets):
    with sklearn.config_context(sparse_interface="sparray"):
        with_arrays = label_table(tickets, "label").predictions
    pd.testing.assert_frame_equal(with_arrays, label_table(tickets, "label").predictions)


def given_edges(y):
    return np.equal.outer(np.arange(len(y)) // 30, np.arange(len(y)) // 30) * 1.0


def test_a_users_method_may_keep_data_of_its_own_for_each_row():
    truth, X = np.arange(60) // 30, np.random.default_rng(100).normal(size=(60, 4))
    model = JointGraphClassifier(method=f"{__name__}:given_edges", random_state=0)
    assert list(model.fit(X, np.where(np.arange(60) % 3, -1, truth)).transduction_) == list(truth)


def test_a_column_that_counts_up_is_named_and_stays_an_id_in_the_next_round(tickets, caplog):
    serials = np.random.default_rng(100).integers(1, 200, 200).cumsum()
    frame = tickets.assign(ticket=serials)[["id", "ticket", "text", "label"]]
    first = label_table(frame, "label").predictions
    assert "taken for an id. If that is wrong, run again with --numeric 'ticket'" in caplog.text
    second = label_table(first.sort_values("review_priority"), "label").predictions
    pd.testing.assert_frame_equal(second.loc[first.index], first, rtol=1e-9)


def test_new_rows_are_ranked_alike(tickets):
    model = label_table(tickets[["id", "text", "label"]], "label").model
    first, second = (model.predict(frame).review_priority for frame in (tickets, tickets[::-1]))
    assert list(second[::-1]) == list(first)
