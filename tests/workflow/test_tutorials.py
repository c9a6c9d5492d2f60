"""Each tutorial's blocks run in order, as a reader would type them.

A line `<!-- slice: ARGUMENTS -->` before a block shortens that block's first command. Quoted output
must appear, but for its figures, which depend on the processor.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from statsmodels.stats.contingency_tables import mcnemar

pytestmark = pytest.mark.slow

INCLUDED = re.compile(r"<!-- include:.*?<!-- end -->", re.DOTALL)
BLOCK = re.compile(r"(?:<!-- slice: ([^\n]*) -->\n)?```(sh|python)\n(.*?)```", re.DOTALL)


@pytest.fixture
def follow(root, tmp_path):
    for name in ("examples", "studies"):
        shutil.copytree(
            root / name, tmp_path / name, ignore=shutil.ignore_patterns("results", ".*")
        )
    for name in ("Snakefile", "config.yaml", "envs", "profiles", "workflow"):
        (tmp_path / name).symlink_to(root / name)

    def follow(name):
        page = INCLUDED.sub("", (root / f"docs/tutorials/{name}.md").read_text())
        script = "".join(
            code.replace("\n", f" {arguments}\n", 1)
            if language == "sh"
            else f"python -c {shlex.quote(code)}\n"
            for arguments, language, code in BLOCK.findall(page)
        )
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        done = subprocess.run(
            ["bash", "-ec", script],
            cwd=tmp_path,
            env=os.environ | {"PATH": path},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert done.returncode == 0, done.stdout[-4000:]
        for quoted in re.findall(r"```text\n(.*?)\n```", page, re.DOTALL):
            assert re.search(re.sub(r"\d+", r"\\d+", re.escape(quoted)), done.stdout)
        return done.stdout

    return follow


def test_the_paper(follow, tmp_path):
    output = follow("paper")
    assert "On the synthetic data" in output and "| synthetic | 60% unlabeled | LS " in output
    assert output.count("Verified: 12 test errors") == 2
    assert (tmp_path / "results/paper/figures/figure2.pdf").exists()


def test_an_own_method(follow, tmp_path):
    output = follow("own-method")
    assert "On tickets: " in output and "| Data | Hops | GCN (PyG) | auto-given | MLP |" in output
    assert "below and above Hops" in output
    results = tmp_path / "examples/own-study/results/own"
    assert all("mutual" in table.read_text() for table in results.glob("tables/*"))

    (file,) = results.glob("runs/**/predictions.csv")
    test = pd.read_csv(file).query("role == 'test'")
    mutual, joint = (test[f"{method}+ls"] == test.label for method in ("mutual", "joint"))
    scores = pd.read_csv(results / "scores.csv").set_index("method")
    assert scores.test_error["mutual"] == pytest.approx(1 - mutual.mean(), abs=1e-6)
    table = [[0, (mutual & ~joint).sum()], [(joint & ~mutual).sum(), 0]]
    row = pd.read_csv(results / "significance.csv").query(
        "method == 'mutual' and rival_method == 'joint'"
    )
    assert row.p_value.item() == pytest.approx(mcnemar(table).pvalue, rel=1e-5)


def test_a_graph(follow, tmp_path):
    output = follow("graph")
    assert int(re.search(r"(\d+) of 34 are right", output)[1]) >= 32
    assert pd.read_csv(tmp_path / "new-pages.csv").predicted_label.count() == 8


def test_a_table(follow, tmp_path):
    assert re.search(r"^bug$", follow("table"), re.MULTILINE)
    first, second = (
        pd.read_csv(tmp_path / name / "predictions.csv", index_col="id")
        for name in ("labeled", "labeled-2")
    )
    assert (first.flag["T-0013"], first.runner_up["T-0013"]) == ("suspect label", "billing")
    assert (second.label.count(), second.label["T-0013"]) == (84, "billing")
    assert list(pd.read_csv(tmp_path / "new-labeled.csv").predicted_label) == [
        "delivery",
        "billing",
    ]
