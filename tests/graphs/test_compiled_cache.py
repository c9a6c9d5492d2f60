"""Trouble with the machine code on disk is a miss, and never an error or an old loop."""

import os
import shutil
import subprocess
import sys

import numba
import numpy as np
import pytest

from jointgraph import compiled

LOOP = """
from numba.cpython.unsafe.numbers import trailing_zeros  # it is pickled anew in each process
from jointgraph.compiled import compiled

@compiled
def scaled(x):
    return FACTOR * x + {offset} + trailing_zeros(1)
"""


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Define the loop as a new process would, from a file that may have changed since."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    file = tmp_path / "loop.py"
    file.write_text(LOOP.format(offset=0))

    def start(offset=0, factor=2):
        scope = {"__name__": "jointgraph", "FACTOR": factor}
        exec(compile(LOOP.format(offset=offset), file, "exec"), scope)
        return scope["scaled"]

    return start


def kept(folder):
    return sorted(folder.glob("__pycache__/*.nb*"))


@pytest.mark.parametrize("share", [0, 0.5])
def test_a_truncated_file_is_compiled_again_and_replaced(start, tmp_path, share):
    start()(1)
    for file in kept(tmp_path):
        os.truncate(file, int(share * file.stat().st_size))
    second, third = start(), start()
    assert (second(21), third(21)) == (42, 42)
    assert (len(second.stats.cache_hits), len(third.stats.cache_hits)) == (0, 1)


def test_one_types_code_never_runs_for_another(start, tmp_path):
    """As if two jobs had written to one name at once."""
    start()(1), start()(1.0)
    first, second = tmp_path.glob("__pycache__/*.nbc")
    shutil.copy(first, second)
    assert (start()(2**60 + 1), start()(0.25)) == (2**61 + 2, 0.5)


def test_a_file_that_cannot_be_written_costs_only_time(start, tmp_path):
    start()(1)
    for file in kept(tmp_path):
        file.unlink()
        file.mkdir()  # which stops root too
    before = set(tmp_path.rglob("*"))
    assert start()(21) == 42
    assert set(tmp_path.rglob("*")) == before


def test_the_loaded_code_and_constants_run_whatever_the_file_says(start):
    assert [start()(1), start(offset=5)(1), start(factor=3)(1)] == [2, 7, 3]


def test_other_options_or_versions_compile_anew(start, monkeypatch):
    assert start()(np.inf) == np.inf
    for patch in (
        lambda: monkeypatch.setitem(compiled._OPTIONS, "fastmath", False),
        lambda: monkeypatch.setattr(np, "__version__", "2.0.0"),
    ):
        patch()
        loop = start()
        assert loop(np.inf) == np.inf and not loop.stats.cache_hits


@pytest.mark.slow
def test_jobs_at_once_on_mixed_processors_each_find_their_code(tmp_path):
    (tmp_path / "loop.py").write_text(LOOP.format(offset=0) + "FACTOR = 2")
    job = "from loop import scaled as f; print(f({}), len(f.stats.cache_hits))"
    environment = os.environ | {"NUMBA_CACHE_DIR": ""}
    cases = [(1, {}), (0.25, {}), (1, {"NUMBA_CPU_NAME": "generic"})]

    def run_all():
        jobs = [
            subprocess.Popen(
                [sys.executable, "-c", job.format(x)],
                cwd=tmp_path,
                env=environment | processor,
                stdout=subprocess.PIPE,
                text=True,
            )
            for x, processor in cases
        ]
        return [job.communicate()[0].strip() for job in jobs]

    assert run_all() == ["2 0", "0.5 0", "2 0"]
    assert run_all() == ["2 1", "0.5 1", "2 1"]
    assert len(kept(tmp_path)) == 3
