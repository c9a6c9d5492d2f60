"""Rows that have names are matched by them, and a frame's categories are no amounts."""

from types import SimpleNamespace

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from jointgraph import JointGraphClassifier
from jointgraph.errors import InputError
from jointgraph.estimator.storage import from_arrays, to_arrays

pytestmark = pytest.mark.slow

N, RNG = 90, np.random.default_rng(100)
TRUTH, ORDER = np.arange(N) % 3, RNG.permutation(N)
NAMES, Y = [f"n{n}" for n in range(N)], np.where(np.arange(N) < 30, TRUTH, -1)
X = pd.DataFrame(RNG.normal(size=(N, 4)) + np.eye(4)[TRUTH], NAMES, [*"abcd"])
A = np.triu(RNG.random((N, N)) < np.where(np.equal.outer(TRUTH, TRUTH), 0.3, 0.01), 1)
A = 1.0 * (A | A.T)
EDGES, FRAME, SERIES = (
    RNG.permutation(np.argwhere(A)).tolist(),
    pd.DataFrame(A, NAMES, NAMES),
    pd.Series(Y, NAMES),
)


def fitted(X, y, **more):
    return JointGraphClassifier(random_state=0).fit(X, y, **more)


@pytest.fixture(scope="module")
def plain():
    return fitted(X, Y, graph=A)


@pytest.mark.parametrize(
    ("y", "graph"),
    [
        (SERIES.iloc[ORDER], A),
        (SERIES[SERIES >= 0].iloc[::-1], A),
        (pd.Series(Y), pd.DataFrame(A)),
        (Y, FRAME.iloc[ORDER, ORDER[::-1]]),
        (Y, FRAME.iloc[ORDER, ORDER].reset_index(drop=True)),
        (Y, nx.Graph((NAMES[a], NAMES[b]) for a, b in EDGES)),
        (Y, SimpleNamespace(edge_index=np.array(A.nonzero()), edge_weight=None)),
        (Y, A * 1e39),
        (Y, A * 1e-60),
    ],
)
def test_the_same_rows_give_the_same_fit(plain, y, graph):
    found = fitted(X, y, graph=graph).label_distributions_
    np.testing.assert_allclose(found, plain.label_distributions_, atol=1e-6)


def test_one_huge_weight_spoils_nothing():
    huge = A.copy()
    huge[tuple(EDGES[0])] = 1e39
    assert np.mean(fitted(X, Y, graph=huge).transduction_ == TRUTH) > 0.9


def test_new_rows_are_matched_by_name_too(plain):
    expected = plain.predict_proba(X[:9], graph=A[:9])
    for model in plain, from_arrays(to_arrays(plain)):
        np.testing.assert_allclose(
            model.predict_proba(X[:9], graph=FRAME.iloc[8::-1, ORDER]), expected
        )
    assert plain.score(X, SERIES.iloc[ORDER], graph=A) == plain.score(X, Y, graph=A)


@pytest.mark.parametrize(
    ("X", "y", "graph"),
    [
        (X.to_numpy(), Y, nx.Graph(EDGES)),
        (X.to_numpy(), Y, nx.Graph((a + 1, b + 1) for a, b in EDGES)),
        (X.reset_index(drop=True).iloc[ORDER], pd.Series(Y), None),
        (X.reset_index(drop=True), pd.Series(Y).iloc[ORDER], None),
        (X.reset_index(drop=True)[9:], pd.Series(Y).iloc[ORDER[9:]], None),
        (X, SERIES.add_prefix("other "), None),
    ],
)
def test_names_that_disagree_with_the_order_and_may_be_none_are_refused(X, y, graph):
    with pytest.raises(InputError, match="To go by the names, pass"):
        fitted(X, y, graph=graph)


@pytest.mark.parametrize("name", [int, "shop {}".format])
def test_a_column_of_categories_is_its_indicators(name):
    frame = X.assign(shop=pd.Categorical([*map(name, TRUTH + 3 * (np.arange(N) % 5))]))
    model, dummies = fitted(frame, Y), pd.get_dummies(frame, dtype=float)
    np.testing.assert_allclose(
        model.label_distributions_, fitted(dummies, Y).label_distributions_, atol=1e-4
    )
    new = frame[:9].astype({"shop": object})
    for each in model, from_arrays(to_arrays(model)):
        assert each.predict(new).tolist() == TRUTH[:9].tolist()
    assert (model.n_features_in_, model.components_.shape[1]) == (5, 19)
