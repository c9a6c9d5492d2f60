"""What the planner makes of a config that has a `loop`."""

import pytest

from jointgraph.errors import InputError

LOOP = "loop: {rows: 400, batch: 20, rounds: 2}"


def exhibits(plan):
    return {kind: list(entries) for kind, entries in plan.exhibits.items()}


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
    other = "loop: {function: 'jointgraph.labeling.trials:wrong_labels'}"
    assert exhibits(study(other)) == {"tables": [], "figures": []}


@pytest.mark.parametrize(
    ("loop", "message"),
    [
        ("{rows: 400, batch: 20}", "loop needs a value for 'rounds'"),
        ("{rows: 400, batch: 20, round: 2}", "Did you mean 'rounds'"),
        ("{function: 'jointgraph.labeling.trials:gone'}", "has no `def gone`"),
    ],
)
def test_a_wrong_loop_is_refused(study, loop, message):
    with pytest.raises(InputError, match=message):
        study(f"loop: {loop}")
