import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import pytest
import yaml
from snakemake.utils import update_config

from jointgraph.study.bundle import ROOT

SCORES = "results/tiny/scores.csv"


class Project:
    """A folder in which the tiny study runs as a user would run it."""

    def __init__(self, folder):
        self.folder, self.environment = folder, dict(os.environ)
        self.results = folder / "results/tiny"
        self.config = yaml.safe_load((ROOT / "tests/system/tiny.yaml").read_text())

    def configure(self, overlay):
        update_config(self.config, yaml.safe_load(overlay))
        return self

    def edit_library(self, module):
        """Run from a copy of the library, in which this module alone has a new line of code."""
        checkout = Path(tempfile.mkdtemp(dir=self.folder))
        shutil.copytree(ROOT / "src", checkout / "src")
        for name in ("Snakefile", "config.yaml", "workflow", "profiles", "envs"):
            (checkout / name).symlink_to(ROOT / name)
        with (checkout / "src/jointgraph" / module).open("a") as file:
            file.write("EDITED = True\n")
        self.environment["PYTHONPATH"] = str(checkout / "src")
        return self

    def command(self, *arguments):
        (self.folder / "config.yaml").write_text(yaml.safe_dump(self.config, sort_keys=False))
        return [sys.executable, "-m", "jointgraph", "run", "--cores", "2", *arguments]

    def run(self, *arguments, fails=False):
        done = subprocess.run(
            self.command(*arguments),
            cwd=self.folder,
            env=self.environment,
            capture_output=True,
            text=True,
        )
        assert (done.returncode != 0) == fails, done.stderr[-4000:]
        return done.stdout + done.stderr

    def pending(self, *arguments):
        """Return the rule and the wildcards of each job that a run would start."""
        _, *parts = re.split(r"\n *(?:local)?rule (\w+):", self.run("--dry-run", *arguments))
        return [
            (rule, "".join(re.findall(r"wildcards: (.*)", block)))
            for rule, block in zip(parts[::2], parts[1::2], strict=True)
        ]

    def pending_rules(self, *arguments):
        return Counter(rule for rule, _ in self.pending(*arguments))

    def scores(self, *arguments):
        self.run(SCORES, *arguments)
        return (self.folder / SCORES).read_text()


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture(scope="session")
def new_project(tmp_path_factory):
    return lambda: Project(tmp_path_factory.mktemp("a project"))
