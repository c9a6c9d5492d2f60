"""The API reference has an example for each entry, and the examples hold."""

import doctest
import re
from pathlib import Path
from pkgutil import resolve_name

import pytest

from jointgraph.features.blocks.block import BLOCKS

ENTRIES = re.findall(r"^::: (\S+)", (Path(__file__).parents[1] / "docs/api.md").read_text(), re.M)
RETURNED = ("Result", "Model")
"""The examples of `label_table` and `load` show these."""


@pytest.mark.parametrize("name", [name for name in ENTRIES if not name.endswith(RETURNED)])
def test_the_example_of_an_entry_holds(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runner, entry = doctest.DocTestRunner(), resolve_name(name)
    try:
        for example in doctest.DocTestFinder().find(entry, globs={entry.__name__: entry}):
            runner.run(example)
    finally:
        BLOCKS.pop("stars", None)
    assert runner.tries and not runner.failures
