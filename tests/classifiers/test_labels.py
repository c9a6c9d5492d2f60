import numpy as np
import pandas as pd
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from jointgraph import JointGraphClassifier, LabeledKFold
from jointgraph.classifiers.labels import class_weights, encode
from jointgraph.errors import InputError
from jointgraph.estimator.validation import checked_features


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
def test_a_class_that_looks_like_a_missing_label_is_refused(blank):
    with pytest.raises(InputError, match=f"unlabeled={blank!r}"):
        encode(np.array(["a", "b", blank]), "auto")
    assert blank in encode(np.array(["a", "b", blank]), None)[0]


def test_a_list_is_no_marker():
    with pytest.raises(InputError, match="unlabeled must be one value"):
        encode([0, 1, 2], [0, 1, 5])


@pytest.mark.parametrize(
    ("setting", "expected"),
    [(None, [1, 1, 1]), ("auto", [1, 1, 10]), ("balanced", [1, 2, 50]), ({"b": 3}, [1, 3, 1])],
)
def test_class_weights(setting, expected):
    weights = class_weights(setting, np.array(["a", "b", "c"]), np.repeat([0, 1, 2], [100, 50, 2]))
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


def test_two_markers_get_a_warning():
    with pytest.warns(UserWarning, match="If -1 is a class"):
        encode([-1, 0, 1, None], "auto")


def test_labels_of_another_type_are_not_scored_as_wrong():
    X, y = np.arange(8.0)[:, None], np.arange(8) // 4
    with pytest.raises(InputError, match="Use one type"):
        JointGraphClassifier().fit(X, y).score(X, y.astype(str))


@pytest.mark.parametrize(
    "y",
    [
        torch.tensor([3, -1, 0]),
        torch.tensor([3, np.nan, 0], dtype=torch.bfloat16, requires_grad=True),
        list(torch.tensor([3, -1, 0])),
        [torch.tensor(3), None, np.array(0)],
        pd.Series(list(torch.tensor([3, -1, 0]))),
        np.ma.masked_equal([3, 9, 0], 9),
        list(np.ma.masked_equal([3, 9, 0], 9)),
        pd.Categorical([3, None, 0]),
        pd.array([3, None, 0], "UInt8"),
        pd.array([3, None, 0], "int64[pyarrow]"),
    ],
)
def test_any_container_gives_the_same_classes(y):
    assert [part.tolist() for part in encode(y, "auto")] == [[0, 3], [1, -1, 0]]


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16, np.uint32, np.uint64])
def test_minus_one_that_wrapped_around(dtype):
    y = np.array([3, -1, 0]).astype(dtype)
    assert encode(y, -1)[1].tolist() == [1, -1, 0]
    with pytest.raises(InputError, match=f"pass unlabeled={y[1]}"):
        encode(y, "auto")


@pytest.mark.filterwarnings("error")
def test_the_last_of_256_classes_is_no_marker():
    assert len(encode(np.arange(256, dtype=np.uint8), "auto")[0]) == 256


@pytest.mark.parametrize(
    "y", [np.eye(3), sparse.eye_array(3), [["a"], ["a", "b"], []], pd.Series([{1}, {2}, None])]
)
def test_several_labels_a_row(y):
    with pytest.raises(InputError, match="pass rows × tags"):
        encode(y, "auto")


@pytest.mark.parametrize("change", [torch.Tensor.requires_grad_, torch.Tensor.to_sparse])
def test_features_in_a_bfloat16_tensor(change):
    X = checked_features(JointGraphClassifier(), change(torch.eye(3).bfloat16()), reset=True)
    np.testing.assert_array_equal(X @ np.eye(3), np.eye(3))


@pytest.mark.parametrize("change", [lambda d: d, lambda d: d - d[0], lambda d: d.date])
def test_a_date_column_is_named(change):
    X = pd.DataFrame({"x": [1.0, 2], "day": change(pd.date_range("2025-01-01", periods=2))})
    with pytest.raises(InputError, match="Column 'day' of X"):
        checked_features(JointGraphClassifier(), X, reset=True)
