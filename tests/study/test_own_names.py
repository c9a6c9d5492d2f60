"""What a user calls a column, a label or an entry means what it meant to the user."""

import shutil

import pytest
import yaml

from jointgraph.errors import InputError
from jointgraph.study.planning.config_files import (
    layered,
    read_config,
    with_guessed_nulls,
    with_nulls,
)
from jointgraph.study.planning.schema import validated

MINE = """
def plain(X): ...
def near(X, k): ...
def loader(archive, groups): ...
def anything(**settings): ...
"""


@pytest.fixture
def entry(root, tmp_path, monkeypatch):
    """Return an entry as a study would see it. The catalog has one more file, of a later day."""
    workflow = shutil.copytree(root / "workflow", tmp_path / "workflow")
    shutil.copy(root / "config.yaml", tmp_path)
    (workflow / "catalog/later.yaml").write_text(
        "catalog: {methods: {later: {function: 'a:b', grid: {k: [1]}, baseline: true}}}"
    )
    (tmp_path / "mine.py").write_text(MINE)
    monkeypatch.chdir(tmp_path)

    def entry(place, *texts):
        kind, name = place.split(".")
        overlays = [{"catalog": {kind: {name: yaml.safe_load(text)}}} for text in texts]
        return layered(workflow, *overlays)["catalog"][kind][name]

    return entry


@pytest.mark.parametrize(
    ("place", "text"),
    [
        ("datasets.politics", "{function: 'jointgraph.data.own:table', files: {file: a.csv}}"),
        ("datasets.cora", "{function: 'mine:plain'}"),
        ("features.minilm", "{function: 'mine:plain'}"),
        ("splits.per-class-5", "{function: 'mine:plain'}"),
        ("methods.later", "{function: 'mine:near', grid: {k: [2]}, baseline: false}"),
        ("methods.knn", "{function: 'mine:near', settings: {k: 5}}"),
        ("methods.joint-1alt", "{function: 'mine:plain'}"),
        ("methods.mix", "{view: {of: joint, last_round: 2}}"),
        ("classifiers.coral", "{function: 'mine:plain'}"),
        ("tables.metrics", "{function: 'mine:plain', title: T, caption: C}"),
    ],
)
def test_an_entry_of_ones_own_inherits_nothing(entry, place, text):
    assert entry(place, text) == yaml.safe_load(text)


@pytest.mark.parametrize(
    ("place", "text", "key"),
    [
        ("methods.knn", "{function: 'mine:near'}", "grid"),
        ("methods.knn", "{function: 'mine:plain', grid: {k: null}}", "baseline"),
        ("methods.joint-plus-1alt", "{view: {last_round: 2}}", "classifiers"),
        ("datasets.politics", "{function: 'mine:loader'}", "settings"),
        ("datasets.politics", "{function: 'mine:anything'}", "files"),
        ("datasets.digits", "{function: 'mine:plain'}", "features"),
        ("tables.summary", "{function: 'mine:plain'}", "caption"),
        ("sources.20news", "{url: 'https://example.org/mirror'}", "checksum"),
    ],
)
def test_an_entry_that_may_or_may_not_mean_the_built_in_keys_is_refused(entry, place, text, key):
    with pytest.raises(InputError, match=f"catalog.{place} replaces a built-in.*`{key}`"):
        entry(place, text)


def test_a_change_to_a_built_in_entry_keeps_the_rest(entry):
    assert entry("methods.later", "{grid: {k: [2]}}") == entry("methods.later") | {
        "grid": {"k": [2]}
    }


def test_a_later_config_changes_the_users_entry_and_not_ours(entry):
    changed = entry("methods.mix", "{function: 'mine:near'}", "{grid: {k: [3]}}")
    assert changed == {"function": "mine:near", "grid": {"k": [3]}}


@pytest.mark.parametrize(
    ("written", "typed", "meant"),
    [
        ("{unlabeled_marker: None}", {}, {"unlabeled_marker": "None"}),
        ("{label: 'null', text: 'None'}", {}, {"label": "null", "text": "None"}),
        ("{sheet: None, text: null}", {}, {}),
        ("{label: a, text: b}", {"label": "None", "text": "null"}, {}),
        ("{sheet: None}", {"sheet": "b"}, {"sheet": "b"}),
    ],
)
def test_none_is_text_in_quotes_or_as_a_name_and_else_removes(
    root, tmp_path, written, typed, meant
):
    file = tmp_path / "mine.yaml"
    file.write_text(f"catalog: {{datasets: {{digits: {{settings: {written}}}}}}}")
    loaded = yaml.safe_load(file.read_text())  # as Snakemake has it
    loaded["catalog"]["datasets"]["digits"]["settings"] |= typed
    typed = {"catalog": {"datasets": {"digits": {"settings": typed}}}}
    for overlays in (
        [with_nulls(loaded, [file], typed)],
        [read_config(file), with_nulls(typed, [], typed)],
    ):
        config = layered(root / "workflow", *overlays)
        config = validated(config, root / "workflow/schemas/config.schema.yaml")
        assert config["catalog"]["datasets"]["digits"]["settings"] == meant


def test_none_removes_a_key_that_cannot_be_text_from_a_modules_config(study):
    plan = study("catalog: {methods: {kalo: {grid: {beta: None, degree: [5]}}}}")
    assert plan.method("digits", "kalo")["grid"] == {"degree": [5]}


def test_a_method_of_ones_own_drops_the_data_sets_changes_to_ours(entry, root):
    own = {"catalog": {"methods": {"joint": {"function": "mine:plain"}}}}
    before, after = (layered(root / "workflow", each)["catalog"]["datasets"] for each in ({}, own))
    assert "joint" in before["synthetic"]["methods"].keys() - after["synthetic"]["methods"].keys()


def test_in_an_importing_workflows_config_none_is_null_unless_it_names_something():
    settings = {"degree": "None", "unlabeled_marker": "None"}
    assert with_guessed_nulls({"s": settings}) == {"s": settings | {"degree": None}}
