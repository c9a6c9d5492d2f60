"""Files that repeat each other must agree."""

import re
import runpy
import tomllib

import yaml
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

from jointgraph.files import read_json
from jointgraph.report.includes import refreshed

PIP_NAMES = {"matplotlib-base": "matplotlib", "pytorch-cpu": "torch"}
OUTSIDE_CONDA = ("filelock", "flask", "jsonschema", "snakemake", "werkzeug", "xlsxwriter")


def pins(root, file="requirements.txt"):
    lines = (root / "envs" / file).read_text().splitlines()
    required = [Requirement(line) for line in lines if line and not line.startswith("#")]
    return {r.name: str(r.specifier).removeprefix("==") for r in required}


def test_conda_and_pip_pin_the_same_versions(root):
    environment = yaml.safe_load((root / "envs/jointgraph.yaml").read_text())
    conda = dict(line.split("=") for line in environment["dependencies"])
    del conda["python"]
    for_jobs = {name: v for name, v in pins(root).items() if not name.startswith(OUTSIDE_CONDA)}
    assert {PIP_NAMES.get(name, name): v for name, v in conda.items()} == for_jobs
    assert environment["channels"] == ["conda-forge"]


def test_the_pins_are_the_packages_dependencies(root):
    declared = tomllib.loads((root / "pyproject.toml").read_text())["project"]["dependencies"]
    allowed = {r.name: r.specifier for r in map(Requirement, declared)}
    assert allowed.keys() == pins(root).keys()
    assert all(version in allowed[name] for name, version in pins(root).items())


def test_the_lowest_pins_are_the_packages_floors(root):
    project = tomllib.loads((root / "pyproject.toml").read_text())["project"]
    declared = project["dependencies"] + project["optional-dependencies"]["encoder"]
    floors = {r.name: r.specifier for r in map(Requirement, declared)}
    for name, version in pins(root, "requirements-lowest.txt").items():
        assert SpecifierSet(f">={version}") == floors[name]


def test_the_tables_in_the_docs_are_the_published_ones(root):
    pages = {path: path.read_text() for path in [root / "README.md", *root.glob("docs/**/*.md")]}
    assert "<!-- include:" in pages[root / "README.md"]
    stale = [path.name for path, text in pages.items() if refreshed(text, root) != text]
    assert not stale, "run `make docs`"


def test_the_readmes_table_follows_from_the_published_ones(root):
    headlines = runpy.run_path(str(root / "docs/scripts/headlines.py"))["headlines"]
    assert headlines() == (root / "results/published/headlines.md").read_text(), "run `make docs`"


def test_an_edited_table_counts_as_stale(tmp_path):
    (tmp_path / "t.md").write_text("| new |\n")
    page = "a\n<!-- include: t.md -->\n\n| {} |\n\n<!-- end -->\nb\n"
    assert refreshed(page.format("old"), tmp_path) == page.format("new")


def test_each_published_study_names_one_clean_commit(root):
    files = list(root.glob("results/published/*/provenance.json"))
    commits = {file.parent.name: read_json(file)["commit"] for file in files}
    assert commits and {n: c for n, c in commits.items() if not re.fullmatch("[0-9a-f]+", c)} == {}
