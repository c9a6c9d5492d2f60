"""With random classes nothing can be learned, so held-out labels are predicted at chance."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.model_selection import cross_val_score

from jointgraph import JointGraphClassifier, LabeledKFold, label_table
from jointgraph.features.text_weights import TextWeighing

pytestmark = pytest.mark.slow

N, LABELS = 240, 150


def texts(rng, length):
    return [" ".join(f"w{n}" for n in rng.integers(60, size=length)) for _ in range(N)]


def inputs(kind, rng):
    """Return the columns, the options, and which rows share a class by their making."""
    rows, numbers = np.arange(N), rng.normal(size=(N, 4))
    if kind in ("copies", "groups"):
        alike = numbers[rows // 3] + (kind == "groups") * 0.2 * rng.normal(size=(N, 4))
        groups = {"group": "site"} if kind == "groups" else {"ignore": "site"}
        return dict(zip("abcd", alike.T, strict=True), site=rows // 3), groups, rows // 3
    if kind == "texts":
        return {name: texts(rng, 12) for name in "abc"}, {"text": [*"abc"]}, rows
    columns = dict(zip("abcd", (numbers * [1, 1, 30, 900]).T, strict=True))
    if kind == "table":
        return columns | {"town": rng.choice([*"pqrstuvw"], N)}, {}, rows
    ends = (rows, rows % 4 + N - 4) if "stars" in kind else rng.integers(N, size=(2, 4 * N))
    links = pd.DataFrame({"source": ends[0], "target": ends[1]}).query("source != target")
    columns = {"stars": {}, "stars of few kinds": {"kind": rng.choice([*"xy"], N)}}.get(
        kind, columns
    )
    return columns | {"id": rows}, {"links": links, "id": "id"}, rows


@pytest.mark.parametrize(
    "kind", ["table", "texts", "copies", "groups", "links", "stars", "stars of few kinds"]
)
@settings(max_examples=2, deadline=None)
@given(st.integers(100, 10**6))
def test_held_out_labels_of_random_classes_are_predicted_at_chance(kind, seed):
    rng, found = np.random.default_rng(seed), []
    for _ in range(3):
        columns, options, shared = inputs(kind, rng)
        classes = rng.permutation(np.arange(count := shared[LABELS - 1] + 1) % 3)[shared[:LABELS]]
        frame = pd.DataFrame(columns).assign(label=pd.Series(classes))
        found.append(label_table(frame, "label", **options).summary["held_out"]["accuracy"])
    # Two rows may each predict the other, which doubles the variance.
    assert np.mean(found) < 1 / 3 + 2.5 * np.sqrt(2 * (2 / 9) / (3 * count))


def test_the_texts_are_weighed_again_without_each_fold(monkeypatch):
    rng, seen, weights = np.random.default_rng(0), [], TextWeighing.weights

    def noting(self, parts, y):
        seen.append(np.count_nonzero(y >= 0))
        return weights(self, parts, y)

    monkeypatch.setattr(TextWeighing, "weights", noting)
    frame = pd.DataFrame({"a": texts(rng, 12), "b": texts(rng, 3)})
    label_table(frame.assign(label=pd.Series(np.arange(50) % 2)), "label", text=["a", "b"])
    assert seen[0] == 50
    assert set(seen[1:]) == {40}


def test_fewer_labels_undo_the_weights_that_more_gave():
    rng, y = np.random.default_rng(0), np.arange(100) % 2
    parts = [rng.normal(size=(100, 5)), rng.normal(size=(100, 3)) + 3 * y[:, None]]
    weighing = TextWeighing(np.array([60, 30]), [5, 3])
    weights = weighing.weights(parts, y)
    X = np.hstack([weights[0] * parts[0], weights[1] * parts[1], np.ones((100, 1))])
    assert weights.tolist() == [0.15, 1]
    assert (weighing.factors(weights, X, y) == 1).all()
    again = X * weighing.factors(weights, X, np.full(100, -1))
    assert again[:, :8] == pytest.approx(np.hstack([parts[0], 0.5 * parts[1]]))


def test_the_splitter_keeps_a_group_in_one_fold():
    rng, groups = np.random.default_rng(0), np.arange(180) // 6
    X = rng.normal(size=(30, 5))[groups] + 0.3 * rng.normal(size=(180, 5))
    y = np.where(groups < 24, groups % 2, -1)
    for _, test in LabeledKFold(4).split(X, y, groups):
        assert np.bincount(groups[test])[groups[test]].tolist() == [6] * 36
    model, cv = JointGraphClassifier(random_state=0), LabeledKFold(3)
    apart, mixed = (cross_val_score(model, X, y, cv=cv, groups=g).mean() for g in (groups, None))
    assert apart < 0.75 < 0.85 < mixed


@pytest.mark.parametrize("gap", [None, np.nan, "", " ", pd.NA])
def test_a_row_with_no_group_is_a_group_of_its_own(gap):
    X, y = np.random.default_rng(0).normal(size=(60, 3)), np.arange(60) % 2
    groups = pd.Series(["one"] * 10 + [gap] * 50, dtype=object)
    assert JointGraphClassifier().fit(X, y, groups=groups).held_out_.n_groups == 51
    assert max(len(test) for _, test in LabeledKFold(51).split(X, y, groups)) == 10
    frame = pd.DataFrame(X).assign(site=groups, label=y)
    assert label_table(frame, "label", group="site")._fit.figures.done.held_out.n_groups == 51
