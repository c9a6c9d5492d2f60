"""What the releases named keeps working. The files in release/ were written by d32f02a."""

import inspect
import re
from functools import reduce
from importlib import import_module
from pathlib import Path

import pytest
import yaml

from jointgraph.cli.main import build_parser
from jointgraph.study.planning.catalog import parameters
from jointgraph.study.planning.config_files import layered

RELEASE = Path(__file__).with_name("release")
SIGNATURES = dict(re.findall(r"([^(\n]+)(.*)", (RELEASE / "signatures.txt").read_text()))
"""A default of ... is one that is made anew for each call."""
NAMES = yaml.safe_load((RELEASE / "names.yaml").read_text())


def find(name):
    module, path = name.split(":")
    return reduce(getattr, path.split("."), import_module(module))


def breaks(released, function):
    """Return the arguments of a released signature for which a call would now fail or differ."""
    old = inspect.signature(eval(f"lambda {released[1:-1]}: None")).parameters
    new = inspect.signature(function).parameters

    def is_kept(before):
        if (after := new.get(before.name)) is None:
            return False
        if before.kind != before.KEYWORD_ONLY and (
            after.kind != before.kind or [*new].index(after.name) != [*old].index(after.name)
        ):
            return False
        if before.default is ...:
            return after.default is not after.empty
        return before.default in (before.empty, after.default)

    required = [
        name
        for name in new.keys() - old.keys()
        if new[name].default is new[name].empty and new[name].kind != new[name].VAR_KEYWORD
    ]
    return [name for name in old if not is_kept(old[name])] + required


@pytest.mark.parametrize("name", SIGNATURES)
def test_a_released_call_still_works(name):
    assert breaks(SIGNATURES[name], find(name)) == []


@pytest.mark.parametrize(
    ("changed", "broken"),
    [
        (lambda X, k=5, new=1, *, seed=0: None, []),
        (lambda X, neighbors=5, *, seed: None, ["k"]),
        (lambda X, k=7, *, seed: None, ["k"]),
        (lambda X, *, k=5, seed: None, ["k"]),
        (lambda k, X, *, seed: None, ["X", "k"]),
        (lambda X, k=5, *, seed, new: None, ["new"]),
    ],
)
def test_a_break_is_noticed(changed, broken):
    assert breaks("(X, k=5, *, seed)", changed) == broken


def test_the_planner_reads_the_arguments_that_a_released_function_has():
    for name in SIGNATURES:
        if re.fullmatch(r"jointgraph\.[\w.]+:[a-z_0-9]+", name):
            found = inspect.signature(find(name)).parameters
            assert parameters({"function": name}).names == set(found), name


@pytest.mark.parametrize("command", ["label", "predict"])
def test_the_released_flags_are_taken(command, capsys):
    with pytest.raises(SystemExit):
        build_parser().parse_args([command, "--help"])
    assert set(NAMES["flags"][command]) <= set(re.findall(r"-[\w-]+", capsys.readouterr().out))


def test_the_released_defaults_entries_and_rules_are_there(root):
    config = layered(root / "workflow")
    for key, value in NAMES["defaults"].items():
        may_grow = key in ("tables", "figures")
        assert (
            [name for name in config[key] if name in value] if may_grow else config[key]
        ) == value
    for kind, names in NAMES["catalog"].items():
        assert set(names) <= set(config["catalog"][kind])
    files = [
        *root.glob("Snakefile"),
        *root.glob("workflow/Snakefile"),
        *root.glob("workflow/*/*.smk"),
    ]
    rules = {name for file in files for name in re.findall(r"rule (\w+):", file.read_text())}
    assert set(NAMES["rules"]) <= rules
