"""What the planner makes of a config that has a `loop`."""

import numpy as np
import pytest

from jointgraph.errors import InputError
from jointgraph.study.jobs.loop import play
from jointgraph.study.planning.exhibits import Exhibits

LOOP = "loop: {rows: 400, batch: 20, rounds: 2}"
TRIAL = "jointgraph.study.simulations.trials:wrong_labels"


def exhibits(plan):
    return {kind: list(entries) for kind, entries in Exhibits(plan).shown.items()}


def test_a_loop_runs_once_for_each_seed_whatever_the_splits(study):
    plan = study(LOOP, "{datasets: [digits], seeds: [3, 4], splits: [per-class-5]}")
    assert [run.seed for run in plan.runs] == [3, 4]


def test_a_loop_shows_what_it_lists_or_else_all_of_its_own(study):
    assert exhibits(study(LOOP, "tables: [summary, accuracy]")) == {
        "tables": ["accuracy"],
        "figures": ["error", "accuracy"],
    }
    assert exhibits(study("{tables: [summary, accuracy], figures: [error]}")) == {
        "tables": ["summary"],
        "figures": [],
    }
    other = f"loop: {{function: '{TRIAL}', settings: {{labels: 20, wrong: 1}}}}"
    assert exhibits(study(other)) == {"tables": [], "figures": []}


@pytest.mark.parametrize(
    ("loop", "message"),
    [
        ("{rows: 400, batch: 20}", "loop needs a value for 'rounds'"),
        ("{rows: 400, batch: 20, round: 2}", "Did you mean 'rounds'"),
        ("{function: 'jointgraph.study.simulations.trials:gone'}", "has no `def gone`"),
        (f"{{function: '{TRIAL}', settings: {{label: 1}}}}", "Did you mean 'labels'"),
        (f"{{function: '{TRIAL}'}}", "needs a value for 'labels'"),
        (f"{{function: '{TRIAL}', rows: 9}}", "or a `function` and `settings`"),
    ],
)
def test_a_wrong_loop_is_refused(study, loop, message):
    with pytest.raises(InputError, match=message):
        study(f"loop: {loop}")


RECORD = {"strategy": "mine", "round": 0, "error": np.float32(0.5), "rate": 1e-5}


def given(records):
    return records


def played(records):
    loop = {"function": f"{__name__}:given", "settings": {"records": records}}
    return play(loop, {"labels": None}, {"seed": 3})


def test_a_record_is_kept_whole():
    assert played([RECORD]) == [{"seed": 3} | RECORD]


@pytest.mark.parametrize(
    ("records", "message"),
    [
        ([], "yielded no record"),
        (None, "yielded no record"),
        (RECORD, "must yield mappings"),
        ([{"round": 0, "error": 0}], "with the keys strategy"),
        ([RECORD | {"method": "knn"}], "'method', a column of ours"),
        ([RECORD | {"error": np.zeros(2)}], "as 'error', not a number"),
    ],
)
def test_a_wrong_record_is_named(records, message):
    with pytest.raises(InputError, match=message):
        played(records)
