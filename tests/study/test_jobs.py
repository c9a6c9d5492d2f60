import sys
from types import SimpleNamespace

import networkx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.metrics import accuracy_score, balanced_accuracy_score, f1_score

from jointgraph.errors import InputError
from jointgraph.files import read_arrays, read_json, write_arrays, write_json
from jointgraph.methods.candidate import Candidate
from jointgraph.study import entries
from jointgraph.study.jobs.evaluate import collect, screen
from jointgraph.study.jobs.export import export
from jointgraph.study.jobs.scoring import grades, graph_quality
from jointgraph.study.jobs.task import Task

W = np.ones((6, 6)) - np.eye(6)
SCORES = np.full((6, 2), 0.5)


@pytest.fixture
def screened(tmp_path, monkeypatch):
    """Run a method on two grid points of six rows."""
    write_arrays(tmp_path / "X.npz", {"X": np.arange(12.0).reshape(6, 2)})
    known = {"train": [0, 1, -1, -1, -1, -1], "validation": [-1, -1, 0, 1, -1, -1]}
    write_arrays(tmp_path / "known.npz", known)

    def screened(method, classifier=lambda graph: SCORES):
        monkeypatch.setitem(sys.modules, "own", SimpleNamespace(m=method, c=classifier))
        entries.load.cache_clear()
        records = screen(
            Task(tmp_path / "X.npz", tmp_path / "known.npz"),
            {"name": "mine", "function": "own:m", "graphs": [], "patience": 2},
            [{"k": 1}, {"k": 2}],
            {"name": "theirs", "function": "own:c", "points": [{"c": 1}], "whole_grid": None},
        )
        return collect(records)

    return screened


def test_what_a_function_edits_in_place_reaches_no_other_call(screened):
    seen, kept = [], sparse.csr_array(W)

    def method(X, y, k):
        seen.append((X.sum(), y.sum()))
        X *= 0
        y += 1
        return kept

    def classifier(X, y, graph, c):
        seen.append((X.sum(), y.sum()))
        X += 1
        graph.data[:] = 0
        return SCORES

    screened(method, classifier)
    assert seen == [(66, -3)] * 4
    assert kept.sum() == 30


@pytest.mark.parametrize(
    ("result", "message"),
    [
        (W * np.nan, "NaN"),
        (W[:5, :5], "5 points, but the data has 6"),
        (None, "returned None"),
        (iter([]), "yielded none"),
        (Candidate(W, np.ones((5, 2))), r"embedding must have the shape \(6, k\).*not \(5, 2\)"),
        (Candidate(W, np.ones(6)), r"not \(6,\)"),
        (Candidate(W, np.full((6, 2), np.inf)), "NaN or infinite"),
        (Candidate(W, scores=np.ones((6, 3))), r"scores must have the shape \(6, 2\)"),
        (Candidate(W, scores=SCORES * np.nan), "NaN"),
    ],
)
def test_a_bad_result_names_the_method_and_the_point(screened, result, message):
    with pytest.raises(InputError, match=message) as caught:
        screened(lambda k: result if k == 2 else W, lambda c: SCORES)
    assert caught.value.__notes__ == ["(method mine at k=2)"]


def test_a_classifiers_bad_scores_name_it_and_the_candidate(screened):
    with pytest.raises(InputError, match="shape") as caught:
        screened(lambda k: W, lambda c: SCORES[:, :1])
    assert caught.value.__notes__ == ["(classifier theirs)", "(on the method mine at k=1)"]


@pytest.mark.parametrize("share", [0, 0.01, 0.5, 0.99])
def test_a_file_that_is_cut_short_is_named(tmp_path, share):
    write_arrays(tmp_path / "a.npz", {"X": np.ones(50)})
    write_json(tmp_path / "a.json", {"X": [1] * 50})
    for path, read in (tmp_path / "a.npz", read_arrays), (tmp_path / "a.json", read_json):
        path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
        with pytest.raises(InputError, match=f"{path.name} is damaged or cut short"):
            read(path)


@pytest.mark.filterwarnings("ignore::UserWarning")
@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=1, max_size=30))
def test_grades_equal_scikit_learns(pairs):
    predicted, true = np.array(pairs).T
    assert grades(np.append(predicted, 0), np.append(true, -1)) == pytest.approx(
        {
            "test_error": 1 - accuracy_score(true, predicted),
            "balanced_accuracy": balanced_accuracy_score(true, predicted),
            "macro_f1": f1_score(true, predicted, average="macro"),
            "binary_f1": f1_score(true, predicted) if np.max(pairs) == 1 else None,
        }
    )


@pytest.mark.parametrize("kind", [np.asarray, sparse.csr_array])
def test_graph_quality_of_a_path_and_a_lone_point(kind):
    path = np.diag([3.0, 1, 5, 0], k=1)
    assert graph_quality(kind(path + path.T), np.array([0, 0, 1, -1, 1])) == {
        "mean_degree": 1.2,
        "within_class": 0.5,
        "within_class_weight": 0.75,
        "components": 2,
    }


def test_graphml_can_be_read_whatever_a_label_holds(tmp_path):
    candidate = Candidate(np.ones((2, 2)) - np.eye(2), np.eye(2))
    export(None, candidate, [{"label": "a\x0b<b>\x00"}, {"label": "é\t"}], tmp_path / "e")
    labels = networkx.read_graphml(tmp_path / "e/graph.graphml").nodes(data="label")
    assert [label for _, label in labels] == ["a\ufffd<b>\ufffd", "é\t"]
