import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from statsmodels.stats.contingency_tables import mcnemar as reference

from jointgraph.errors import InputError
from jointgraph.methods.candidate import Candidate
from jointgraph.methods.inputs import Inputs
from jointgraph.study import grid
from jointgraph.study.csv_files import write_rows
from jointgraph.study.jobs import evaluate
from jointgraph.study.jobs.publishing import KEY, verify
from jointgraph.study.jobs.selection import shortlist
from jointgraph.study.jobs.significance import comparisons, mcnemar
from jointgraph.study.records import ranked

OWN = {"name": "own", "function": "jointgraph.methods.candidate:own_scores"}
OWN |= {"points": [{}], "whole_grid": None}
METHOD = {"name": "scripted", "patience": 2, "graphs": []}


class Scripted:
    """A task whose rounds get a given number of its ten points wrong."""

    sets = None

    def __init__(self, mistakes, label=0):
        self.mistakes = mistakes
        self.inputs = Inputs(np.zeros((10, 1)), np.arange(10) % 2, np.full(10, label))

    def candidates(self, method, point):
        for number, wrong in enumerate(self.mistakes, start=1):
            scores = np.eye(2)[(np.arange(10) < wrong).astype(int)]
            yield (
                {**(point if number > 1 else {}), "round": number},
                Candidate(sparse.eye_array(10), scores=scores),
            )


def screen(*arguments):
    return evaluate.collect(evaluate.screen(*arguments))


@pytest.mark.parametrize(
    ("mistakes", "rounds_run", "best"),
    [([3, 3, 4, 0], 3, 1), ([5, 6, 4, 4, 5, 0], 5, 3), ([3, 2, 1], 3, 3)],
)
def test_alternation_stops_after_two_rounds_without_gain(mistakes, rounds_run, best):
    records = screen(Scripted(mistakes), METHOD, [{}], OWN)
    assert [r.val_error for r in records] == [wrong / 10 for wrong in mistakes[:rounds_run]]
    assert ranked(records)[0].round == best


def test_without_validation_labels_the_last_round_is_used_and_a_grid_is_refused():
    task = Scripted([0, 1, 2, 3], label=-1)
    best = ranked(screen(task, METHOD, [{"a": 1}], OWN))[0]
    assert (best.point, best.round, best.val_error) == ({"a": 1}, 4, None)
    with pytest.raises(InputError, match="between a=1 and a=2"):
        ranked(screen(task, METHOD, [{"a": 1}, {"a": 2}], OWN))


def test_a_shortlist_holds_a_shared_first_round_once():
    records = screen(Scripted([1, 2, 3]), METHOD, [{"alpha": 1}, {"alpha": 2}], OWN)
    assert [item["round"] for item in shortlist(records, 3)] == [1, 2, 2]
    assert len(shortlist(records, "all")) == 5


@given(st.integers(0, 1500), st.integers(0, 1500))
def test_mcnemar_equals_statsmodels(wins, losses):
    expected = reference([[7, wins], [losses, 9]], exact=True).pvalue
    assert mcnemar(wins, losses) == pytest.approx(expected, rel=1e-9, abs=1e-200)


@pytest.mark.parametrize("classifier", ["ls", "own"])
def test_the_best_baseline_is_picked_on_validation_not_on_test(classifier):
    def model(method, val_error, right):
        baseline = method != "joint"
        names = {"method": method, "classifier": "ls" if baseline else classifier}
        names["baseline"] = baseline
        return names | {"val_error": val_error, "val_loss": 0, "predictions": np.arange(10) < right}

    models = [model("knn", 0.2, 3), model("kalo", 0.3, 8), model("joint", 0.1, 10)]
    rows = [*comparisons(models, np.ones(10, int))]
    (row,) = (r for r in rows if r["method"] == "joint" and r["best_baseline"])
    assert (row["rival_method"], row["wins"], row["losses"], row["p_value"]) == (
        "knn",
        7,
        0,
        2 / 2**7,
    )


@given(st.lists(st.text(max_size=120), min_size=1, max_size=6, unique=True), st.integers(1, 7))
def test_batches_cover_the_grid_under_safe_distinct_names(values, size):
    whole = {"a": values, "b": [1e-5, 1]}
    batches = grid.batches(grid.points(whole), size)
    assert [point for batch in batches.values() for point in batch] == grid.points(whole)
    assert not any(set(name) & set("/{}, \n") or len(name) > 200 for name in batches)


def test_a_former_cut_is_kept_where_its_points_remain():
    cut = grid.batches(
        grid.points({"k": [1, 9, 2, 3]}), 2, earlier=[["k=1", "k=2"], ["k=3", "k=4"]]
    )
    assert [[point["k"] for point in batch] for batch in cut.values()] == [[1, 2], [9, 3]]


def test_verify_compares_the_seeds_that_were_run_and_names_what_differs(tmp_path):
    def scores(name, errors):
        rows = [dict.fromkeys(KEY, "x") | {"seed": s, "test_error": e} for s, e in errors.items()]
        write_rows(tmp_path / name, rows)
        return tmp_path / name

    published = scores("published", {0: 0.1, 1: 0.2, 2: 0.3})
    assert "Verified: 1 " in verify(scores("run", {1: 0.21}), published, 0.01)
    with pytest.raises(InputError, match=r"1 of 2 .*\n.*seed=2.*0.3500 here, 0.3000 published$"):
        verify(scores("run", {1: 0.2, 2: 0.35}), published, 0.01)
    with pytest.raises(InputError, match="1 of 1"):
        verify(scores("run", {1: float("nan")}), published, 0.01)
    with pytest.raises(InputError, match="No cell"):
        verify(scores("run", {100: 0.2}), published, 0.01)


@pytest.mark.parametrize("noise", [-1e-9, 0, 1e-9])
def test_a_solvers_error_does_not_decide_a_tie(noise):
    task, scores = Scripted([]), np.tile([0.5, 0.5 + noise], (10, 1))
    task.candidates = lambda *_: [({}, Candidate(sparse.eye_array(10), scores=scores))]
    assert screen(task, METHOD, [{}], OWN)[0].val_error == 0


def test_trials_are_distinct_points_of_a_grid_that_is_too_large_to_list():
    space = {name: [*range(10)] for name in "abcdefghijkl"}
    few, more = (grid.points(space, trials) for trials in (5, 200))
    assert len({*map(grid.point_name, more)}) == 200
    assert all(point in more for point in few)
    assert {point["l"] for point in more} == {*range(10)}
    assert grid.points({"k": [1, 2]}, 3) == [{"k": 1}, {"k": 2}]
