"""The page, where a row may have several labels."""

import shutil

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import jointgraph
from jointgraph.errors import InputError

pytestmark = pytest.mark.slow

NAMES = np.array(["access", "billing", "bug", "ui"])
TAG = st.sampled_from([*NAMES.tolist(), "new"])
STEPS = st.tuples(TAG, st.none() | TAG) | st.tuples(st.integers(0, 99), st.sets(TAG, max_size=3))


@pytest.fixture(scope="module")
def tagged(tmp_path_factory):
    rng = np.random.default_rng(100)
    truth = rng.random((100, 4)) < 0.35
    frame = pd.DataFrame((rng.normal(size=(100, 6)) + 4 * truth @ np.eye(4, 6)).round(2))
    cells = ["|".join(NAMES[row]) or "(none)" for row in truth[:40]]
    frame = frame.add_prefix("x").assign(label=pd.Series(cells))
    jointgraph.label_table(frame, "label").save(folder := tmp_path_factory.mktemp("tagged"))
    return folder


@pytest.fixture
def folder(tagged, tmp_path):
    return shutil.copytree(tagged, tmp_path / "out")


def held(opened):
    return [{*cell.split("|")} - {"(none)"} if cell else None for cell in opened.labels.names]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(STEPS, max_size=8))
def test_any_steps_outlast_a_kill_and_are_undone_one_by_one(review, steps):
    opened, history = review(), []
    for old, new in steps:
        before = held(opened)
        if isinstance(old, int):
            opened.label(old, [*new], opened.labels.names[old], may_be_new=True)
            expected = [*before[:old], new, *before[old + 1 :]]
        elif old in opened.labels.classes and old != new:
            opened.change_class(old, new)
            expected = [t and {new if n == old else n for n in t} - {None} for t in before]
        else:
            continue
        assert held(opened) == expected
        history.append(before)
    assert held(review()) == held(opened)
    for before in reversed(history):
        opened.undo()
        assert held(opened) == before


def test_a_name_that_would_be_read_as_other_tags_is_refused(review, saved, tmp_path):
    for name in "a; b", "a, b", "(None)":
        with pytest.raises(InputError, match="A tag's name cannot"):
            review().label(99, [name], "", may_be_new=True)
    single = review(shutil.copytree(saved, tmp_path / "single"))
    with pytest.raises(InputError, match="reads as several labels"):
        single.label(single.next_row(), "bug; billing", "", may_be_new=True)


def test_keys_toggle_tags_and_enter_saves_them(review, tab_of):
    tab = tab_of(opened := review().refit())
    tab.says("micro-F1", "#model")
    seen = set()
    for _ in range(4):
        row, on = tab.line - 2, {*tab.texts('#choices [aria-pressed="true"] .name')}
        seen.add(is_audit := opened.is_audit(row))
        if is_audit:
            assert not on
            tab.press("Enter", "press 0")
        tab.press("2")
        tab.press("4")
        assert held(opened)[row] is None
        tab.press("Enter", f"{row + 2} as")
        assert held(opened)[row] == on ^ {"billing", "ui"}
    assert seen == {False, True}

    row = tab.line - 2
    tab.press("0", f"{row + 2} as (none)")
    tab.press("u", "unlabeled again")
    on = {*tab.texts('#choices [aria-pressed="true"] .name')}
    tab.page.keyboard.type("/outage")
    tab.press("Enter")
    tab.press("Enter", f"{row + 2} as")
    assert held(opened)[row] == on | {"outage"}
