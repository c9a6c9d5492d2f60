"""Every command in the README and the docs is dry-run or parsed. The tutorials' are run."""

import os
import re
import runpy
import shlex
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from unittest.mock import MagicMock

import pytest
import snakemake.cli

from jointgraph.cli.main import parse_arguments

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parent.parent
COMMAND = re.compile(r"(?:[A-Z_]+=\S+ )*((?:snakemake|jointgraph|make|python) .*)")
CODE = re.compile(r"^```(\w*)\n(.*?)^```|^ {4}(\S[^\n]*)|`([^`]+)`", re.MULTILINE | re.DOTALL)
RIVALS = ("faiss", "graph_learn.smooth_learning", "pynndescent", "usearch.index")
"""What the benchmarks time, and the package does not install."""
NO_DRY_RUN = {"--report", "--sdm"}
"""These need results or conda even in a dry run, so they are only parsed."""


def commands(page):
    """Yield the commands in a page's shell blocks, indented blocks and inline code."""
    for language, block, indented, inline in CODE.findall(page):
        code = block * (language in ("", "sh")) + indented + inline.replace("\n", " ")
        for line in re.split(r"\n|&&", code.replace("\\\n", " ")):
            if found := COMMAND.fullmatch(line.strip()):
                yield shlex.join(shlex.split(found[1], comments=True))


PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("docs/evidence/*.md")]
DOCUMENTED = sorted({command for page in PAGES for command in commands(page.read_text())})


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """A checkout with no results, and with what the docs ask the reader to supply."""
    for name in ("Makefile", "Snakefile", "config.yaml", "pyproject.toml"):
        (tmp_path / name).symlink_to(ROOT / name)
    for name in ("benchmarks", "envs", "examples", "docs", "profiles", "studies", "workflow"):
        (tmp_path / name).symlink_to(ROOT / name)
    for name in ("DIR", "tables/cifar10-600"):
        (tmp_path / name).mkdir(parents=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    for rival in RIVALS:
        if not find_spec(package := rival.partition(".")[0]):
            for name in (package, rival):
                monkeypatch.setitem(sys.modules, name, MagicMock(__spec__=None))


def succeeds(*command):
    environment = os.environ | {"MAKEFLAGS": ""}
    done = subprocess.run(command, capture_output=True, text=True, env=environment)
    assert done.returncode == 0, done.stderr[-2000:]


def check(command):
    words = shlex.split(command)
    match words:
        case ["make", *targets]:
            succeeds("make", "--dry-run", *targets)
        case ["python", "-m", module, *_]:
            assert find_spec(module)
        case ["python", script, *_]:
            runpy.run_path(script)
        case ["jointgraph", name]:
            with pytest.raises(SystemExit, match="0"):
                parse_arguments([name, "--help"] if name != "run" else ["--help"])
        case ["snakemake", *arguments] if NO_DRY_RUN.intersection(arguments):
            snakemake.cli.get_argument_parser().parse_args(arguments)
        case ["snakemake", *arguments] | ["jointgraph", "run", *arguments]:
            # One seed has every rule in a fraction of the jobs.
            one_seed = [] if "--config" in arguments else ["--config", "seeds=[0]"]
            program = words[: len(words) - len(arguments)]
            succeeds(sys.executable, "-m", *program, *arguments, *one_seed, "--dry-run")
        case ["jointgraph", *arguments]:
            parse_arguments(arguments)
            assert all(Path(word).exists() for word in arguments if word.startswith("examples/"))


@pytest.mark.parametrize("command", DOCUMENTED)
def test_a_documented_command_is_not_stale(command, checkout):
    check(command)


@pytest.mark.parametrize(
    "command",
    [
        "make gone",
        "python benchmarks/gone.py",
        "jointgraph gone",
        "jointgraph label examples/tickets.csv --label label --out labeled --gone",
        "jointgraph label examples/gone.csv --label label --out labeled",
        "snakemake gone --cores 2",
        "snakemake --sdm gone",
    ],
)
def test_a_stale_command_fails(command, checkout):
    with pytest.raises((AssertionError, OSError, SystemExit)):
        check(command)


def test_commands_are_found_wherever_a_page_has_them():
    page = (
        "Run `make a`, or `X=1 make\nb`.\n\n    python c.py && python d.py  # why\n\n"
        "```sh\nsnakemake \\\n  e\n```\n```python\njointgraph = 1\n```\n"
    )
    assert list(commands(page)) == ["make a", "make b", "python c.py", "python d.py", "snakemake e"]


@pytest.mark.parametrize(
    "script", sorted(str(path.relative_to(ROOT)) for path in ROOT.glob("benchmarks/**/*.py"))
)
def test_a_benchmark_can_be_imported(script, checkout):
    runpy.run_path(script)


def test_the_example_is_what_its_script_writes(tmp_path):
    (script := tmp_path / "write.py").write_text((ROOT / "examples/label_example.py").read_text())
    runpy.run_path(str(script), run_name="__main__")
    assert (tmp_path / "tickets.csv").read_bytes() == (ROOT / "examples/tickets.csv").read_bytes()
