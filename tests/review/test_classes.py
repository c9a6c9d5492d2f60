"""Renaming, merging and deleting a class, and what later rounds make of it."""

import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import jointgraph
from jointgraph.cli.main import main
from jointgraph.errors import InputError
from jointgraph.labeling.reading.opening import read_request
from jointgraph.labeling.reading.options import Options

pytestmark = pytest.mark.slow

NAMES = st.sampled_from(["account", "billing", "bug", "Bug", "delivery", "new", "other"])
STEPS = st.one_of(st.tuples(NAMES, st.none() | NAMES), st.tuples(st.integers(0, 119), NAMES))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(STEPS, max_size=8))
def test_any_steps_outlast_a_kill_and_are_undone_one_by_one(review, steps):
    def held(opened):
        return opened.labels.names.tolist(), opened.labels.class_list.keys

    opened, history = review(), []
    for old, new in steps:
        before = held(opened)
        spelled = {name.lower(): name for name in opened.labels.classes}
        if isinstance(old, int):
            opened.label(old, new, before[0][old], may_be_new=True)
            expected = [*before[0][:old], spelled.get(new.lower(), new), *before[0][old + 1 :]]
        elif (old := spelled.pop(old.lower(), None)) and old != new:
            opened.change_class(old, new)
            new = spelled.get(new.lower(), new) if new else ""
            expected = [new if name == old else name for name in before[0]]
        else:
            continue
        assert held(opened)[0] == expected
        history.append(before)
    assert stored_labels(opened.folder) == held(opened)[0]
    for before in reversed(history):
        opened.undo()
        assert held(opened) == before


def stored_labels(folder):
    return read_request(folder, Options.of()).data.table.columns["label"]


def test_labels_that_were_given_since_a_change_stay_when_it_is_undone(review):
    opened = review()
    names = opened.labels.names
    first, second, *_ = (row for row, name in enumerate(names) if name == "bug")
    opened.change_class("bug", "billing")
    opened.label(0, "billing", "")
    opened.label(first, "billing", "billing")
    opened.skip(second)
    opened.undo_change()
    assert names[[0, first, second]].tolist() == ["billing", "billing", "bug"]
    with pytest.raises(InputError, match="No class has been changed"):
        opened.undo_change()
    opened.change_class("bug", "crash")
    opened.label(0, "bug", "billing", may_be_new=True)
    with pytest.raises(InputError, match="There is a new class 'bug'"):
        opened.undo_change()


def test_a_confirmed_label_stays_so_under_another_name(review):
    opened = review().refit()
    first, *others = opened.suspects().tolist()
    opened.label(first, name := opened.labels.names[first], name)
    opened.skip(first)
    opened.change_class(name, f"{name}s")
    assert opened.suspects().tolist() == others
    assert first not in opened.refit().suspects()


def test_options_and_gains_follow_a_class_that_is_renamed(review, root, tmp_path):
    table, out = pd.read_csv(root / "examples/tickets.csv"), tmp_path / "named"
    named = {"account": "", "billing": "", "bug": "a crash", "delivery": "", "typo": ""}
    jointgraph.label_table(table, "label", classes=named, find="bug").save(out)
    opened = review(out)
    opened.change_class("bug", "crash")
    opened.change_class("typo", None)
    opened.label(opened.next_row(), "billing", "")
    result = jointgraph.label_table(out)
    assert result.model.classes == ["account", "billing", "crash", "delivery"]
    assert result._request.name_texts[2] == "crash: a crash"
    assert result.summary["find"]["class"] == "crash"

    jointgraph.label_table(table, "label").save(out := tmp_path / "plain")
    (opened := review(out)).change_class("bug", "crash")
    opened.label(opened.next_row(), "billing", "")
    assert abs(jointgraph.label_table(out).summary["history"][-1]["gain"]) < 0.05


def test_an_older_export_and_the_first_table_do_not_bring_a_class_back(
    review, root, tmp_path, caplog
):
    table, out = root / "examples/tickets.csv", tmp_path / "again"
    jointgraph.label_table(table, "label").save(out)
    rows = pd.read_csv(out / "predictions.csv")
    review(out).change_class("bug", "crash")
    rows.loc[0, "label"] = "bug"
    rows.to_csv(out / "predictions.csv", index=False)
    assert main(["label", str(table), "--label", "label", "--out", str(out)]) == 0
    written = pd.read_csv(out / "predictions.csv").label
    pd.testing.assert_series_equal(written, rows.label.replace("bug", "crash"))
    assert "not taken" not in caplog.text
