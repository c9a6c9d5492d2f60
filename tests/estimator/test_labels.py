import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from jointgraph import JointGraphClassifier, LabeledKFold
from jointgraph.errors import InputError
from jointgraph.estimator.labels import class_weights, encode


@pytest.mark.parametrize(
    ("y", "unlabeled", "classes", "codes"),
    [
        ([3, -1, 0], "auto", [0, 3], [1, -1, 0]),
        (np.array([3.0, np.nan, -1, 0]), "auto", [0, 3], [1, -1, -1, 0]),
        (np.array([3, 255, 0], dtype=np.uint8), 255, [0, 3], [1, -1, 0]),
        (np.array(["b", "-1", "a"]), "auto", ["a", "b"], [1, -1, 0]),
        (["007", "NA", None, "None"], "auto", ["007", "NA", "None"], [0, 1, -1, 2]),
        (["?", "-1", "a", None], "?", ["-1", "a"], [-1, 0, 1, -1]),
        ([-1, 0, 1, 0], 0, [-1, 1], [0, -1, 1, -1]),
        ([-1, 0, 1, None], None, [-1, 0, 1], [0, 1, 2, -1]),
        ([-1, 0, 1, None], np.nan, [-1, 0, 1], [0, 1, 2, -1]),
        ([-1, 0, 1, None], pd.NA, [-1, 0, 1], [0, 1, 2, -1]),
        ([True, None, False], "auto", [False, True], [1, -1, 0]),
        (pd.Series([2, None, 1], dtype="Int64"), "auto", [1, 2], [1, -1, 0]),
        (pd.Series([True, None, False], dtype="boolean"), "auto", [False, True], [1, -1, 0]),
        (pd.Series(["b", None, "a"], dtype="string"), "auto", ["a", "b"], [1, -1, 0]),
        (pd.Series(["b", None, "a"], dtype="category"), "auto", ["a", "b"], [1, -1, 0]),
    ],
)
def test_encode(y, unlabeled, classes, codes):
    assert [part.tolist() for part in encode(y, unlabeled)] == [classes, codes]


@pytest.mark.parametrize(
    ("y", "message"),
    [
        (["a", 1, None], "mixes strings such as 'a' with other values such as 1"),
        ([0.5, 1, -1], "continuous. y holds 0.5"),
        ([np.inf, 1, 0], "y holds inf"),
    ],
)
def test_labels_that_are_no_classes(y, message):
    with pytest.raises(InputError, match=message):
        encode(y, "auto")


@pytest.mark.parametrize("blank", ["", " ", "nan"])
def test_a_class_that_looks_like_a_missing_label_gets_a_warning(blank):
    with pytest.warns(UserWarning, match=f"unlabeled={blank!r}"):
        classes, _ = encode(np.array(["a", "b", blank]), "auto")
    assert blank in classes


def test_a_list_is_no_marker():
    with pytest.raises(InputError, match="unlabeled must be one value"):
        encode([0, 1, 2], [0, 1, 5])


@pytest.mark.parametrize(
    ("setting", "expected"),
    [(None, [1, 1, 1]), ("auto", [1, 1, 10]), ("balanced", [1, 2, 50]), ({"b": 3}, [1, 3, 1])],
)
def test_class_weights(setting, expected):
    weights = class_weights(setting, np.array(["a", "b", "c"]), np.array([100.0, 50, 2]))
    assert weights.tolist() == expected


@given(st.lists(st.sampled_from(["a", "b", "c", None]), max_size=60), st.integers(2, 5))
def test_folds_partition_the_labeled_rows_evenly(labels, n_splits):
    y = np.array([*labels, *"aabbc"], dtype=object)
    splits = list(LabeledKFold(n_splits).split(np.zeros((len(y), 1)), y))
    assert len(splits) == n_splits
    tested = sorted(row for _, test in splits for row in test)
    assert tested == [row for row, label in enumerate(y) if label]
    for train, test in splits:
        assert len(test)
        assert sorted([*train, *test]) == list(range(len(y)))
    for label in "abc":
        assert np.ptp([np.sum(y[test] == label) for _, test in splits]) <= 1


def test_more_folds_than_labels():
    with pytest.raises(InputError, match="labeled rows, 2, but is 3"):
        list(LabeledKFold(3).split(np.zeros((4, 1)), [0, 2, -1, -1]))


@pytest.mark.parametrize(("y", "marker"), [(["-1", "a", "b"], -1), ([-1, 0, 1], "-1")])
def test_a_marker_is_found_as_number_or_as_text(y, marker):
    assert encode(np.array(y), marker)[1].tolist() == [-1, 0, 1]


@pytest.mark.parametrize(
    ("y", "message"),
    [([-1, 0, 1, None], "If -1 is a class"), (["a", "b", "None"], "'None' is read as a class")],
)
def test_a_doubtful_marker_gets_a_warning(y, message):
    with pytest.warns(UserWarning, match=message):
        encode(y, "auto")


def test_labels_of_another_type_are_not_scored_as_wrong():
    X, y = np.arange(8.0)[:, None], np.arange(8) // 4
    with pytest.raises(InputError, match="Use one type"):
        JointGraphClassifier().fit(X, y).score(X, y.astype(str))
